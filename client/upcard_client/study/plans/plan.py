"""A plan: a chart, a count, and the bets and plays that follow the count."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Generic, Self, TypeVar

from upcard_client.study.coach.chart import Spot, rank_of
from upcard_client.study.plans.chart_file import ChartFile
from upcard_client.study.plans.counts import SYSTEMS, CountingSystem
from upcard_protocol.rules import Rules

T = TypeVar("T")

MAX_COUNT = 99
"""A plan names no count further from zero than this."""


@dataclass(frozen=True)
class Steps(Generic[T]):
    """Values by count. Each holds from its count upwards, and the lowest also holds below."""

    counts: tuple[int, ...]
    values: tuple[T, ...]

    @classmethod
    def of(cls, by_count: Mapping[int, T]) -> Self:
        counts = sorted(by_count)
        return cls(tuple(counts), tuple(by_count[count] for count in counts))

    @classmethod
    def where_changing(cls, by_count: Mapping[int, T]) -> Self:
        """Keep only the counts where the value changes, and the one before the first change."""
        runs = [next(run) for _, run in groupby(by_count.items(), itemgetter(1))]
        (_, lowest), *rest = runs
        return cls.of({rest[0][0] - 1 if rest else 0: lowest, **dict(rest)})

    def at(self, count: int) -> T:
        return self.values[max(bisect_right(self.counts, count) - 1, 0)]

    def items(self) -> list[tuple[int, T]]:
        """Each count and its value, lowest first."""
        return list(zip(self.counts, self.values, strict=True))


FLAT: Steps[float] = Steps((0,), (1,))


@dataclass(frozen=True)
class Plan:
    """A whole strategy. The default is basic strategy at the minimum bet."""

    chart: ChartFile = field(default_factory=ChartFile)
    count: CountingSystem = SYSTEMS["hi-lo"]
    insure: int | None = None
    """The count from which insurance is taken."""
    bets: Steps[float] = FLAT
    """In table minimums; 0 sits the round out."""
    plays: Mapping[Spot, Steps[str]] = field(default_factory=dict)
    """These replace the chart's cells."""
    notices: tuple[str, ...] = field(default=(), compare=False)
    """What its author should be told, such as that the chart lacks some rows."""

    def under(self, rules: Rules) -> "Plan":
        """The plan as it is played under these rules. Only a built-in one changes with them."""
        return self


def play_name(spot: Spot) -> str:
    """A play's key in a plan file: `16 v T`, `soft 19 v 6`, `T,T v 6`."""
    row, up = spot
    return f"{str(row).removeprefix('hard ')} v {rank_of(up)}"
