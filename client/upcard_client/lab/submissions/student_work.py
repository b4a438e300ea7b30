"""Tells a student's strategy from the helpers, tests and data beside it. Nothing is run."""

import ast
import contextlib
import os
import re
import shutil
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from upcard_client.bots.loading import StrategyError, is_data
from upcard_client.bots.workspace import MAX_SOURCE_BYTES, defines_move
from upcard_client.lab.submissions import archives
from upcard_client.lab.submissions.archives import Unpacker, is_work, is_zip
from upcard_client.lab.submissions.course_sites import HandIn, named_by_site, unnumbered
from upcard_client.lab.submissions.submission import Submission
from upcard_client.storage.text_files import read_bytes
from upcard_client.study.plans.cells import PlanError
from upcard_client.study.plans.loading import load_plan, looks_like_strategy

_ADVICE = {
    (".ipynb",): "Download the notebook as a .py file, and hand that in.",
    (".xls", ".ods", ".numbers"): "Save the chart as .xlsx or CSV, and hand that in.",
    (".rar", ".7z", ".tar", ".gz", ".tgz"): "Only a zip is unpacked: hand in that, or the file.",
}
_TEST_OR_TRAINER = re.compile(r"^_|(^|[\W_])(tests?|train)($|[\W_])", re.I)


def is_code(file: Path) -> bool:
    """Whether this is Python. An editor may have added `.txt` to its name."""
    return file.name.lower().endswith((".py", ".py.txt"))


def is_bot(file: Path) -> bool:
    """Whether this is Python that defines `move`, even in a file that has lost its ending."""
    return (is_code(file) or not file.suffix) and defines_move(file)


def is_strategy(file: Path) -> bool:
    """Whether this is a bot, a chart or a plan, even one with a fault."""
    return is_bot(file) or (is_data(file) and looks_like_strategy(file))


def advice_for(file: Path) -> str | None:
    """What to hand in instead, if this is a format in which a strategy comes but is not read."""
    return next((text for kinds, text in _ADVICE.items() if file.suffix.lower() in kinds), None)


def no_strategy_in(files: Sequence[Path]) -> str:
    """What to tell a student who handed in only these."""
    if not files:
        return "nothing was handed in."
    names = ", ".join(file.name for file in files[:3]) + (", ..." if len(files) > 3 else "")
    advice = next(filter(None, map(advice_for, files)), None)
    return f"no strategy in {names}. {advice or 'Hand in a .py file that defines move(view).'}"


def helpers_among(files: Sequence[Path], paths: Iterable[Path]) -> set[Path]:
    """The paths that these files use, and the files that use a bot, as a trainer does.

    A bot is never a helper.
    """
    bots = set(filter(is_bot, files))
    return (used_by(files, paths) | {file for file in files if used_by([file], bots)}) - bots


def used_by(users: Iterable[Path], paths: Iterable[Path]) -> set[Path]:
    """The files and folders among `paths` that one of `users` imports, or names in full."""
    names = {name for user in users for name in _names_in(user) - {user.name}}
    return {path for path in paths if path.name in names}


def _names_in(file: Path) -> set[str]:
    """A plan's chart; or a program's imports, and the parts of its strings, taken as paths."""
    paths: list[str] = []
    # A file with a fault uses nothing. The fault is reported when the file is run.
    with contextlib.suppress(PlanError, SyntaxError, ValueError, RecursionError, MemoryError):
        if file.suffix.lower() == ".toml" and (chart := load_plan(file).chart.path):
            paths.append(chart.name)
        with warnings.catch_warnings(action="ignore"):
            nodes = ast.walk(ast.parse(read_bytes(file, MAX_SOURCE_BYTES) if is_code(file) else ""))
        for node in nodes:
            match node:
                case ast.Constant(value=str(text)):
                    paths.append(text)
                case ast.alias(name=module) | ast.ImportFrom(module=str(module)):
                    paths += [top := module.partition(".")[0], f"{top}.py"]
    return {part for path in paths for part in re.split(r"[/\\]", path)}


def best_of(files: Mapping[Path, str]) -> list[Path]:
    """Which of one student's files enter: one, unless nothing tells several apart.

    Each comes with its path within the student's work. If none is a strategy, the likeliest is
    chosen all the same, so that its failure says what is wrong with it.
    """
    candidates = (
        [file for file in files if is_bot(file)]
        or [file for file in files if is_strategy(file)]
        or [file for file in files if is_code(file)]
        or [file for file in files if is_data(file) and file.suffix.lower() != ".txt"]
    )
    used = used_by(candidates, candidates)

    def rank(file: Path) -> tuple[int, ...]:
        return (
            is_data(file) and file in used,
            bool(_TEST_OR_TRAINER.search(file.stem)),
            files[file].count("/"),
            file.stem.lower() not in ("bot", "strategy"),
            file in used,
        )

    best = min(map(rank, candidates), default=None)
    return [file for file in candidates if rank(file) == best]


def entries_of(
    whose: HandIn, paths: Sequence[Path], unpacker: Unpacker
) -> tuple[list[Submission], list[str]]:
    """What enters for a student, which is at least a failure; and their strategies that do not."""
    entry = Submission(whose.student, str(paths[0]), whose.student, marks=(whose.id, whose.time))
    try:
        if any(big.is_relative_to(path) for big in unpacker.left_out for path in paths):
            problem = archives.too_big(archives.MAX_MIB, archives.MAX_FILES)
            raise StrategyError(f"their work {problem}")
        files = _gathered(paths, unpacker.scratch)
        if not (chosen := best_of(files)):
            raise StrategyError(no_strategy_in(list(files)))
    except (StrategyError, OSError) as error:
        return [replace(entry, problem=str(error))], []
    others = sorted(files.keys() - chosen - used_by(chosen, files))
    return (
        [replace(entry, source=str(file), file=files[file]) for file in chosen],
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
    unpacker = Unpacker(scratch, archives.MAX_MIB, archives.MAX_FILES)
    for _ in range(archives.MAX_NESTING):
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
