"""What a table is given for one run of the server. None of it is stored."""

from collections.abc import Callable
from dataclasses import dataclass

from upcard_protocol.rules import Rules
from upcard_protocol.strategy import Strategy
from upcard_server.game.chance import Chance
from upcard_server.table.names import Names

PACES = {"instant": 0.0, "fast": 0.4, "normal": 1.0}

_SECONDS_AT_NORMAL_PACE = {
    "ask": 0.0,
    "card": 0.16,
    "stand": 0.35,
    "hand": 0.6,
    "dealer": 0.7,
    "robot": 0.6,
    "shuffle": 1.2,
    "result": 2.8,
    "podium": 6.0,
    "draw": 6.0,
    "bet": 0.4,
    "reveal": 2.5,
    "stage": 6.0,
}


@dataclass(frozen=True)
class Pacing:
    """How long the pauses are, and how many seats the first deal waits for."""

    pace: str = "normal"
    wait_for: int = 0

    @property
    def is_instant(self) -> bool:
        return self.pace == "instant"

    def pause_after(self, beat: str) -> float:
        """How many seconds people get to take this in."""
        return PACES[self.pace] * _SECONDS_AT_NORMAL_PACE[beat]


@dataclass(frozen=True)
class Environment:
    """Everything that a pit and its tables take from the server."""

    names: Names
    pacing: Pacing
    chance: Callable[[Rules], Chance]
    """Gives a table its source of shoes."""
    robots: Callable[[Rules], Strategy]
    """Gives the strategy of the tables' own bots. It must not keep the table waiting."""
    private: bool = False
    """Only the person who started the server can join it."""
    max_tables: int = 1
    is_free_name: Callable[[str], bool] = lambda _: True
    """Whether no table outside the pit has this name, so that a new copy may."""
