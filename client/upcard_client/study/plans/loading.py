"""Loads charts and plans from disk, and saves plans."""

import contextlib
import dataclasses
import io
import itertools
import os
import shutil
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from upcard_client.output.errors import WrongUsage
from upcard_client.output.printing import say
from upcard_client.storage.folders import typed_path
from upcard_client.storage.text_files import FileError, read_bytes, read_text
from upcard_client.study.plans.built_in import PLANS
from upcard_client.study.plans.cells import PlanError
from upcard_client.study.plans.chart_file import CHART_SUFFIXES, ChartFile, parse_chart
from upcard_client.study.plans.grid import has_header
from upcard_client.study.plans.plan import Plan
from upcard_client.study.plans.plan_file import format_plan, has_plan_key, parse_plan
from upcard_protocol.text import either

MAX_BYTES = 256 * 1024
MAX_WORKBOOK_BYTES = 8 * 2**20
_SHEET_AREA = (1, 2000, 1, 64)
"""The first and last rows, and the first and last columns, that are read."""
SUFFIXES = (*CHART_SUFFIXES, ".toml")


def plan_named(name_or_file: str) -> Plan:
    """The built-in plan of this name, or else this file's. Its notices go to standard error."""
    if built_in := PLANS.get(name_or_file.strip().lower()):
        return built_in
    path = typed_path(name_or_file)
    if path.suffix.lower() not in SUFFIXES:
        raise WrongUsage(
            f"{name_or_file!r} is not a chart or a plan. Name {either(PLANS)}, or a "
            f"{either(SUFFIXES)} file.\nFor any other bot, use `simulate` and `grade`."
        )
    try:
        plan = load_plan(path)
    except PlanError as error:
        raise WrongUsage(str(error)) from None
    say(*plan.notices, err=True)
    return plan


def load_plan(path: Path) -> Plan:
    """The strategy in a plan file, or in a chart file, which bets the minimum.

    Raises `PlanError`, whose message names the file, the place and the cause.
    """
    if path.suffix.lower() == ".toml":
        with _named_in_errors(path):
            text = read_text(path, MAX_BYTES)
            plan = parse_plan(text, lambda name: _load_chart(path.parent / typed_path(name)))
    else:
        plan = Plan(_load_chart(path))
    notices = [f"{plan.chart.path}: {notice}" for notice in plan.chart.notices()]
    notices += [f"{path}: {notice}" for notice in plan.notices]
    return dataclasses.replace(plan, notices=tuple(notices))


def looks_like_strategy(path: Path) -> bool:
    """Whether a file is a plan, or a chart, even one with a fault. Notes and data are not."""
    try:
        if path.suffix.lower() in CHART_SUFFIXES:
            return any(map(has_header, _sheets(path).values()))
        return has_plan_key(read_text(path, MAX_BYTES))
    except FileError:
        return False


def save_plan(plan: Plan, path: Path, comment: str = "") -> Path | None:
    """Write a plan file, which names its chart file by a relative path.

    If that replaces something else, a backup is made first, and its path is returned.
    """
    chart_name = "basic"
    if plan.chart.path:
        chart = plan.chart.path.resolve()
        with contextlib.suppress(ValueError):  # no relative path joins two Windows drives
            chart = Path(os.path.relpath(chart, path.resolve().parent))
        chart_name = chart.as_posix()
    data = format_plan(plan, chart_name, comment).encode()
    backup = _back_up(path) if path.exists() and path.read_bytes() not in (b"", data) else None
    path.write_bytes(data)
    return backup


def _back_up(path: Path) -> Path:
    """Copy `plan.toml` to `plan.toml.1.bak`, or to the next number that is free."""
    names = (path.with_name(f"{path.name}.{number}.bak") for number in itertools.count(1))
    backup = next(name for name in names if not os.path.lexists(name))
    shutil.copy2(path, backup)
    return backup


def _load_chart(path: Path) -> ChartFile:
    with _named_in_errors(path):
        return parse_chart(_sheets(path), path)


def _sheets(path: Path) -> dict[str, str]:
    """A chart file's sheets by name. A text file is one sheet, with no name."""
    if path.suffix.lower() == ".xlsx":
        return _workbook_sheets(path)
    return {"": read_text(path, MAX_BYTES)}


@contextlib.contextmanager
def _named_in_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileError, PlanError) as error:
        raise PlanError(f"{path}: {error}") from None


def _workbook_sheets(path: Path) -> dict[str, str]:
    """Each visible sheet by its name, as text with tabs between cells."""
    import openpyxl  # here, because it is slow to import

    def line(row: Iterable[object]) -> str:
        cells = ("" if cell is None else " ".join(str(cell).split()) for cell in row)
        return "\t".join(cells).rstrip()

    file = io.BytesIO(read_bytes(path, MAX_WORKBOOK_BYTES))
    try:
        if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_WORKBOOK_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_WORKBOOK_BYTES // 2**20} MiB")
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            return {
                sheet.title: "\n".join(map(line, sheet.iter_rows(*_SHEET_AREA, values_only=True)))
                for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
                if sheet.sheet_state == "visible"
            }
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise FileError(
            f"cannot be read as a workbook ({str(error)[:80]}). "
            "Save the chart alone, with no password, as .xlsx or .csv."
        ) from None
