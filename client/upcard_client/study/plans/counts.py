"""Counting systems."""

import math
from dataclasses import dataclass
from functools import cached_property
from operator import mul

from upcard_client.study.coach.shoe import by_value, full_shoe
from upcard_protocol.cards import DECK
from upcard_protocol.strategy import View

POINTS_PER_TAG = 100
"""Counts are kept in whole hundredths, so that rounding one down is exact."""


@dataclass(frozen=True)
class CountingSystem:
    """A tag for each card, which is added to the running count when the card is seen."""

    name: str
    tags: tuple[float, ...]
    """For an ace, 2 to 9, and a ten-value card."""

    @cached_property
    def points(self) -> tuple[int, ...]:
        """The tags in hundredths."""
        return tuple(round(tag * POINTS_PER_TAG) for tag in self.tags)

    @cached_property
    def balanced(self) -> bool:
        """Whether a whole deck counts zero."""
        return sum(map(mul, self.points, full_shoe(1))) == 0

    def start(self, decks: int) -> int:
        """The running count after a shuffle."""
        return 4 - 4 * decks if self.name == "ko" else 0

    def running(self, view: View) -> float:
        return self._running_points(view) / POINTS_PER_TAG

    def count(self, view: View) -> int:
        """The count that a plan goes by, rounded down: true if balanced, and otherwise running."""
        points = self._running_points(view)
        if self.balanced:
            return points * len(DECK) // (max(view.unseen, 1) * POINTS_PER_TAG)
        return math.floor(points / POINTS_PER_TAG)

    def _running_points(self, view: View) -> int:
        seen: int = sum(map(mul, self.points, by_value(view.seen)))
        return self.start(view.rules.decks) * POINTS_PER_TAG + seen


SYSTEMS = {
    system.name: system
    for system in (
        CountingSystem("hi-lo", (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1)),
        CountingSystem("ko", (-1, 1, 1, 1, 1, 1, 1, 0, 0, -1)),
        CountingSystem("hi-opt-1", (0, 0, 1, 1, 1, 1, 0, 0, 0, -1)),
        CountingSystem("hi-opt-2", (0, 1, 1, 2, 2, 1, 1, 0, 0, -2)),
        CountingSystem("omega-2", (0, 1, 1, 2, 2, 2, 1, 0, -1, -2)),
        CountingSystem("zen", (-1, 1, 1, 2, 2, 2, 1, 0, 0, -2)),
        CountingSystem("halves", (-1, 0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1)),
    )
}


def system_with(tags: tuple[float, ...]) -> CountingSystem:
    """The system that has these tags, under its name if it is a known one."""
    known = (system for system in SYSTEMS.values() if system.tags == tags)
    return next(known, CountingSystem("custom", tags))


def signed_count(count: float) -> str:
    """As counters write one: `+2`, `0`, `-1`."""
    return f"{count:+g}" if count else "0"
