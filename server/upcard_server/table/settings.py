"""How a table is set up."""

from dataclasses import dataclass

from upcard_protocol.rules import Rules
from upcard_protocol.wire import Value

PACES = {"instant": 0.0, "fast": 0.4, "normal": 1.0}

_SECONDS_AT_NORMAL_PACE = {
    "ask": 0.0,
    "card": 0.18,
    "hand": 0.45,
    "dealer": 0.8,
    "robot": 0.6,
    "shuffle": 1.2,
    "result": 2.8,
    "podium": 6.0,
}


class Setup(Value, frozen=True):
    """The choices that outlast a restart, and that the host may change during play."""

    rules: Rules
    robots: int = 0
    match_rounds: int = 0


@dataclass(frozen=True)
class Pacing:
    """The choices that last for one run of the server."""

    pace: str = "normal"
    wait_for: int = 0

    @property
    def is_instant(self) -> bool:
        """Whether there are no pauses at all."""
        return self.pace == "instant"

    def pause_after(self, beat: str) -> float:
        """How many seconds people get to take this in."""
        return PACES[self.pace] * _SECONDS_AT_NORMAL_PACE[beat]
