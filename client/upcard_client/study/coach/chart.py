"""A chart's rows and cells, and basic strategy as a chart. `chart_cache.chart_for` gives one."""

from collections.abc import Mapping
from functools import cache
from itertools import combinations_with_replacement
from typing import Literal, NamedTuple

from msgspec import field

from upcard_client.study.coach.shoe import ACE, TEN, VALUES, up_value
from upcard_protocol.cards import DECK, RANKS, VALUE
from upcard_protocol.hands import Hand, hand_of
from upcard_protocol.strategy import View
from upcard_protocol.wire import Value

Kind = Literal["hard", "soft", "pair"]

NUMBERS: dict[Kind, range] = {"hard": range(4, 22), "soft": range(12, 22), "pair": VALUES}
UP_CARDS = (*VALUES[1:], ACE)
"""The values of the dealer's cards, in the order of a row's cells."""
FIRST_HANDS = tuple(map(hand_of, combinations_with_replacement(DECK[:TEN], 2)))
"""One two-card hand for each combination of values."""
LETTERS = {"stand": "S", "hit": "H", "double": "D", "split": "P", "surrender": "R"}

_MOVE_OF = {letter: move for move, letter in LETTERS.items()}
_COLUMN = {card: UP_CARDS.index(VALUE[card]) for card in DECK}


def rank_of(value: int) -> str:
    """`A` for 1, and `T` for 10."""
    return RANKS[value - 1]


class Row(NamedTuple):
    """The hands that share a row of a chart."""

    kind: Kind
    number: int
    """The total or, for a pair, the value of one card, an ace being 1."""
    cards: int = 0
    """If not 0, the row is only for hands of this many cards. Charlie calls for such rows."""

    def __str__(self) -> str:
        if self.kind == "pair":
            return f"{rank_of(self.number)},{rank_of(self.number)}"
        return f"{self.kind} {self.number}" + (f" with {self.cards} cards" if self.cards else "")

    @property
    def name(self) -> str:
        """`hard 16` or `pair T`, which no spreadsheet takes for a date or cuts at a comma."""
        return f"pair {rank_of(self.number)}" if self.kind == "pair" else str(self)

    @property
    def label(self) -> str:
        """As at the side of a printed chart: `16`, `A,7` or `10,10`."""
        if self.kind == "pair":
            return str(self).replace("T", "10")
        return f"A,{self.number - 11}" if self.kind == "soft" else str(self.number)

    @property
    def can_occur(self) -> bool:
        """False for a row that no hand is played by, such as hard 3, soft 11 or hard 22."""
        return self.number in NUMBERS[self.kind]

    @property
    def by_total(self) -> "Row":
        """The hard or soft row that these hands also belong to."""
        if self.kind != "pair":
            return Row(self.kind, self.number)
        return Row("soft", 12) if self.number == ACE else Row("hard", 2 * self.number)


Spot = tuple[Row, int]
"""A cell's place: its row, and the value of the up card."""
Cells = Mapping[Spot, str]
Rows = dict[int, tuple[str, ...]]

ROWS: dict[Kind, list[Row]] = {
    "hard": [Row("hard", total) for total in range(5, 22)],
    "soft": [Row("soft", total) for total in range(13, 22)],
    "pair": [Row("pair", value) for value in UP_CARDS],
}
"""The rows of a printed chart, in order."""
ROW_NAMES = tuple(row.name for rows in ROWS.values() for row in rows)


def total_row(hand: Hand, cards: int = 0) -> Row:
    return Row("soft" if hand.soft else "hard", hand.total, cards)


def pair_row(hand: Hand) -> Row | None:
    cards = hand.cards
    if len(cards) == 2 and VALUE[cards[0]] == VALUE[cards[1]]:
        return Row("pair", VALUE[cards[0]])
    return None


def row_of(hand: Hand) -> Row:
    return pair_row(hand) or total_row(hand)


@cache
def moves_of(cell: str) -> tuple[str, ...]:
    """A cell's moves in order of preference."""
    return tuple(_MOVE_OF[letter] for letter in cell.upper())


def first_on_offer(cell: str, moves: tuple[str, ...]) -> str:
    """The cell's first move that is on offer, or else stand: split aces may not hit."""
    return next((move for move in moves_of(cell) if move in moves), "stand")


class Chart(Value, frozen=True):
    """The best play by total, and the edge. A cell such as `Ds` reads "double, or else stand"."""

    edge: float
    """The expected return of a full shoe's first hand, with the best play for the exact cards."""
    hard: Rows
    soft: Rows
    pairs: Rows
    """By the value of one card, an ace being 1. These rows also serve when no split is on offer."""
    by_cards: dict[int, dict[Kind, Rows]] = field(default_factory=dict)
    """Under Charlie, the rows that are played differently with three cards, four, and so on."""
    early_surrender: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Against `T` and `A`, the hands to give up before the peek, by their rows' names."""

    def move(self, view: View) -> str:
        """The first move in the hand's cell that is on offer."""
        hand, moves = view.hand, view.moves
        cards = hand.cards
        if len(cards) == 2 and (value := VALUE[cards[0]]) == VALUE[cards[1]]:
            row = self.pairs[value]
        else:
            row = (self.soft if hand.soft else self.hard)[hand.total]
            if self.by_cards and (long := self.by_cards.get(len(cards))):
                row = long["soft" if hand.soft else "hard"].get(hand.total, row)
        for move in moves_of(row[_COLUMN[view.dealer.cards[0]]]):
            if move in moves:
                return move
        # Split aces may not hit, and two aces do better apart than standing on 12.
        return "split" if "split" in moves else moves[0]

    def surrender_early(self, view: View) -> bool:
        rows = self.early_surrender.get(rank_of(up_value(view)), ())
        return row_of(view.hand).name in rows
