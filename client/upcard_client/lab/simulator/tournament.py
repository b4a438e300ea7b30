"""Finds all the strategies that were named and plays them, with a progress bar."""

from collections.abc import Sequence

from upcard_client.bots.loading import StrategyError
from upcard_client.lab.cores import cores
from upcard_client.lab.simulator.entrant import Entrant
from upcard_client.lab.simulator.pool import play_batches
from upcard_client.lab.simulator.simulation import Simulation
from upcard_client.lab.submissions.finding import submissions_in
from upcard_client.output.errors import WrongUsage
from upcard_client.output.printing import say
from upcard_client.output.progress import progress


def run_tournament(
    names: Sequence[str], simulation: Simulation, jobs: int | None
) -> tuple[list[Entrant], bool]:
    """All that these names stand for, as they fared; and False if Ctrl-C cut it short."""
    if simulation.rules.game != "blackjack":
        raise WrongUsage("The duel cannot be simulated. Choose blackjack, such as --rules casino.")
    entrants: list[Entrant] = []
    skipped: list[str] = []
    try:
        with progress("Playing") as bar, submissions_in(names, skipped.append) as submissions:
            if skipped:
                say(f"Skipped, as not strategies: {', '.join(skipped)}", err=True)
            entrants += map(Entrant, submissions)
            bar.total = simulation.rounds * len(entrants)

            def tick() -> None:
                bar.done = sum(simulation.rounds if e.fault else e.totals.rounds for e in entrants)

            play_batches(entrants, simulation, jobs or cores(), tick)
    except StrategyError as error:
        raise WrongUsage(str(error)) from None
    except KeyboardInterrupt:
        return entrants, False
    return entrants, True
