"""Tells a strategy from the helpers, tests and data beside it, without running anything."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from upcard_client.bots.loading import is_data
from upcard_client.bots.workspace import defines_move, source_of
from upcard_client.lab.submissions.archives import is_clutter
from upcard_client.study.plans.loading import looks_like_strategy

_USUAL_NAMES = ("bot", "strategy")
_SCAFFOLDING = re.compile(r"^(_|test|train|conftest$|setup$)|_test$", re.I)
_IMPORT = re.compile(r"^[ \t]*(?:from +(\w+)|import +([\w, ]+))", re.M)
_MAX_FILES = 1000


def strategies_among(files: Sequence[Path]) -> tuple[list[Path], set[Path]]:
    """Of files from a whole class, those that enter, and those that the others use."""
    code = [file for file in files if file.suffix.lower() == ".py"]
    bots = [file for file in code if defines_move(file)]
    trainers = [file for file in code if _imported_by(file) & {bot.stem for bot in bots}]
    helpers = {*_used_among(files), *trainers} - {*bots}
    strategies = [file for file in files if file in code or _is_chart_or_plan(file)]
    return [file for file in strategies if file not in helpers], helpers


def files_under(folder: Path) -> list[Path]:
    """A student's own files, the nearest first."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(name)]
        files += [Path(parent, name) for name in names if not is_clutter(name)]
        if len(files) > _MAX_FILES:
            break
    return sorted(filter(Path.is_file, files), key=lambda file: (len(file.parts), file))


def pick_strategies(folder: Path) -> list[Path]:
    """The file in one student's folder that is meant to play; several, if there is no telling."""
    files = files_under(folder)
    code = [file for file in files if file.suffix.lower() == ".py"]
    # Such as bot.py.txt, or a file that has lost its ending.
    renamed = [file for file in files if file.suffix.lower() in ("", ".txt") and defines_move(file)]
    used = _used_among(files)
    data = [file for file in files if is_data(file) and file not in used]
    found = (
        [file for file in code if defines_move(file)]
        or renamed
        or [file for file in data if looks_like_strategy(file)]
        # What is left will fail, with a message that says why.
        or code
        or [file for file in data if file.suffix.lower() != ".txt"]
    )
    preferences: list[Callable[[Path], bool]] = [
        lambda file: not _SCAFFOLDING.search(file.stem),
        lambda file: len(file.parts) == len(found[0].parts),
        lambda file: file.stem.lower() in _USUAL_NAMES,
        lambda file: file not in _used_among(found),
    ]
    for preferred in preferences:
        found = list(filter(preferred, found)) or found
    return found


def _is_chart_or_plan(file: Path) -> bool:
    return is_data(file) and looks_like_strategy(file)


def _imported_by(file: Path) -> set[str]:
    """The modules that a Python file imports, besides any of its own name."""
    statements = _IMPORT.findall(source_of(file).decode(errors="replace"))
    return {name for each in statements for name in re.findall(r"\w+", " ".join(each))} - {
        file.stem
    }


def _used_among(files: Sequence[Path]) -> set[Path]:
    """Those of the files that another imports, or names."""
    code = [file for file in files if file.suffix.lower() == ".py"]
    plans = [file for file in files if file.suffix.lower() == ".toml"]
    imported = {name for file in code for name in _imported_by(file)}
    texts = {file: source_of(file) for file in code + plans}
    return {file for file in code if file.stem in imported} | {
        file
        for file in filter(is_data, files)
        if any(os.fsencode(file.name) in text for user, text in texts.items() if user != file)
    }
