"""What `simulate` and `grade` share: options, playing the strategies, and the exit status."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from upcard_client.cli import lab_options, options
from upcard_client.cli.base import format_options, stacked
from upcard_client.lab.simulator.entrant import Entrant
from upcard_client.lab.simulator.pool import play_batches
from upcard_client.lab.simulator.simulation import Simulation
from upcard_client.lab.submissions.finding import Roster, find_class
from upcard_client.output.errors import Failure, StoppedEarly, WrongUsage
from upcard_client.output.printing import say
from upcard_client.output.progress import progress
from upcard_client.storage.rule_files import NamedRules
from upcard_protocol.text import counted

strategy_options = stacked(
    options.house_options,
    lab_options.strategy_options(
        "NAME|FILE|DIR",
        "basic, counter, hi-lo, dealer, random, a Python file that defines move(view), a "
        "chart, a plan, a folder of those, or a course site's export (a folder or a zip). Repeat "
        "it for more. A Python file is code, and runs with your rights.",
    ),
)
running_options = stacked(
    lab_options.jobs_option("Processes at once; by default, one for each core."),
    lab_options.isolation_options("a file"),
    format_options("Print CSV."),
)


@dataclass
class StrategyRun:
    """The options above and, after `play`, what came of them."""

    flagged: tuple[str, ...]
    bare: tuple[str, ...]
    house: NamedRules
    jobs: int
    timeout: int
    prints: int
    as_json: bool
    as_csv: bool
    excel: bool
    roster: Roster = field(default_factory=Roster)
    entrants: list[Entrant] = field(default_factory=list)
    interrupted: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return self.flagged + self.bare

    def play(self, simulation: Simulation) -> list[Entrant]:
        """Play everything that was named, or else basic strategy, to the end or until Ctrl-C."""
        if simulation.rules.game != "blackjack":
            advice = "Choose blackjack, such as --rules casino."
            raise WrongUsage(f"The duel cannot be simulated. {advice}")
        simulation = replace(simulation, timeout=self.timeout, max_prints=self.prints)
        try:
            with progress("Playing") as bar, find_class(self.names or ["basic"]) as self.roster:
                self.entrants = list(map(Entrant, self.roster.submissions))
                play_batches(self.entrants, simulation, self.jobs, bar)
        except KeyboardInterrupt:
            self.interrupted = True
        return self.entrants

    def failures(self) -> list[dict[str, object]]:
        return [each.names() | {"error": each.fault} for each in self.entrants if each.fault]

    def facts(self, results: Sequence[object]) -> dict[str, object]:
        """For `--json`."""
        return {
            "interrupted": self.interrupted,
            "results": results,
            "failures": self.failures(),
            "skipped": [name for names in self.roster.skipped.values() for name in names],
        }

    def end(self, has_results: bool, advice: str = "") -> None:
        """Name what was skipped, last so that it is seen, and exit with the right status."""
        say(*self.roster.skipped_lines(), err=True)
        if self.interrupted:
            raise StoppedEarly(has_results)
        if failed := len(self.failures()):
            raise Failure(f"{counted(failed, 'strategy', 'strategies')} failed. {advice}".rstrip())
