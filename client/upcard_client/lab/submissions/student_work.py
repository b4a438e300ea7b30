"""Finds the strategy in what one student handed in."""

import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from upcard_client.bots.loading import StrategyError
from upcard_client.lab.submissions.archives import MAX_NESTING, Unpacker, is_work, is_zip
from upcard_client.lab.submissions.course_sites import HandIn, named_by_site, unnumbered
from upcard_client.lab.submissions.strategy_files import (
    best_of,
    is_strategy,
    no_strategy_in,
    used_by,
)
from upcard_client.lab.submissions.submission import Submission

MAX_MIB, MAX_FILES = 100, 2_000
"""For one student's zips. Each student has their own limits, so none can use up another's."""


def entries_of(
    whose: HandIn, paths: Sequence[Path], scratch: Path
) -> tuple[list[Submission], list[str]]:
    """What enters for a student, which is at least a failure; and their strategies that do not."""
    entry = Submission(whose.student, str(paths[0]), whose.student, marks=(whose.id, whose.time))
    try:
        files = _gathered(paths, scratch)
        if not (chosen := best_of(files)):
            raise StrategyError(no_strategy_in(list(files)))
    except (StrategyError, OSError) as error:
        return [replace(entry, problem=str(error))], []
    others = sorted(files.keys() - chosen - used_by(chosen, files))
    return (
        [replace(entry, path=str(file), file=files[file]) for file in chosen],
        [f"{entry.name}: {files[file]}" for file in others if is_strategy(file) or is_zip(file)],
    )


def files_under(folder: Path) -> dict[Path, str]:
    """Each file at any depth, with its path from the folder."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = filter(is_work, folders)
        files += [Path(parent, name) for name in filter(is_work, names)]
    return {file: file.relative_to(folder).as_posix() for file in sorted(files) if file.is_file()}


def _gathered(paths: Sequence[Path], scratch: Path) -> dict[Path, str]:
    """A student's files. Zips among them are unpacked only if there is no strategy outside."""
    files = _under_own_names([path for path in paths if path.is_file()], scratch)
    for folder in paths:
        files |= files_under(folder)
    unpacker = Unpacker(scratch, MAX_MIB, MAX_FILES)
    for _ in range(MAX_NESTING):
        for packed in [] if any(map(is_strategy, files)) else list(filter(is_zip, files)):
            files |= files_under(unpacker.unpack(packed))
            del files[packed]
    return files


def _under_own_names(paths: Sequence[Path], scratch: Path) -> dict[Path, str]:
    """Copy files that a site has renamed to a folder of their own, where they find each other.

    There is no telling whether Canvas added the 6 of `table-6.json`, so that gets both names. It
    goes by `table.json`, unless another of the files asks for it with the number.
    """
    folder, copies = Path(tempfile.mkdtemp(dir=scratch)), []
    own = {path: site.file if (site := named_by_site(path)) else path.name for path in paths}
    uses = Counter(unnumbered(path, name) for path, name in own.items())
    for path, name in own.items():
        if name:
            names = [plain, name] if uses[plain := unnumbered(path, name)] == 1 else [name]
            names = [each for each in names if not (folder / each).exists()] or [path.name]
            for each in set(names):
                shutil.copyfile(path, folder / each)
            copies.append((folder / names[0], folder / names[-1]))
    used = used_by(folder.iterdir(), folder.iterdir())
    files = [numbered if numbered in used else plain for plain, numbered in copies]
    return {file: file.name for file in files}
