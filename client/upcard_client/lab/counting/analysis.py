"""What a plan is worth: playing it in the kernel, and the figures for a counter."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from upcard_client.lab.kernel import compiled
from upcard_client.lab.kernel.batches import KernelRun, batches
from upcard_client.lab.kernel.compiled import Array
from upcard_client.lab.kernel.records import COUNTS, TALLY_SHAPE
from upcard_client.lab.kernel.tables import game_for
from upcard_client.study.plans.plan import Plan
from upcard_client.study.plans.player import PlanPlayer
from upcard_protocol.chips import TENTHS_PER_CHIP
from upcard_protocol.rules import MAX_CHIPS, Rules
from upcard_protocol.strategy import View


@dataclass(frozen=True)
class RoundTotals:
    """The results of some rounds at a bet of one chip. Any ramp can be priced from them."""

    rounds: int = 0
    net: float = 0
    squares: float = 0

    def __add__(self, other: "RoundTotals") -> "RoundTotals":
        return RoundTotals(
            self.rounds + other.rounds, self.net + other.net, self.squares + other.squares
        )

    @property
    def edge(self) -> float:
        return self.net / self.rounds


ByCount = dict[int, RoundTotals]
"""By the count at the bet, lowest first. A count that never came up is left out."""


def by_count(sums: Array) -> ByCount:
    """The kernel's sums, in chips."""
    return {
        count: RoundTotals(rounds, net / TENTHS_PER_CHIP, squares / TENTHS_PER_CHIP**2)
        for count, (rounds, net, squares) in zip(COUNTS, sums.tolist(), strict=True)
        if rounds
    }


def rounds_in(counts: ByCount) -> int:
    return sum(tally.rounds for tally in counts.values())


def play_plan(rules: Rules, plan: Plan, run: KernelRun, others: int = 0) -> Iterator[ByCount]:
    """The results so far, after each batch of rounds."""
    total = np.zeros(TALLY_SHAPE, np.int64)
    for sums in batches(game_for(rules, plan, others), run, compiled.play, np.zeros_like(total)):
        total += sums
        yield by_count(total)


def bets_in_chips(rules: Rules, plan: Plan, counts: Iterable[int]) -> dict[int, int]:
    """The bet at each count, with chips to spare. A game with no betting is for one chip."""
    player, view = PlanPlayer(plan), View(rules, MAX_CHIPS**2)
    return {count: player.bet(view, count) if rules.betting else 1 for count in counts}


@dataclass(frozen=True)
class Worth:
    """What a plan wins and risks, in chips for each round dealt, played or sat out."""

    rounds: int
    win: float
    sd: float
    mean_bet: float

    @classmethod
    def of(cls, counts: ByCount, bets: dict[int, int]) -> "Worth":
        rounds = rounds_in(counts)
        win = sum(bets[count] * tally.net for count, tally in counts.items()) / rounds
        square = sum(bets[count] ** 2 * tally.squares for count, tally in counts.items()) / rounds
        mean_bet = sum(bets[count] * tally.rounds for count, tally in counts.items()) / rounds
        return cls(rounds, win, math.sqrt(max(square - win**2, 0)), mean_bet)

    @property
    def win_stderr(self) -> float:
        return self.sd / math.sqrt(self.rounds)

    @property
    def edge(self) -> float:
        """The win for each chip of the first bet."""
        return self.win / self.mean_bet if self.mean_bet else 0.0

    @property
    def n0(self) -> float | None:
        """The rounds after which the expected result equals one standard deviation."""
        return (self.sd / self.win) ** 2 if self.win else None

    @property
    def score(self) -> float | None:
        """What 100 rounds win, with the bets scaled to a bankroll of 10,000 by Kelly's rule."""
        return 10**6 / self.n0 if self.n0 else None

    def risk_of_ruin(self, bankroll: float) -> float:
        """The chance of ever losing it all, if the bets are never resized."""
        if not self.sd:
            return float(self.win < 0)
        return math.exp(-2 * self.win * bankroll / self.sd**2) if self.win > 0 else 1.0

    def bankroll_for(self, risk: float) -> float | None:
        """The bankroll that has this risk of ruin. A plan that does not win has none."""
        return -math.log(risk) * self.sd**2 / (2 * self.win) if self.win > 0 else None
