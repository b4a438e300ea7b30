"""The value of splitting a pair, resplits included.

Every split hand is played in the way that is best for the first. With the play fixed, a hand's
value depends on the other hands only through their second cards: pair cards, which were split
again, or not. "Not a pair card" is "any card" less "a pair card", and an unknown card changes no
odds, so the total is a signed sum of one hand's values with 0 to 4 more pair cards gone.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np

from upcard_client.study.coach.dealer import Floats, draw_chances
from upcard_client.study.coach.shoe import ACE, VALUES, Composition, card_of, without
from upcard_client.study.coach.solver import (
    BUSTED,
    COUNTS,
    NEXT,
    Solution,
    bust_chances,
    by_hard_total,
    number_of,
    stand_values,
)
from upcard_protocol.hands import Move, hand_of, moves_on_offer
from upcard_protocol.rules import Rules

_UNPAIRED, _PAIRED = 0, 1
"""Indices for whether a split hand's second card is another of the pair."""


def moves_after_split(rules: Rules, pair: int, second: int) -> tuple[Move, ...]:
    """What a split hand may do with its second card, if it is not split again."""
    hand = hand_of(map(card_of, (pair, second)), from_split=True)
    return moves_on_offer(rules, hand, hands_held=rules.split_hands) or ("stand",)


def max_hands(rules: Rules, pair: int) -> int:
    if pair == ACE and not rules.resplit_aces:
        return min(rules.split_hands, 2)
    return rules.split_hands


def split_value(rules: Rules, up: int, shoe: Composition, pair: int, hands: int) -> float:
    """The joint value of splitting into at most `hands`. `shoe` still holds both of the pair.

    It is the best of splitting again up to two hands, three, and so on.
    """
    shoe = without(shoe, pair)
    play = _SplitHand(rules, up, shoe, pair)
    limits = [_terms(limit) for limit in range(2, hands + 1)]
    weighted = [play.value(gone) for gone in range(1 + max(gone for gone, _ in limits[-1]))]
    return max(
        sum(times * float(weighted[gone][second]) for (gone, second), times in terms.items())
        for terms in limits
    )


class _SplitHand:
    """The best play of one split hand, kept as the number of ways to reach each later hand."""

    def __init__(self, rules: Rules, up: int, shoe: Composition, pair: int) -> None:
        self._rules, self._up, self._pair = rules, up, pair
        self._shoe = np.array(without(shoe, pair))
        # By hand and second card. A way that stands or draws on a doubled bet counts twice.
        arrivals, self._stands, self._draws = np.zeros((3, BUSTED + 1, 2))
        # Solving split aces is the largest job of all, and most tables give them no choices.
        solution = (
            None if pair == ACE and not rules.hit_split_aces else Solution(rules, up, shoe, (pair,))
        )
        for second in VALUES:
            hand, kind = number_of(pair, second), _PAIRED if second == pair else _UNPAIRED
            values = solution.values(pair, second) if solution else {"stand": 0.0}
            if max(moves_after_split(rules, pair, second), key=values.__getitem__) == "double":
                self._draws[hand, kind] += 2
                self._stands[NEXT[hand], kind] += 2
            else:
                arrivals[hand, kind] = 1
        if solution:
            hitting = solution.hands[(solution.hit > solution.stand)[solution.hands]]
            for run in by_hard_total(hitting):
                level = hitting[run]
                np.add.at(arrivals, NEXT[level], arrivals[level, None])
            self._draws[hitting] += arrivals[hitting]
            arrivals[hitting] = 0
        self._stands += arrivals

    def value(self, gone: int) -> Floats:
        """The value for each kind of second card, joint with `gone` pair cards coming first."""
        taken = gone * COUNTS[number_of(self._pair)]
        value = np.zeros(2)
        for ways, worth, sign in ((self._stands, stand_values, 1), (self._draws, bust_chances, -1)):
            hands = np.flatnonzero(ways[:BUSTED].any(axis=1))
            drawn = COUNTS[hands] - COUNTS[number_of(self._pair)] + taken
            possible = (drawn <= self._shoe).all(axis=1)
            hands, drawn = hands[possible], drawn[possible]
            each = worth(self._rules, self._up, hands, self._shoe - drawn)
            value += sign * (ways[hands].T * each * draw_chances(self._shoe, drawn)).sum(axis=1)
        return value


@cache
def _terms(limit: int) -> Counter[tuple[int, int]]:
    """How often each (pair cards gone, second card) counts when splitting up to `limit` hands."""
    terms: Counter[tuple[int, int]] = Counter()
    for gone, second, times in _deal_second_cards(limit - 2, waiting=2, gone=0, sign=1):
        terms[gone, second] += times
    return terms


def _deal_second_cards(
    resplits: int, waiting: int, gone: int, sign: int
) -> Iterator[tuple[int, int, int]]:
    if not waiting:
        return
    if not resplits:
        yield gone, _UNPAIRED, sign * waiting
        yield gone, _PAIRED, sign * waiting
        return
    # A pair card is split again.
    yield from _deal_second_cards(resplits - 1, waiting + 1, gone + 1, sign)
    # Any other card is played. The later hands count it as "any card" less "a pair card".
    yield gone, _UNPAIRED, sign
    yield from _deal_second_cards(resplits, waiting - 1, gone, sign)
    yield from _deal_second_cards(resplits, waiting - 1, gone + 1, -sign)
