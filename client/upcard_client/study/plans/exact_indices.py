"""Hi-Lo indices from the exact coach, for rules that no published set covers.

Each hand is solved in a shoe that is poor in high cards, a full one and a rich one. A move's value
at any true count is read off the parabola through those three. This takes a second and needs no
lab, where `blackjack indices` deals rounds and serves any count.
"""

from collections.abc import Callable, Collection
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
from msgspec.structs import replace

from upcard_client.study.coach.chart import Row, Spot, row_of
from upcard_client.study.coach.charting import FullShoeValues, best_cell
from upcard_client.study.coach.shoe import TEN, deal_chance, full_shoe, values_of, without
from upcard_client.study.plans.counts import SYSTEMS
from upcard_client.study.plans.plan import Steps
from upcard_protocol.cards import DECK
from upcard_protocol.hands import Hand, hand_of, moves_on_offer
from upcard_protocol.rules import Rules

_TAGS = np.array(SYSTEMS["hi-lo"].tags, int)
_HIGH_FOR_LOW = -_TAGS * full_shoe(1) // 4
"""Adding this to a deck swaps one of each low rank for one of each high: a true count of +10."""
_COUNTS = range(-10, 11)

_ValuesAt = Callable[[float], dict[str, float]]


def hi_lo_plays(rules: Rules, spots: Collection[Spot]) -> dict[Spot, Steps[str]]:
    """A play for each of these cells whose best move changes with the count."""
    # Splitting tens again pays only above their index, and would put a corner in the curve.
    rules = replace(rules, split_hands=min(rules.split_hands, 2))
    shoes = [(full_shoe(1) + tilt * _HIGH_FOR_LOW) * rules.decks for tilt in (-1, 0, 1)]
    plays = {}
    for up in {up for _, up in spots}:
        solved = [FullShoeValues(rules, up, tuple(shoe.tolist())) for shoe in shoes]
        for row in (row for row, against in spots if against == up):
            first = _values_by_count(rules, up, solved, _hands(row, 2))
            # The index for standing also serves longer hands, unless Charlie sets those apart.
            sizes = [2] if rules.charlie else [2, 3, 4]
            steps = _steps(first, _values_by_count(rules, up, solved, _hands(row, *sizes)))
            if len(steps.values) > 1:
                plays[row, up] = steps
            for size in range(3, rules.charlie) if row.kind == "hard" and row.number >= 12 else ():
                long = _values_by_count(rules, up, solved, _hands(row, size))
                plays[row._replace(cards=size), up] = _steps(long, long)
    return plays


def _steps(every_move: _ValuesAt, hit_and_stand: _ValuesAt) -> Steps[str]:
    """The cell at each count. Counts are rounded down, so +2 is valued at a true count of +2.5."""
    cells = {}
    for count in _COUNTS:
        first_choice = best_cell(every_move(count + 0.5))[:-1]
        cells[count] = (first_choice + best_cell(hit_and_stand(count + 0.5))[-1]).capitalize()
    return Steps.where_changing(cells)


@cache
def _hands(row: Row, *sizes: int) -> list[Hand]:
    cards = (each for size in sizes for each in combinations_with_replacement(DECK[:TEN], size))
    return [hand for hand in map(hand_of, cards) if row_of(hand) == row]


def _values_by_count(
    rules: Rules, up: int, solved: list[FullShoeValues], hands: list[Hand]
) -> _ValuesAt:
    """The mean value of each move that all these hands have, as a function of the true count."""
    offers = [moves_on_offer(rules, hand, up=up) for hand in hands]
    moves = [move for move in offers[0] if all(move in offer for offer in offers)]
    points = []
    for values in solved:
        rows, chances = [], []
        for cards in (values_of(hand.cards) for hand in hands):
            if chance := deal_chance(values.shoe, cards):
                unseen = without(values.shoe, *cards)
                true_count = -(_TAGS @ unseen) * len(DECK) / sum(unseen)
                rows.append([true_count, *values.before_peek(cards, moves).values()])
                chances.append(chance)
        points.append(np.average(rows, axis=0, weights=chances))
    means = np.array(points)
    parabolas = np.polyfit(means[:, 0], means[:, 1:], 2)
    return lambda count: dict(zip(moves, [count**2, count, 1] @ parabolas, strict=True))
