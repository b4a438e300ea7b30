"""The rounds that a strategy is to play."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from upcard_client.bots.bot import minimum_bet
from upcard_client.bots.built_in import basic
from upcard_client.lab.simulator.referee import Referee
from upcard_protocol.chips import Tenths
from upcard_protocol.rules import Rules
from upcard_server.game.chance import seeded_secrets
from upcard_server.game.solo import solo_rounds

BATCH_ROUNDS = 10_000
"""A batch has its own shoes and a fresh copy of the strategy, so any process may play it."""


@dataclass(frozen=True)
class Simulation:
    """So many rounds, from the shoes that a seed gives."""

    rules: Rules
    rounds: int
    seed: int
    flat: bool = False
    """Every bet is the minimum."""
    lenient: bool = False
    """A fault costs only that decision, as at a live table."""
    timeout: float = 10.0
    """The seconds that a strategy may take to load, or over one round."""
    max_prints: int = 10
    """How many of the lines that a strategy prints are shown."""

    @property
    def batches(self) -> int:
        return -(-self.rounds // BATCH_ROUNDS)

    def play(self, referee: Referee, batch: int) -> Iterator[tuple[int, Tenths]]:
        """Do any slow preparing, and give the batch's rounds: each one's first bet and net."""
        asks_for_bets = referee.bot.bet is not minimum_bet and not self.flat
        stand_in = basic()
        if asks_for_bets and referee.bot.workspace:  # a plan has the chart ready already
            stand_in.prepare(self.rules)
        secrets = seeded_secrets(f"{self.seed} batch {batch}")
        rounds = solo_rounds(self.rules, referee.decide, secrets, asks_for_bets, stand_in.decide)
        return itertools.islice(rounds, min(BATCH_ROUNDS, self.rounds - batch * BATCH_ROUNDS))
