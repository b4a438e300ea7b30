"""CSV for spreadsheets, in which a name must not turn into a formula, a number or a date."""

import csv
import io
import itertools
import re
import sys
from collections.abc import Iterable, Mapping, Sequence

from upcard_protocol.text import printable

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# Where semicolons separate, Excel splits a comma-separated line at each, even between quotes.
_FORMULA_AFTER_SEMICOLON = re.compile(r';(?=[\s"]*[-=+@])')


def spreadsheet_text(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet might take it for anything else."""
    text = _FORMULA_AFTER_SEMICOLON.sub(";'", printable(text))
    folded = text.casefold()
    is_date = folded.startswith(_MONTHS) and folded.rstrip()[-1].isdigit()
    is_plain = text[:1].isalpha() and not is_date and folded.strip() not in ("true", "false")
    is_path = text.startswith(("/", "./", "../"))
    return text if is_plain or is_path or not text else f"'{text}"


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]], excel: bool = False) -> None:
    """Stream rows to stdout as UTF-8. Pass users' text through `spreadsheet_text` first.

    Excel knows UTF-8 only by a byte-order mark, which would trip a script.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    if excel:
        sys.stdout.write("\N{BYTE ORDER MARK}")
    plain = csv.writer(sys.stdout, lineterminator="\n")
    quoting = csv.writer(sys.stdout, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in itertools.chain([header], rows):
        has_semicolon = any(isinstance(cell, str) and ";" in cell for cell in row)
        (quoting if has_semicolon else plain).writerow(row)
    sys.stdout.flush()


def print_records(
    records: Iterable[Mapping[str, object]],
    columns: Sequence[str],
    excel: bool,
    optional: Sequence[str] = (),
) -> None:
    """Print dicts as CSV, with all text made safe. An `optional` column shows if any has it."""
    records = list(records)
    header = [*columns, *(key for key in optional if any(key in each for each in records))]
    rows = ([each.get(column) for column in header] for each in records)
    safe = ([spreadsheet_text(c) if isinstance(c, str) else c for c in row] for row in rows)
    print_csv(header, safe, excel)
