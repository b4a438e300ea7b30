"""Computing a chart and its edge, from the exact values of every first hand of a full shoe."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations_with_replacement
from math import comb, prod

from upcard_client.study.coach.chart import (
    HARD_TOTALS,
    LETTERS,
    ROW_NAMES,
    SOFT_TOTALS,
    UP_CARDS,
    Chart,
    LongHands,
    Rows,
    row_name,
)
from upcard_client.study.coach.full_shoe_values import FullShoeValues
from upcard_client.study.coach.shoe import (
    SURRENDERED,
    VALUES,
    Composition,
    full_shoe,
    values_of,
    without,
)
from upcard_client.study.coach.solver import COUNTS, HARD, SIZES, TOTALS
from upcard_protocol.cards import DECK, RANKS
from upcard_protocol.hands import Hand, hand_of, moves_on_offer
from upcard_protocol.rules import NATURAL_PAYS_TENTHS, Rules


def compute_chart(rules: Rules) -> Chart:
    """Work a chart out afresh. `chart_for` is the cached way to get one."""
    shoe = full_shoe(rules.decks)
    columns = [_Column(rules, up) for up in UP_CARDS]

    def row(name: str) -> tuple[str, ...]:
        # Only a pair makes a hard 20 of two cards, and a 21 has no choice.
        name = "pair T" if name == "hard 20" else name
        return tuple(best_cell(one.rows[name]) if name in one.rows else "S" for one in columns)

    hard = {total: row(f"hard {total}") for total in HARD_TOTALS}
    soft = {total: row(f"soft {total}") for total in SOFT_TOTALS}
    return Chart(
        edge=sum(shoe[column.up - 1] / sum(shoe) * column.value for column in columns),
        hard=hard,
        soft=soft,
        pairs={value: row(f"pair {RANKS[value - 1]}") for value in UP_CARDS},
        by_cards={
            size: LongHands(
                hard=_changed_rows(columns, size, "hard", hard),
                soft=_changed_rows(columns, size, "soft", soft),
            )
            for size in range(3, rules.charlie)
        },
        early_surrender={
            RANKS[column.up - 1]: column.surrendered_early()
            for column in columns
            if rules.surrenders_early(column.up)
        },
    )


class _Column:
    """The play against one up card, and what a round against it is worth."""

    def __init__(self, rules: Rules, up: int) -> None:
        self.up = up
        self.value = 0.0
        self.rows: defaultdict[str, defaultdict[str, float]] = defaultdict(
            lambda: defaultdict(float)
        )
        """Each move's value before the peek, summed over a row's hands by their chances."""
        self._chances: defaultdict[str, float] = defaultdict(float)
        self._values = FullShoeValues(rules, up)
        for hand, chance in _first_hands(self._values.shoe):
            cards = values_of(hand.cards)
            if hand.natural:
                payout = NATURAL_PAYS_TENTHS[rules.blackjack_pays] / 10
                self.value += chance * (1 - self._values.natural_chance(cards)) * payout
                continue
            values = self._values.before_peek(cards, moves_on_offer(rules, hand, up=up))
            best = max(values.values())
            self.value += chance * (max(best, SURRENDERED) if rules.surrenders_early(up) else best)
            self._chances[name := row_name(hand)] += chance
            for move, value in values.items():
                self.rows[name][move] += chance * value

    def surrendered_early(self) -> tuple[str, ...]:
        """The rows that are worth less than half a bet before the peek."""
        return tuple(
            name
            for name in ROW_NAMES
            if name in self.rows
            and max(self.rows[name].values()) < SURRENDERED * self._chances[name]
        )

    def gains_from_hitting(self, size: int) -> dict[str, float]:
        """By row, what a hit gains over a stand on hands of this many cards, each by its chance."""
        solution = self._values.solution
        gains: defaultdict[str, float] = defaultdict(float)
        for hand in solution.hands[SIZES[solution.hands] == size]:
            ways = prod(map(comb, self._values.shoe, COUNTS[hand].tolist()))
            name = f"{'hard' if TOTALS[hand] == HARD[hand] else 'soft'} {TOTALS[hand]}"
            gains[name] += ways * (solution.hit[hand] - solution.stand[hand])
        return dict(gains)


def _changed_rows(columns: Sequence[_Column], size: int, kind: str, usual: Rows) -> Rows:
    """The rows in which a hand of this many cards hits or stands against the usual rows' advice."""
    gains = [column.gains_from_hitting(size) for column in columns]
    changed = {}
    for total, cells in usual.items():
        name = f"{kind} {total}"
        plain = tuple(cell[-1].upper() for cell in cells)
        row = tuple(
            letter if name not in column else "H" if column[name] > 0 else "S"
            for letter, column in zip(plain, gains, strict=True)
        )
        if row != plain:
            changed[total] = row
    return changed


def _first_hands(shoe: Composition) -> Iterator[tuple[Hand, float]]:
    """Each two-card hand, with its chance of being dealt."""
    deals = sum(shoe) * (sum(shoe) - 1)
    for cards in combinations_with_replacement(DECK[: len(VALUES)], 2):
        first, second = values_of(cards)
        ways = shoe[first - 1] * without(shoe, first)[second - 1]
        yield hand_of(cards), (ways if first == second else 2 * ways) / deals


def best_cell(values: Mapping[str, float]) -> str:
    """The best move, and what to do when it is not on offer."""
    best = max(values, key=values.__getitem__)
    plain = max(("stand", "hit"), key=values.__getitem__)
    moves = [] if best == plain else [best]
    if best == "surrender" and "split" in values and values["split"] > values[plain]:
        moves.append("split")
    return "".join(LETTERS[move] for move in (*moves, plain)).capitalize()
