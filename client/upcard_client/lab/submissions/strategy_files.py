"""Tells a strategy from the helpers, tests and data beside it, without running anything."""

import ast
import contextlib
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from upcard_client.bots.loading import is_data
from upcard_client.bots.workspace import MAX_SOURCE_BYTES, defines_move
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
    """What these files use, and those of them that use a bot, as a trainer does. No bot is one."""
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
