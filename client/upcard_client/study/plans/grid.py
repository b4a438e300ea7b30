"""Finding the grid in a chart file: its separator, its headers, and each row's label and cells."""

import csv
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from upcard_client.storage.text_files import plain_punctuation
from upcard_client.study.coach.chart import UP_CARDS
from upcard_client.study.plans.cells import (
    PlanError,
    Row,
    parse_cell,
    parse_rows,
    parse_up_card,
    rank_of,
)

_SPACES = " "
_SEPARATORS = ("\t", ";", ",", "|", _SPACES)
_MAX_LINE_LENGTH = 2000
_MAX_COLUMNS = 64
_LINES_SAMPLED = 100
_HALF = len(UP_CARDS) // 2
_MIN_UP_CARDS = 8
"""A line that names this many is taken for a header, so that a missing one can be pointed out."""
_SECTION = re.compile(
    r"\W*(?:late )?(hard|soft|pair|split|surrender)(?:s|ting)?"
    r"(?:[- _]?(?:totals?|hands?|splitting))?\W*",
    re.IGNORECASE,
)
SURRENDER_PREFIX = re.compile(r"^\s*surrender[-\s_:]*", re.IGNORECASE)


@dataclass(frozen=True)
class Field:
    """A cell's text, and its place."""

    up: int
    text: str
    line: str
    """`line 3`, after the sheet's name if there is one."""
    column: int

    @property
    def place(self) -> str:
        """For a message."""
        return f"{self.line}, column {self.column} (against {rank_of(self.up)})"


@dataclass(frozen=True)
class GridRow:
    """A line that holds a hand."""

    label: str
    section: str
    """What the heading above, or a column beside, calls it: `soft`, `surrender`; or nothing."""
    fields: tuple[Field, ...]


@dataclass(frozen=True)
class _Header:
    columns: tuple[int | None, ...]
    """Each column's up card, if it has one."""
    label: int = 0

    @property
    def ups(self) -> dict[int, int]:
        return {column: up for column, up in enumerate(self.columns) if up}

    @property
    def width(self) -> int:
        return len(self.columns)


_Lines = dict[int, list[str]]


def grid_rows(text: str, sheet: str = "") -> Iterator[GridRow]:
    """Each hand's line in a text that `has_header`. Titles, comments and legends are passed over.

    A sheet's name, such as `soft`, counts as a heading above its rows.
    """
    separator = _separator(text)
    lines = _lines(text, separator)
    line_word = f"sheet {sheet[:40]!r}, line" if sheet else "line"
    headers = {
        number: _header(fields, f"{line_word} {number}", separator)
        for number, fields in lines.items()
        if _is_header(fields)
    }
    # Repeated headers are nearly always alike, so each layout is looked at once.
    labelled = {header: _with_labels(header, lines) for header in set(headers.values())}
    headers = {number: labelled[header] for number, header in headers.items()}
    first = min(headers)
    header, section = headers[first], _section_of(sheet)
    for number, fields in lines.items():
        words = " ".join(field for field in fields if not parse_up_card(field))
        if number in headers or (_section_of(words) and not any(map(parse_up_card, fields))):
            header, section = headers.get(number, header), _section_of(words) or section
            continue
        if fields[0].startswith("#"):
            continue
        line = f"{line_word} {number}"
        fields = _with_whole_label(fields, header, separator)
        fields += [""] * (header.width - len(fields))
        cells = tuple(Field(up, fields[at], line, at + 1) for at, up in header.ups.items())
        label = fields[header.label]
        looks_like_row = sum(_is_move(cell.text) for cell in cells) >= _HALF
        if not _is_hand(label):
            full = separator != _SPACES and number > first and all(cell.text for cell in cells)
            if looks_like_row or full:
                raise PlanError(_not_a_hand(label, line, header.label + 1))
        elif looks_like_row or (number > first and label.upper() != "A"):  # "A" may start a note
            _refuse_extra_moves(fields, header, line)
            yield GridRow(label, _section_beside(fields, header) or section, cells)
            if parse_rows(label, "hard") == parse_rows(label, "soft") != ():
                section = ""  # its rows name their own kind, so a bare total ends it


def has_header(text: str) -> bool:
    """Whether this looks like a chart, whatever may be wrong with it."""
    return bool(_separator(text))


def _separator(text: str) -> str:
    """The first separator under which some line is a header, or else nothing."""
    fitting = (each for each in _SEPARATORS if any(map(_is_header, _lines(text, each).values())))
    return next(fitting, "")


def _lines(text: str, separator: str) -> _Lines:
    """The fields of each line that is not blank, by its number."""
    text = plain_punctuation(text)
    return {
        number: _fields(line[:_MAX_LINE_LENGTH], separator)[:_MAX_COLUMNS]
        for number, line in enumerate(text.split("\n"), 1)
        if re.search(r"\w", line[:_MAX_LINE_LENGTH])
    }


def _is_header(fields: list[str]) -> bool:
    ups = {parse_up_card(field.lstrip("#")) for field in fields} - {None}
    return len(ups) >= _MIN_UP_CARDS


def _fields(line: str, separator: str) -> list[str]:
    if separator == _SPACES:
        return [word.strip('"') for word in line.split()]
    fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [field.strip() for field in fields]


def _header(fields: list[str], line: str, separator: str) -> _Header:
    ups = [parse_up_card(field.lstrip("#")) for field in fields]
    if missing := [rank_of(up) for up in UP_CARDS if up not in ups]:
        raise PlanError(
            f"{line} has no column for the dealer's {missing[0]}. "
            "The dealer's cards go along the top, and your hands down the side."
        )
    if separator == _SPACES or all(ups):
        # The corner may have no words, or several, while a row's label is one field.
        ups = [None, *itertools.dropwhile(lambda up: up is None, ups)]
    return _Header(tuple(ups))


def _with_labels(header: _Header, lines: _Lines) -> _Header:
    """The header, with its labels in the column that has the most hands, or else most text."""

    def hands_in(column: int) -> tuple[int, int]:
        sample = itertools.islice(lines.values(), _LINES_SAMPLED)
        texts = [fields[column] for fields in sample if column < len(fields) and fields[column]]
        # A column that only numbers the rows also reads as hard totals, so those count for less.
        return sum(1 if text.isdigit() else 2 for text in texts if _is_hand(text)), len(texts)

    others = [column for column, up in enumerate(header.columns) if up is None]
    return _Header(header.columns, max(others, key=hands_in))


def _section_beside(fields: list[str], header: _Header) -> str:
    """The kind of hand, if a column before the label gives it."""
    before = (fields[column] for column in range(header.label) if column not in header.ups)
    return next(filter(None, map(_section_of, before)), "")


def _section_of(text: str) -> str:
    found = _SECTION.fullmatch(text)
    return found[1].lower().replace("split", "pair") if found else ""


def _with_whole_label(fields: list[str], header: _Header, separator: str) -> list[str]:
    """The fields, with a label that the separator cut apart made one again: `A,7`, `soft 18`."""
    at = header.label
    for end in range(min(at + 5, len(fields)), at + 1, -1):
        label = separator.join(fields[at:end])
        surplus = separator == _SPACES or at + 1 in header.ups or len(fields) > header.width
        # Or `8` and a cell `S` would make the pair `8s`.
        no_cells = all(field and not _is_move(field) for field in fields[at + 1 : end])
        if surplus and no_cells and _is_hand(label):
            return [*fields[:at], label, *fields[end:]]
    return list(fields)


@lru_cache(maxsize=4096)
def _is_hand(label: str) -> bool:
    label = SURRENDER_PREFIX.sub("", label)
    return bool(parse_rows(label) or parse_rows(label, "pair"))


def _is_move(text: str) -> bool:
    return parse_cell(text, Row("pair", 8)) is not None


def _refuse_extra_moves(fields: list[str], header: _Header, line: str) -> None:
    for column, text in enumerate(fields[header.width :], header.width + 1):
        if _is_move(text):
            raise PlanError(
                f"{line}, column {column}: {text!r} is under no up card. "
                "The row has more cells than the header."
            )


def _not_a_hand(label: str, line: str, column: int) -> str:
    dated = re.search(
        r"\d[-/ ][a-z]{3}\b|\b[a-z]{3}[-/ ]\d|\d[-/.]\d+[-/.]\d|\d:\d\d", label.lower()
    )
    cause = " A spreadsheet may have turned it into a date or a time." if dated else ""
    return (
        f"{line}, column {column}: {label[:40]!r} is not a hand.{cause} "
        "Write it like hard 16, soft 18 or pair 8."
    )
