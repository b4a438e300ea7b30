"""How a trip of so many rounds ends. Its result is taken as Brownian motion that stops at ruin."""

import math
from dataclasses import dataclass

from upcard_client.lab.counting.analysis import Worth

COVERED = 0.95
"""The share of trips that end within the range."""


@dataclass(frozen=True)
class Trip:
    """Play that ends after these rounds, or sooner if the bankroll is lost."""

    worth: Worth
    bankroll: float
    rounds: float

    @property
    def risk(self) -> float:
        """The chance of losing the whole bankroll."""
        return self._at_most(-self.bankroll)

    @property
    def range(self) -> tuple[float, float]:
        """The results between which 95% of trips end.

        As many end below the range as above it. If too many are ruined for that, it starts at
        ruin, and the other 5% all end above it.
        """
        tail = (1 - COVERED) / 2
        below = tail if self.risk < tail else 0
        return self._quantile(below), self._quantile(below + COVERED)

    def _at_most(self, result: float) -> float:
        """The chance of ending with this result or a worse one, by the reflection principle."""
        mean, sd = self.worth.win * self.rounds, self.worth.sd * math.sqrt(self.rounds)
        if not sd:
            return float(mean <= result)
        # The trips that would have ended higher, had they not been ruined on the way.
        weight = -2 * mean * self.bankroll / sd**2
        cut_short = math.exp(weight + _log_normal_cdf((mean - result - 2 * self.bankroll) / sd))
        return min(math.exp(_log_normal_cdf((result - mean) / sd)) + cut_short, 1.0)

    def _quantile(self, share: float) -> float:
        """The least result that this share of trips do not exceed."""
        low = -self.bankroll
        if share <= self.risk:
            return low
        high = abs(self.worth.win) * self.rounds + 10 * self.worth.sd * math.sqrt(self.rounds)
        for _ in range(100):
            middle = (low + high) / 2
            low, high = (middle, high) if self._at_most(middle) < share else (low, middle)
        return high


def _log_normal_cdf(z: float) -> float:
    """In logarithms, since for a losing plan the chance underflows and its weight overflows."""
    if z > -30:
        return math.log(math.erfc(-z / math.sqrt(2)) / 2)
    return -(z**2) / 2 - math.log(-(z + 1 / z) * math.sqrt(math.tau))  # by Mills's ratio
