"""Draws a chart as a coloured grid."""

import itertools
from collections.abc import Collection, Sequence
from functools import partial

from upcard_client.output.report import Report, padded
from upcard_client.study.coach.chart import ROWS, UP_CARDS, Cells, Row, Spot, moves_of

LABEL_WIDTH, _COLUMN_WIDTH, _BOTH_WIDTH = 6, 40, 76

MEANINGS = {
    "H": "hit",
    "S": "stand",
    "Dh": "double, or else hit",
    "Ds": "double, or else stand",
    "P": "split",
    "Rh": "surrender, or else hit",
    "Rs": "surrender, or else stand",
    "Rp": "surrender, or else split",
}

_Grid = dict[str, list[str]]
"""Each row's painted cells, by its label."""


def chart_lines(page: Report, cells: Cells, marked: Collection[Spot] = ()) -> list[str]:
    """The grids and their legend. `cells` has every row, and those in `marked` get a star."""

    def line(row: Row) -> list[str]:
        stars = {up: "*" if (row, up) in marked else " " for up in UP_CARDS}
        return [_painted(page, star + short_cell(cells[row, up])) for up, star in stars.items()]

    grid = partial(grid_lines, page)
    used = set(map(short_cell, cells.values()))
    legend = [
        f"{'':{LABEL_WIDTH}}{_painted(page, ' ' + short)} {meaning}"
        for short, meaning in MEANINGS.items()
        if short in used
    ]

    hard, soft, pairs = ({row.label: line(row) for row in rows} for rows in ROWS.values())
    left = [*grid("Hard", _merged_ends(hard)), "", *grid("Soft", _merged_ends(soft))]
    right = [*grid("Pairs", pairs), "", *legend]
    lines = side_by_side(page, left, right) or [*left, "", *right]
    for size, rows in long_hands(cells).items():
        long = {f"{'s' if row.kind == 'soft' else ''}{row.number}": line(row) for row in rows}
        lines += ["", f"With {size} cards, play these instead (s is soft):", *grid("", long)]
    return lines


def long_hands(cells: Cells) -> dict[int, Sequence[Row]]:
    """The rows that are only for a certain number of cards, by that number."""
    rows = sorted({row for row, _ in cells if row.cards})
    sizes = sorted({row.cards for row in rows})
    return {size: [row for row in rows if row.cards == size] for size in sizes}


def _merged_ends(rows: _Grid) -> _Grid:
    """The rows, with identical ones at either end merged: `5-8`, `A,2-3`, `17+`."""
    *runs, last = (list(run) for _, run in itertools.groupby(rows, rows.get))
    names = {label: label for run in runs for label in run}
    if runs and runs[0][1:]:
        names |= dict.fromkeys(runs[0], f"{runs[0][0]}-{runs[0][-1].removeprefix('A,')}")
    return {names.get(label, f"{last[0]}+"): cells for label, cells in rows.items()}


def grid_lines(page: Report, title: str, rows: _Grid) -> list[str]:
    heading = f"{title:{LABEL_WIDTH}}" + "".join(f"{value_name(up):>2} " for up in UP_CARDS)
    lines = (f"{label:>{LABEL_WIDTH - 1}} " + "".join(cells) for label, cells in rows.items())
    return [page.paint(heading, "strong"), *lines]


def side_by_side(page: Report, left: list[str], right: list[str]) -> list[str] | None:
    """Two columns of grids; None if the page is too narrow for both."""
    if page.width < _BOTH_WIDTH:
        return None
    beside = itertools.zip_longest(left, right, fillvalue="")
    return [padded(first, _COLUMN_WIDTH) + second for first, second in beside]


def _painted(page: Report, printed: str) -> str:
    return page.paint(f"{printed:3}", moves_of(printed[1])[0])


def short_cell(cell: str) -> str:
    """`P` for `Ph`, and `Rp` for `Rph`: a printed chart has no fallback after a split."""
    return "P" if cell[0] == "P" else brief(cell)[:2]


def brief(cell: str) -> str:
    """The cell as a computed chart would have it: `Pdh` becomes `Ph`, and `Rph` stays whole."""
    return cell[0] + ("p" if cell.startswith("Rp") else "") + cell[1:][-1:]


def value_name(value: int) -> str:
    return "A" if value == 1 else str(value)
