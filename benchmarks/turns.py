"""Lets servers take turns in short slices, so that a machine's moods fall on all of them alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.crowds import Crowd
from benchmarks.processes import Server


@dataclass
class Cost:
    """What a server spent and did during its own slices."""

    microseconds: float = 0
    decisions: int = 0
    frames: int = 0
    rounds: int = 0

    @property
    def per_decision(self) -> float:
        return self.microseconds / self.decisions


async def take_turns(
    entrants: Sequence[tuple[Server, Crowd]], slices: int, seconds: float = 0.5
) -> list[Cost]:
    """Give each entrant one slice to warm up in, and then this many that count."""
    for _, crowd in entrants:
        await crowd.play(seconds)
    costs = [Cost() for _ in entrants]
    for _ in range(slices):
        for (server, crowd), cost in zip(entrants, costs, strict=True):
            crowd.decisions = crowd.frames = crowd.rounds = 0
            before = server.cpu()
            await crowd.play(seconds)
            cost.microseconds += 1e6 * (server.cpu() - before)
            cost.decisions += crowd.decisions
            cost.frames += crowd.frames
            cost.rounds += crowd.rounds
    return costs
