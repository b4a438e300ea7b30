"""A table that was played on its own, and is now a copy, joins its party at a quiet moment."""

from collections.abc import Iterator

from upcard_server.pit.pit import Pit


class Merges:
    """Until neither has a round or a contest on, each pit keeps its own chips."""

    def __init__(self) -> None:
        self._into: dict[Pit, Pit] = {}

    def plan(self, other: Pit, into: Pit) -> None:
        self._into[other] = into
        other.awaits_merge = into.awaits_merge = True

    def cancel(self, name: str) -> None:
        """Merge nothing with the pit of this name."""
        for other, into in list(self._into.items()):
            if name in (other.name, into.name):
                self._forget(other)

    def carry_out(self, wall_time: float) -> Iterator[tuple[Pit, Pit]]:
        """Make those that can be made now. Gives each pit that has gone, and where it went."""
        for other in list(self._into):
            pit = self._into[other]
            if other.is_at_rest and pit.is_at_rest and pit not in self._into:
                self._into |= {each: pit for each, into in self._into.items() if into is other}
                self._forget(other)
                for each in (pit, other):
                    each.begin_evening_if_due(wall_time)
                pit.absorb(other)
                yield other, pit

    def _forget(self, other: Pit) -> None:
        for pit in (other, self._into.pop(other)):
            pit.awaits_merge = pit in self._into or pit in self._into.values()
