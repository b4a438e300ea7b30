"""Finds all the strategies that were named and plays them, with a progress bar."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from upcard_client.bots.loading import StrategyError
from upcard_client.lab.cores import cores
from upcard_client.lab.simulator.entrant import Entrant
from upcard_client.lab.simulator.pool import play_batches
from upcard_client.lab.simulator.simulation import Simulation
from upcard_client.lab.submissions.finding import find_class
from upcard_client.output.errors import WrongUsage
from upcard_client.output.printing import say
from upcard_client.output.progress import progress


@dataclass
class Played:
    """What came of playing some strategies."""

    entrants: list[Entrant] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """The files and folders that did not enter."""
    interrupted: bool = False

    def failures(self) -> list[dict[str, object]]:
        """A JSON object for each entrant that has no result."""
        return [each.names() | {"error": each.fault} for each in self.entrants if each.fault]

    def as_json(self, results: Sequence[object]) -> dict[str, object]:
        """The fields that `simulate` and `grade` both print."""
        found = {"results": results, "failures": self.failures()}
        return {"interrupted": self.interrupted, **found, "skipped": self.skipped}


def play_all(names: Sequence[str], simulation: Simulation, jobs: int | None) -> Played:
    """Play everything that these names stand for, to the end or until Ctrl-C."""
    if simulation.rules.game != "blackjack":
        raise WrongUsage("The duel cannot be simulated. Choose blackjack, such as --rules casino.")
    run = Played()
    try:
        with progress("Playing") as bar, find_class(names) as roster:
            say(*roster.skipped_lines(), err=True)
            run.skipped += (name for names in roster.skipped.values() for name in names)
            run.entrants = entrants = list(map(Entrant, roster.submissions))
            bar.total = simulation.rounds * len(entrants)

            def tick() -> None:
                bar.done = sum(simulation.rounds if e.fault else e.totals.rounds for e in entrants)

            play_batches(entrants, simulation, jobs or cores(), tick)
    except StrategyError as error:
        raise WrongUsage(str(error)) from None
    except KeyboardInterrupt:
        run.interrupted = True
    return run
