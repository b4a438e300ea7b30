"""Basic strategy as a chart, in which to look a hand up. `chart_cache.chart_for` gives one."""

from msgspec import field

from upcard_client.study.coach.shoe import ACE, VALUES
from upcard_protocol.cards import DECK, RANKS, VALUE
from upcard_protocol.hands import Hand
from upcard_protocol.strategy import View
from upcard_protocol.wire import Value

UP_CARDS = (*VALUES[1:], ACE)
"""The values of the dealer's cards, in the order of a row's cells."""
HARD_TOTALS = range(5, 22)
SOFT_TOTALS = range(13, 22)
ROW_NAMES = (
    *(f"hard {total}" for total in HARD_TOTALS),
    *(f"soft {total}" for total in SOFT_TOTALS),
    *(f"pair {RANKS[value - 1]}" for value in UP_CARDS),
)
"""Every row, in the order of a printed chart."""
LETTERS = {"stand": "S", "hit": "H", "double": "D", "split": "P", "surrender": "R"}

_MOVE_OF = {letter: move for move, letter in LETTERS.items()}
CELLS = {
    (first + last).capitalize(): tuple(_MOVE_OF[letter] for letter in first + last)
    for first in ("", "D", "P", "R", "RP")
    for last in "HS"
}
"""Each cell that a chart can hold, and its moves in order of preference."""

_COLUMN = {card: UP_CARDS.index(VALUE[card]) for card in DECK}

Rows = dict[int, tuple[str, ...]]


class LongHands(Value, frozen=True):
    """The rows in which hands of a certain number of cards are played differently."""

    hard: Rows
    soft: Rows


class Chart(Value, frozen=True):
    """The best play by total, and the edge. A cell such as `Ds` reads "double, or else stand"."""

    edge: float
    """The expected return of a full shoe's first hand, with the best play for the exact cards."""
    hard: Rows
    soft: Rows
    pairs: Rows
    """By the value of one card, an ace being 1. These rows also serve when no split is on offer."""
    by_cards: dict[int, LongHands] = field(default_factory=dict)
    """Under Charlie, by the number of cards held, from three up."""
    early_surrender: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Against `T` and `A`, the hands to give up before the peek, as `row_name` has them."""

    def row(self, hand: Hand) -> tuple[str, ...]:
        """This hand's cells, in the order of `UP_CARDS`."""
        cards = hand.cards
        if len(cards) == 2 and (value := VALUE[cards[0]]) == VALUE[cards[1]]:
            return self.pairs[value]
        long = self.by_cards.get(len(cards))
        if long and (row := (long.soft if hand.soft else long.hard).get(hand.total)):
            return row
        return (self.soft if hand.soft else self.hard)[hand.total]

    def move(self, view: View) -> str:
        """The first move in the hand's cell that is on offer."""
        moves = view.moves
        for move in CELLS[self.row(view.hand)[_COLUMN[view.dealer.cards[0]]]]:
            if move in moves:
                return move
        # Split aces may not hit, and two aces do better apart than standing on 12.
        return "split" if "split" in moves else moves[0]

    def surrender_early(self, view: View) -> bool:
        """Whether to give this hand up before the peek."""
        up = RANKS[VALUE[view.dealer.cards[0]] - 1]
        return row_name(view.hand) in self.early_surrender.get(up, ())


def row_name(hand: Hand) -> str:
    """Where a hand is in a chart: `hard 16`, `soft 18`, `pair 8`, `pair T` or `pair A`."""
    if len(hand.cards) == 2 and (value := VALUE[hand.cards[0]]) == VALUE[hand.cards[1]]:
        return f"pair {RANKS[value - 1]}"
    return f"{'soft' if hand.soft else 'hard'} {hand.total}"
