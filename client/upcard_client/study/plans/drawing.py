"""Draws a chart as a coloured grid."""

import itertools
from collections.abc import Collection, Sequence

from upcard_client.output.report import Report, padded
from upcard_client.study.coach.chart import HARD_TOTALS, SOFT_TOTALS, UP_CARDS
from upcard_client.study.plans.cells import Row, moves_of
from upcard_client.study.plans.chart_file import Cells, Spot

_LABEL_WIDTH, _COLUMN_WIDTH, _BOTH_WIDTH = 6, 40, 76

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

_Line = tuple[str, ...]
"""A row's cells as they are printed, each after a space or a star."""


def chart_lines(page: Report, cells: Cells, marked: Collection[Spot] = ()) -> list[str]:
    """The grids and their legend. `cells` has every row, and those in `marked` get a star."""

    def line(row: Row) -> _Line:
        return tuple(
            ("*" if (row, up) in marked else " ") + short_cell(cells[row, up]) for up in UP_CARDS
        )

    hard = _merged_ends({total: line(Row("hard", total)) for total in HARD_TOTALS})
    beside_ace = _merged_ends({total - 11: line(Row("soft", total)) for total in SOFT_TOTALS})
    soft = {f"A,{label}": row for label, row in beside_ace.items()}
    pairs = {
        f"{value_name(value)},{value_name(value)}": line(Row("pair", value)) for value in UP_CARDS
    }
    left = [*_grid(page, "Hard", hard), "", *_grid(page, "Soft", soft)]
    right = [*_grid(page, "Pairs", pairs), "", *_legend(page, cells)]
    if page.width < _BOTH_WIDTH:
        lines = [*left, "", *right]
    else:
        beside = itertools.zip_longest(left, right, fillvalue="")
        lines = [padded(first, _COLUMN_WIDTH) + second for first, second in beside]
    for size, rows in long_hands(cells).items():
        long = {f"{'s' if row.kind == 'soft' else ''}{row.number}": line(row) for row in rows}
        lines += ["", f"With {size} cards, play these instead (s is soft):", *_grid(page, "", long)]
    return lines


def long_hands(cells: Cells) -> dict[int, Sequence[Row]]:
    """The rows that are only for a certain number of cards, by that number."""
    rows = sorted({row for row, _ in cells if row.cards})
    sizes = sorted({row.cards for row in rows})
    return {size: [row for row in rows if row.cards == size] for size in sizes}


def _merged_ends(rows: dict[int, _Line]) -> dict[str, _Line]:
    """The rows by label, with identical rows at either end merged: `5-8`, `17+`."""
    first, last = min(rows), max(rows)
    if len(set(rows.values())) == 1:
        return {f"{first}+": rows[first]}
    low = next(total for total in rows if rows[total + 1] != rows[first])
    high = next(total for total in reversed(rows) if rows[total - 1] != rows[last])
    return {
        f"{first}-{low}" if low > first else str(first): rows[first],
        **{str(total): rows[total] for total in range(low + 1, high)},
        f"{high}+": rows[last],
    }


def _grid(page: Report, title: str, rows: dict[str, _Line]) -> list[str]:
    heading = f"{title:{_LABEL_WIDTH}}" + "".join(f"{value_name(up):>2} " for up in UP_CARDS)
    return [
        page.paint(heading, "strong"),
        *(
            f"{label:>{_LABEL_WIDTH - 1}} " + "".join(_cell(page, cell) for cell in row)
            for label, row in rows.items()
        ),
    ]


def _legend(page: Report, cells: Cells) -> list[str]:
    used = set(map(short_cell, cells.values()))
    return [
        f"{'':{_LABEL_WIDTH}}{_cell(page, ' ' + short)} {meaning}"
        for short, meaning in MEANINGS.items()
        if short in used
    ]


def _cell(page: Report, printed: str) -> str:
    return page.paint(f"{printed:3}", moves_of(printed[1])[0])


def short_cell(cell: str) -> str:
    """`P` for `Ph`, and `Rp` for `Rph`: a printed chart has no fallback after a split."""
    return "P" if cell[0] == "P" else brief(cell)[:2]


def brief(cell: str) -> str:
    """`Ph` for `Pdh`: the first and last moves, as in a computed chart. `Rph` stays whole."""
    return cell[0] + ("p" if cell.startswith("Rp") else "") + cell[1:][-1:]


def value_name(value: int) -> str:
    """`A` for 1, and otherwise the number."""
    return "A" if value == 1 else str(value)
