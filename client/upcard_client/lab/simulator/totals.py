"""A strategy's results as sums, and the edge that follows from them."""

import math
from collections.abc import Mapping
from dataclasses import astuple, dataclass

from upcard_protocol.chips import TENTHS_PER_CHIP, Tenths

STANDARD_ERRORS_FOR_95 = 1.96


@dataclass(frozen=True)
class Totals:
    """Sums over rounds, in tenths of a chip. They are whole, so any order of adding agrees."""

    rounds: int = 0
    bets: Tenths = 0
    net: Tenths = 0
    bets_squared: int = 0
    net_squared: int = 0
    bets_by_net: int = 0
    sat_out: int = 0
    """How many of the rounds had no bet."""

    @classmethod
    def of(cls, results: Mapping[tuple[int, Tenths], int]) -> "Totals":
        """The totals of rounds that are counted by their first bet, in chips, and their net."""
        rows = [(times, bet * TENTHS_PER_CHIP, net) for (bet, net), times in results.items()]
        return cls(
            rounds=sum(times for times, _, _ in rows),
            bets=sum(times * bet for times, bet, _ in rows),
            net=sum(times * net for times, _, net in rows),
            bets_squared=sum(times * bet * bet for times, bet, _ in rows),
            net_squared=sum(times * net * net for times, _, net in rows),
            bets_by_net=sum(times * bet * net for times, bet, net in rows),
            sat_out=sum(times for times, bet, _ in rows if not bet),
        )

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    @property
    def edge(self) -> float:
        """Net winnings over first bets."""
        return self.net / self.bets

    @property
    def stderr(self) -> float:
        """The edge's standard error, as a ratio's: from the spread of net - edge × bet."""
        bets, net = self.bets, self.net
        spread = (
            self.net_squared * bets**2
            - 2 * self.bets_by_net * net * bets
            + self.bets_squared * net**2
        )
        return math.sqrt(spread * self.rounds / (bets**4 * max(self.rounds - 1, 1)))

    @property
    def interval(self) -> tuple[float, float]:
        margin = STANDARD_ERRORS_FOR_95 * self.stderr
        return self.edge - margin, self.edge + margin
