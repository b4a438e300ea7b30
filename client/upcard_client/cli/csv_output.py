"""CSV for spreadsheets, in which a name must not turn into a formula, a number or a date."""

import csv
import io
import sys
from collections.abc import Iterable, Sequence

from upcard_protocol.text import printable

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def spreadsheet_text(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet might take it for anything else."""
    text = printable(text)
    folded = text.casefold()
    is_date = folded.startswith(_MONTHS) and folded.rstrip()[-1].isdigit()
    is_plain = text[:1].isalpha() and not is_date and folded.strip() not in ("true", "false")
    is_path = text.startswith(("/", "./", "../"))
    return text if is_plain or is_path or not text else f"'{text}"


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Stream rows to stdout as UTF-8. Pass users' text through `spreadsheet_text` first."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(rows)
    sys.stdout.flush()
