"""Finds the grid in a chart file: its separator, its headers, and each row's label and cells."""

import csv
import itertools
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from upcard_client.storage.text_files import plain_punctuation
from upcard_client.study.coach.chart import UP_CARDS, Row, rank_of
from upcard_client.study.plans.cells import PlanError, parse_cell, parse_rows, parse_up_card

_SPACES = " "
_SEPARATORS = ("\t", ";", ",", "|", _SPACES)
_MAX_LINE_LENGTH = 2000
_MAX_COLUMNS = 64
_LINES_SAMPLED = 100
_MIN_UP_CARDS = 8
"""A line that names this many is taken for a header, so that a missing one can be pointed out."""
_SECTION = re.compile(
    r"\W*(?:late )?(hard|soft|pair|split|surrender)(?:s|ting)?"
    r"(?:[- _]?(?:totals?|hands?|splitting))?\W*",
    re.IGNORECASE,
)
_DATE_OR_TIME = re.compile(r"\d[-/ ][a-z]{3}\b|\b[a-z]{3}[-/ ]\d|\d[-/.]\d+[-/.]\d|\d:\d\d")
SURRENDER_PREFIX = re.compile(r"^\s*surrender[-\s_:]*", re.IGNORECASE)


class WrittenCell(NamedTuple):
    """A cell's text, and where it is in the file."""

    up: int
    text: str
    place: str


class HandLine(NamedTuple):
    """A line of the file that holds a hand's cells."""

    place: str
    label: str
    section: str
    """`hard`, `soft`, `pair` or `surrender`, if a heading or an earlier column says so."""
    cells: list[WrittenCell]


class _Header(NamedTuple):
    ups: dict[int, int]
    """The value of the up card, by column."""
    label_column: int
    width: int


_Lines = dict[int, list[str]]


def hand_lines(text: str, sheet: str) -> Iterator[HandLine]:
    """Each hand's line in a text that `has_header`. Titles, comments and legends are passed over.

    A sheet's name, such as `soft`, counts as a heading above its rows.
    """
    separator = _separator(text)
    lines = _lines(text, separator)
    line_word = f"sheet {sheet[:40]!r}, line" if sheet else "line"
    headers = {
        number: _header(fields, lines, f"{line_word} {number}", separator)
        for number, fields in lines.items()
        if _is_header(fields)
    }
    first = min(headers)
    header, section = headers[first], _section_of(sheet)
    for number, fields in lines.items():
        heading = _section_of(" ".join(field for field in fields if not parse_up_card(field)))
        if number in headers or (heading and not any(map(parse_up_card, fields))):
            header, section = headers.get(number, header), heading or section
            continue
        if fields[0].startswith("#"):
            continue
        place = f"{line_word} {number}"
        fields = _with_whole_label(fields, header, separator)
        fields += [""] * (header.width - len(fields))
        cells = [
            WrittenCell(up, fields[column], f"{place}, column {column + 1}")
            for column, up in header.ups.items()
        ]
        label = fields[header.label_column]
        looks_like_row = sum(_is_move(cell.text) for cell in cells) >= len(UP_CARDS) / 2
        if not _is_hand(label):
            full = separator != _SPACES and number > first and all(cell.text for cell in cells)
            if looks_like_row or full:
                raise PlanError(f"{place}, column {header.label_column + 1}: {_not_a_hand(label)}")
        elif looks_like_row or (number > first and label.upper() != "A"):  # "A" may start a note
            _refuse_extra_moves(fields, header, place)
            yield HandLine(place, label, _section_beside(fields, header) or section, cells)
            if parse_rows(label, "hard") == parse_rows(label, "soft") != ():
                section = ""  # among labels such as A,7, a bare total is hard whatever the heading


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


def _header(fields: list[str], lines: _Lines, place: str, separator: str) -> _Header:
    ups = [parse_up_card(field.lstrip("#")) for field in fields]
    if missing := [rank_of(up) for up in UP_CARDS if up not in ups]:
        raise PlanError(
            f"{place} has no column for the dealer's {missing[0]}. "
            "The dealer's cards go along the top, and your hands down the side."
        )
    if separator == _SPACES or all(ups):
        # The header may have no field, or several words, above the labels. Make it one column.
        ups = [None, *itertools.dropwhile(lambda up: up is None, ups)]
    others = [column for column, up in enumerate(ups) if up is None]
    label_column = max(others, key=lambda column: _likeness_to_labels(column, lines))
    return _Header({column: up for column, up in enumerate(ups) if up}, label_column, len(ups))


def _likeness_to_labels(column: int, lines: _Lines) -> tuple[int, int]:
    """A score for the hands that a column names and, to break a tie, how many lines fill it."""
    sample = itertools.islice(lines.values(), _LINES_SAMPLED)
    texts = [fields[column] for fields in sample if column < len(fields) and fields[column]]
    # A column that only numbers the rows also reads as hard totals, so those count for less.
    return sum(1 if text.isdigit() else 2 for text in texts if _is_hand(text)), len(texts)


def _section_beside(fields: list[str], header: _Header) -> str:
    """The kind of hand, if a column before the label gives it."""
    before = (fields[column] for column in range(header.label_column) if column not in header.ups)
    return next(filter(None, map(_section_of, before)), "")


def _section_of(text: str) -> str:
    found = _SECTION.fullmatch(text)
    return found[1].lower().replace("split", "pair") if found else ""


def _with_whole_label(fields: list[str], header: _Header, separator: str) -> list[str]:
    """The fields, after joining a label that the separator cut apart: `A,7`, `soft 18`."""
    at = header.label_column
    for end in range(min(at + 5, len(fields)), at + 1, -1):
        label = separator.join(fields[at:end])
        has_spare_field = separator == _SPACES or at + 1 in header.ups or len(fields) > header.width
        # A move is never part of a label: `8` and the cell `S` are not the pair `8s`.
        no_cells = all(field and not _is_move(field) for field in fields[at + 1 : end])
        if has_spare_field and no_cells and _is_hand(label):
            return [*fields[:at], label, *fields[end:]]
    return list(fields)


@lru_cache(maxsize=4096)
def _is_hand(label: str) -> bool:
    label = SURRENDER_PREFIX.sub("", label)
    return bool(parse_rows(label) or parse_rows(label, "pair"))


def _is_move(text: str) -> bool:
    return parse_cell(text, Row("pair", 8)) is not None


def _refuse_extra_moves(fields: list[str], header: _Header, place: str) -> None:
    for column, text in enumerate(fields[header.width :], header.width + 1):
        if _is_move(text):
            raise PlanError(
                f"{place}, column {column}: {text!r} is under no up card. "
                "The row has more cells than the header."
            )


def _not_a_hand(label: str) -> str:
    dated = _DATE_OR_TIME.search(label.lower())
    cause = " A spreadsheet may have turned it into a date or a time." if dated else ""
    return f"{label[:40]!r} is not a hand.{cause} Write it like hard 16, soft 18 or pair 8."
