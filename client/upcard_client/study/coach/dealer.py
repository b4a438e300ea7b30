"""How the dealer's hand ends, worked out for many shoes at once.

The chance of drawing certain cards does not depend on their order. So each finished hand is listed
once, with its number of orderings, and its chance is a product of falling factorials. Bust hands
are not listed: theirs is the chance that is left.
"""

from collections import Counter
from functools import cache

import numpy as np
from numpy.typing import NDArray

from upcard_client.study.coach.shoe import ACE, VALUES, Composition, best_total, full_shoe
from upcard_protocol.hands import dealer_hits

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

ENDINGS = (17, 18, 19, 20, 21, "natural", "bust")
NATURAL, BUST = ENDINGS.index("natural"), ENDINGS.index("bust")

_MAX_DRAWN = 21
_LOW_AND_HIGH = (slice(3), slice(3, None))
"""Aces to threes, and the rest. Dividing the values here gives about the fewest distinct parts."""
# The most hands times shoes in one matrix product. For a larger one BLAS starts threads of its
# own, which wait for each other for a long time when the machine is busy.
_CHANCES_AT_ONCE = 43_000


def _falling_factorials() -> Floats:
    factors = np.arange(sum(full_shoe(8)) + 1.0) - np.arange(_MAX_DRAWN)[:, None]
    return np.pad(factors.clip(0).cumprod(axis=0), ((1, 0), (0, 0)), constant_values=1)


_WAYS = _falling_factorials()
"""At `[k, n]`, the number of ways to draw `k` of `n` cards in order."""
# The maximum avoids dividing by 0. A hand that the shoe cannot deal has 0 ways in any case.
_CHANCE_OF_A_WAY = 1 / np.maximum(_WAYS, 1)


def draw_chances(shoe: Integers, drawn: Integers) -> Floats:
    """For each row of counts, the chance that the shoe deals those cards in one given order."""
    ways = _WAYS[drawn, shoe].prod(axis=1)
    chances: Floats = ways * _CHANCE_OF_A_WAY[drawn.sum(axis=1), shoe.sum()]
    return chances


class _Part:
    """The low or the high cards of each dealer's hand. Hands with the same ones share the work."""

    def __init__(self, drawn: Integers, values: slice) -> None:
        distinct, which = np.unique(drawn[:, values], axis=0, return_inverse=True)
        self._copies = distinct.T
        self._values = np.arange(len(VALUES))[values, None]
        self.of_hand = which.ravel()
        """Each hand's row in `ways`."""

    def ways(self, shoes: Integers) -> Floats:
        """By set of cards and by shoe, the number of ways to draw them."""
        ways: Floats = _WAYS.take(shoes.T, axis=1)[self._copies, self._values].prod(axis=0)
        return ways


class DealerOdds:
    """How the dealer finishes from one up card, in shoes that are too deep to run out."""

    def __init__(self, up: int, hits_soft_17: bool) -> None:
        finished = _finished_hands(up, hits_soft_17)
        drawn = np.array([cards for cards, _ in finished])
        self._low, self._high = (_Part(drawn, values) for values in _LOW_AND_HIGH)
        self._sizes = drawn.sum(axis=1)
        self._orderings = np.zeros((len(drawn), BUST))
        self._orderings[range(len(drawn)), [end for _, end in finished]] = list(finished.values())

    def endings(self, shoes: Integers) -> Floats:
        """For each shoe (a row of counts by value), the chance of each of `ENDINGS`."""
        low, high = self._low.ways(shoes), self._high.ways(shoes)
        by_size = _CHANCE_OF_A_WAY.take(shoes.sum(axis=1), axis=1)
        step = _CHANCES_AT_ONCE // len(self._sizes)
        endings = np.empty((len(shoes), len(ENDINGS)))
        for start in range(0, len(shoes), step):
            some = slice(start, start + step)
            # By hand and shoe, the chance of one ordering of the hand.
            chances = by_size[:, some].take(self._sizes, axis=0)
            chances *= low[:, some].take(self._low.of_hand, axis=0)
            chances *= high[:, some].take(self._high.of_hand, axis=0)
            endings[some, :BUST] = chances.T @ self._orderings
        endings[:, BUST] = 1 - endings[:, :BUST].sum(axis=1)
        return endings


dealer_showing = cache(DealerOdds)
"""There are only twenty, so all are kept."""


def _finished_hands(up: int, hits_soft_17: bool) -> Counter[tuple[Composition, int]]:
    """The number of orderings of each set of drawn cards, with the index of its ending."""
    finished: Counter[tuple[Composition, int]] = Counter()
    drawing: Counter[tuple[Composition, int]] = Counter({((0,) * len(VALUES), up): 1})
    while drawing:
        hands, drawing = drawing, Counter()
        for (cards, before), orderings in hands.items():
            for value in VALUES:
                drawn = (*cards[: value - 1], cards[value - 1] + 1, *cards[value:])
                hard, has_ace = before + value, up == ACE or drawn[0] > 0
                total = best_total(hard, has_ace)
                if dealer_hits(total, total != hard, hits_soft_17):
                    drawing[drawn, hard] += orderings
                elif total == 21 and before == up:
                    finished[drawn, NATURAL] += orderings
                elif total <= 21:
                    finished[drawn, total - 17] += orderings
    return finished
