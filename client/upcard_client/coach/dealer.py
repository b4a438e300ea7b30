"""How the dealer's hand ends, worked out for many shoes at once.

The chance of drawing certain cards does not depend on their order. So each finished hand is listed
once, with its number of orderings, and its log chance is a sum of log falling factorials: one
matrix product gives that sum for every hand and every shoe.
"""

from collections import Counter
from functools import cache

import numpy as np
from numpy.typing import NDArray

from upcard_client.coach.shoe import ACE, VALUES, Composition, best_total, dealer_stands, full_shoe

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

ENDINGS = (17, 18, 19, 20, 21, "natural", "bust")
NATURAL, BUST = ENDINGS.index("natural"), ENDINGS.index("bust")

# Finite, because the matrix product multiplies it by zero. Its exponential is exactly 0.
_LOG_OF_ZERO = -1e4
_MOST_DRAWN = 21
# BLAS does a product of tiles this small on the calling thread. On a larger one it starts threads
# of its own, which wait for each other for a long time when the machine is busy.
_TILE = 48


def _log_falling_factorials() -> Floats:
    factors = np.arange(sum(full_shoe(8)) + 1)[:, None] - np.arange(_MOST_DRAWN)
    logs = np.where(factors > 0, np.log(np.maximum(factors, 1)), _LOG_OF_ZERO)
    return np.pad(logs.cumsum(axis=1), ((0, 0), (1, 0)))


_LOG_WAYS = _log_falling_factorials()
"""At `[n, k]`, the log of the number of ways to draw `k` of `n` cards in order."""
# Where a shoe has too few cards for a hand, some value has too few as well, and that gives the 0.
_LOG_ALL_WAYS = np.maximum(_LOG_WAYS, 0)


def draw_chances(shoe: Integers, drawn: Integers) -> Floats:
    """For each row of counts, the chance that the shoe deals those cards in one given order."""
    ways = _LOG_WAYS[shoe, drawn].sum(axis=1)
    chances: Floats = np.exp(ways - _LOG_ALL_WAYS[shoe.sum(), drawn.sum(axis=1)])
    return chances


class DealerOdds:
    """Every way in which the dealer can finish from one up card."""

    def __init__(self, up: int, hits_soft_17: bool) -> None:
        finished = _finished_hands(up, hits_soft_17)
        drawn = np.array([cards for cards, _ in finished])
        # A term is a value and a number of its cards, or else a number of cards in all.
        self._values, self._copies = np.nonzero(
            (drawn[:, :, None] == np.arange(1, _MOST_DRAWN)).any(axis=0)
        )
        self._copies += 1
        self._sizes = np.arange(1, drawn.sum(axis=1).max() + 1)
        terms = np.hstack(
            [drawn[:, self._values] == self._copies, drawn.sum(axis=1)[:, None] == self._sizes]
        )
        orderings = np.zeros((len(finished), len(ENDINGS)))
        orderings[range(len(finished)), [end for _, end in finished]] = list(finished.values())
        self._terms = np.ascontiguousarray(_tiles(terms.astype(float)).transpose(0, 2, 1))
        self._orderings = _tiles(orderings)

    def endings(self, shoes: Integers) -> Floats:
        """For each shoe (a row of counts by value), the chance of each of `ENDINGS`."""
        logs = np.hstack(
            [
                _LOG_WAYS[shoes[:, self._values], self._copies],
                -_LOG_ALL_WAYS[shoes.sum(axis=1)[:, None], self._sizes],
            ]
        )
        endings = np.empty((len(shoes), len(ENDINGS)))
        for start in range(0, len(shoes), _TILE):
            chances = logs[start : start + _TILE] @ self._terms
            np.exp(chances, out=chances)
            endings[start : start + _TILE] = (chances @ self._orderings).sum(axis=0)
        return endings


@cache
def dealer_showing(up: int, hits_soft_17: bool) -> DealerOdds:
    """The `DealerOdds` for an up card. There are only twenty, so all are kept."""
    return DealerOdds(up, hits_soft_17)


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
                if not dealer_stands(hard, has_ace, hits_soft_17):
                    drawing[drawn, hard] += orderings
                elif total == 21 and before == up:
                    finished[drawn, NATURAL] += orderings
                else:
                    finished[drawn, BUST if total > 21 else total - 17] += orderings
    return finished


def _tiles(rows: Floats) -> Floats:
    padded = np.pad(rows, ((0, -len(rows) % _TILE), (0, 0)))
    return padded.reshape(-1, _TILE, rows.shape[1])
