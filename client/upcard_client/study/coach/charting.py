"""The exact value of each move in a full shoe's first round, and the chart and edge from those."""

import functools
from collections import defaultdict
from collections.abc import Collection, Mapping
from math import comb, prod

from msgspec.structs import replace

from upcard_client.study.coach.chart import (
    FIRST_HANDS,
    LETTERS,
    ROW_NAMES,
    ROWS,
    UP_CARDS,
    Chart,
    Kind,
    Row,
    Rows,
    rank_of,
    row_of,
)
from upcard_client.study.coach.shoe import (
    SURRENDERED,
    TEN,
    Composition,
    as_if_peeking,
    deal_chance,
    full_shoe,
    natural_chance,
    values_of,
    without,
)
from upcard_client.study.coach.solver import COUNTS, HARD, SIZES, TOTALS, Solution
from upcard_client.study.coach.splits import max_hands, split_value
from upcard_protocol.hands import moves_on_offer
from upcard_protocol.rules import NATURAL_PAYS_TENTHS, Rules

_split_value = functools.lru_cache(maxsize=2000)(split_value)


class FullShoeValues:
    """Every hand against one up card, solved once. Cards are given by value, an ace being 1.

    `shoe` is what the round is dealt from, if that is not the rules' own decks.
    """

    def __init__(self, rules: Rules, up: int, shoe: Composition | None = None) -> None:
        self._rules, self._up = as_if_peeking(rules), up
        self.shoe = without(shoe or full_shoe(rules.decks), up)
        """The cards from which a hand is dealt."""
        self.solution = Solution(self._rules, up, self.shoe, ())

    def natural_chance(self, cards: tuple[int, ...]) -> float:
        return natural_chance(without(self.shoe, *cards), self._up)

    def before_peek(
        self, cards: tuple[int, ...], moves: Collection[str], hands_held: int = 1
    ) -> dict[str, float]:
        """Each move's value in first bets, including the chance of losing to the dealer's peek."""
        lost_to_peek = self.natural_chance(cards) if self._rules.hole_card else 0.0
        joint = self.solution.values(*cards)
        joint["surrender"] = SURRENDERED * (1 - lost_to_peek)
        if "split" in moves:
            hands = max_hands(self._rules, cards[0]) - hands_held + 1
            # Surrender cannot change a split's value, so charts with and without it share that.
            rules = replace(self._rules, surrender=False, early_surrender="never")
            joint["split"] = _split_value(rules, self._up, self.shoe, cards[0], hands)
        return {move: joint[move] - lost_to_peek for move in moves}


def compute_chart(rules: Rules) -> Chart:
    """Work a chart out afresh. `chart_for` is the cached way to get one."""
    shoe = full_shoe(rules.decks)
    columns = [_Column(rules, up) for up in UP_CARDS]

    def rows(kind: Kind) -> Rows:
        return {row.number: tuple(one.cell(row) for one in columns) for row in ROWS[kind]}

    def changed_rows(kind: Kind, size: int) -> Rows:
        """Those in which a hand of this many cards hits or stands against the usual advice."""
        return {
            row.number: tuple(one.long_cell(row, size) for one in columns)
            for row in ROWS[kind]
            if any(one.long_cell(row, size) != one.cell(row)[-1].upper() for one in columns)
        }

    return Chart(
        edge=sum(shoe[column.up - 1] / sum(shoe) * column.value for column in columns),
        hard=rows("hard"),
        soft=rows("soft"),
        pairs=rows("pair"),
        by_cards={
            size: {"hard": changed_rows("hard", size), "soft": changed_rows("soft", size)}
            for size in range(3, rules.charlie)
        },
        early_surrender={
            rank_of(column.up): column.surrendered_early()
            for column in columns
            if rules.surrenders_early(column.up)
        },
    )


class _Column:
    """The play against one up card, and what a round against it is worth."""

    def __init__(self, rules: Rules, up: int) -> None:
        self.up = up
        self.value = 0.0
        self._sums: dict[Row, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        """Each move's value before the peek, summed over a row's hands by their chances."""
        self._chances: dict[Row, float] = defaultdict(float)
        solved = FullShoeValues(rules, up)
        for hand in FIRST_HANDS:
            cards, row = values_of(hand.cards), row_of(hand)
            chance = deal_chance(solved.shoe, cards)
            if hand.natural:
                payout = NATURAL_PAYS_TENTHS[rules.blackjack_pays] / 10
                self.value += chance * (1 - solved.natural_chance(cards)) * payout
                continue
            values = solved.before_peek(cards, moves_on_offer(rules, hand, up=up))
            best = max(values.values())
            self.value += chance * (max(best, SURRENDERED) if rules.surrenders_early(up) else best)
            self._chances[row] += chance
            for move, value in values.items():
                self._sums[row][move] += chance * value

        self._hit_gains: dict[Row, float] = defaultdict(float)
        """Under Charlie, what a hit gains over a stand, summed likewise for each size of hand."""
        solution = solved.solution
        long = solution.hands[SIZES[solution.hands] < rules.charlie]
        facts = (COUNTS[long], TOTALS[long], HARD[long], (solution.hit - solution.stand)[long])
        for counts, total, hard, gain in zip(*(each.tolist() for each in facts), strict=True):
            row = Row("hard" if total == hard else "soft", total, sum(counts))
            self._hit_gains[row] += prod(map(comb, solved.shoe, counts)) * gain

    def cell(self, row: Row) -> str:
        # Only a pair makes a hard 20 of two cards, and a 21 has no choice.
        row = Row("pair", TEN) if row == Row("hard", 20) else row
        return best_cell(self._sums[row]) if row in self._sums else "S"

    def long_cell(self, row: Row, size: int) -> str:
        """Hit or stand, for the row's hands of this many cards."""
        if (gain := self._hit_gains.get(row._replace(cards=size))) is None:
            return self.cell(row)[-1].upper()
        return "H" if gain > 0 else "S"

    def surrendered_early(self) -> tuple[str, ...]:
        """The names of the rows that are worth less than half a bet before the peek."""
        names = [
            row.name
            for row, sums in self._sums.items()
            if max(sums.values()) < SURRENDERED * self._chances[row]
        ]
        return tuple(sorted(names, key=ROW_NAMES.index))


def best_cell(values: Mapping[str, float]) -> str:
    """The best move, and what to do when it is not on offer."""
    best = max(values, key=values.__getitem__)
    plain = max(("stand", "hit"), key=values.__getitem__)
    moves = [] if best == plain else [best]
    if best == "surrender" and "split" in values and values["split"] > values[plain]:
        moves.append("split")
    return "".join(LETTERS[move] for move in (*moves, plain)).capitalize()
