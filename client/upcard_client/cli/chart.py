"""`chart`: the basic strategy for a rule set, as a coloured grid."""

import itertools
from collections.abc import Mapping

import msgspec

from upcard_client.cli import options
from upcard_client.cli.base import WrongUsage, command, json_option, print_json
from upcard_client.cli.options import NamedRules
from upcard_client.cli.page import Page, padded
from upcard_client.coach.chart import CELLS, UP_CARDS, Chart, Rows, chart_for
from upcard_client.coach.shoe import OddsError
from upcard_protocol.cards import RANKS

_LABEL_WIDTH, _COLUMN_WIDTH, _BOTH_WIDTH = 6, 40, 76

_MEANINGS = {
    "H": "hit",
    "S": "stand",
    "Dh": "double, or else hit",
    "Ds": "double, or else stand",
    "P": "split",
    "Rh": "surrender, or else hit",
    "Rs": "surrender, or else stand",
    "Rp": "surrender, or else split",
}

Grid = Mapping[str, tuple[str, ...]]


@command("chart", "chart --rules european --decks 2")
@options.rules_option("casino")
@options.decks_option
@json_option
def chart(rules: NamedRules, decks: int | None, as_json: bool) -> None:
    """Draw the basic strategy, and the house edge.

    Find your hand on the left, and the dealer's card along the top. A rule set's first chart takes
    a few seconds to compute.
    """
    played = rules.with_decks(decks)
    try:
        found = chart_for(played)
    except OddsError as error:
        raise WrongUsage(str(error)) from None
    if as_json:
        pairs = {RANKS[value - 1]: row for value, row in found.pairs.items()}
        dealer = [RANKS[value - 1] for value in UP_CARDS]
        print_json(msgspec.structs.asdict(found) | {"pairs": pairs, "dealer": dealer})
        return
    page = Page()
    whose = "Player's" if found.edge > 0 else "House"
    title = f"Basic strategy for {rules.name}: {', '.join(played.summary())}"
    edge = f"{whose} edge {abs(found.edge):.3%}, with the best play from a full shoe"
    page.show(*page.paragraph(title, "strong"), *page.paragraph(edge), "", *_body(page, found))


def _body(page: Page, found: Chart) -> list[str]:
    hard = _merged_ends(found.hard)
    beside_the_ace = _merged_ends({total - 11: row for total, row in found.soft.items()})
    soft = {f"A,{label}": row for label, row in beside_the_ace.items()}
    pairs = {f"{_rank(value)},{_rank(value)}": row for value, row in found.pairs.items()}
    left = [*_grid(page, "Hard", hard), "", *_grid(page, "Soft", soft)]
    right = [*_grid(page, "Pairs", pairs), "", *_legend(page, hard, soft, pairs)]
    if page.width < _BOTH_WIDTH:
        return [*left, "", *right]
    beside = itertools.zip_longest(left, right, fillvalue="")
    return [padded(first, _COLUMN_WIDTH) + second for first, second in beside]


def _merged_ends(rows: Rows) -> Grid:
    """The rows by label, with those that repeat at either end made one: `5-8`, `17+`."""
    first, last = min(rows), max(rows)
    low = next(total for total in rows if rows[total + 1] != rows[first])
    high = next(total for total in reversed(rows) if rows[total - 1] != rows[last])
    return {
        f"{first}-{low}" if low > first else str(first): rows[first],
        **{str(total): rows[total] for total in range(low + 1, high)},
        f"{high}+": rows[last],
    }


def _grid(page: Page, title: str, rows: Grid) -> list[str]:
    heading = f"{title:{_LABEL_WIDTH}}" + "".join(f"{_rank(up):>2} " for up in UP_CARDS)
    return [
        page.paint(heading, "strong"),
        *(
            f"{label:>{_LABEL_WIDTH - 1}} " + "".join(_cell(page, cell) for cell in row)
            for label, row in rows.items()
        ),
    ]


def _legend(page: Page, *grids: Grid) -> list[str]:
    used = {_short(cell): cell for grid in grids for row in grid.values() for cell in row}
    return [
        f"{'':{_LABEL_WIDTH}}{_cell(page, used[short])} {meaning}"
        for short, meaning in _MEANINGS.items()
        if short in used
    ]


def _cell(page: Page, cell: str) -> str:
    return page.paint(f" {_short(cell):2}", CELLS[cell][0])


def _short(cell: str) -> str:
    """As printed charts have it: they leave out what to do with a pair that cannot be split."""
    return "P" if cell[0] == "P" else cell[:2]


def _rank(value: int) -> str:
    return "A" if value == 1 else str(value)
