"""The options and the ending that `simulate` and `grade` share."""

from dataclasses import dataclass

import click

from upcard_client.cli import options
from upcard_client.cli.base import excel_option, json_option, stacked
from upcard_client.lab.cores import MAX_JOBS
from upcard_client.lab.simulator.running import Played
from upcard_client.lab.simulator.simulation import Simulation
from upcard_client.output.errors import Failure, StoppedEarly, WrongUsage
from upcard_client.storage.rule_files import NamedRules
from upcard_protocol.text import counted


@dataclass(frozen=True)
class SimulationOptions:
    """Who is tried, under which rules, and how the results are printed."""

    strategies: tuple[str, ...]
    more_strategies: tuple[str, ...]
    rules: NamedRules
    decks: int | None
    jobs: int | None
    timeout: int
    prints: int
    as_json: bool
    as_csv: bool
    excel: bool

    def __post_init__(self) -> None:
        if self.as_json and (self.as_csv or self.excel):
            raise WrongUsage("Choose one of --json and --csv.")

    @property
    def names(self) -> tuple[str, ...]:
        """The strategies, with or without `--strategy` before them."""
        return self.strategies + self.more_strategies


strategy_options = stacked(
    click.argument(
        "more_strategies", nargs=-1, metavar="[STRATEGY]...", callback=options.expand_wildcards
    ),
    options.rules_option("casino"),
    options.decks_option,
    click.option(
        "--strategy",
        "strategies",
        multiple=True,
        callback=options.expand_wildcards,
        metavar="NAME|FILE|DIR",
        help="basic, counter, hi-lo, dealer, random, a Python file that defines move(view), a "
        "chart, a plan, a folder of those, or a course site's export (a folder or a zip). Repeat "
        "it for more. A Python file is code, and runs with your rights.",
    ),
)
running_options = stacked(
    click.option(
        "--jobs",
        type=click.IntRange(1, MAX_JOBS),
        metavar="N",
        help="Processes at once; by default, one for each core.",
    ),
    click.option(
        "--timeout",
        type=click.IntRange(1, 86_400),
        default=10,
        show_default=True,
        metavar="SECONDS",
        help="How long a file may take to load, or over one round.",
    ),
    click.option(
        "--prints",
        type=click.IntRange(0),
        default=Simulation.max_prints,
        show_default=True,
        metavar="N",
        help="How many lines to show of what each file prints.",
    ),
    json_option,
    click.option("--csv", "as_csv", is_flag=True, help="Print CSV."),
    excel_option,
)


def end(run: Played, has_results: bool, advice: str) -> None:
    """Exit with the status for Ctrl-C, or for strategies that failed."""
    if run.interrupted:
        raise StoppedEarly(has_results)
    if failed := sum(bool(entrant.fault) for entrant in run.entrants):
        raise Failure(f"{counted(failed, 'strategy', 'strategies')} failed. {advice}".rstrip())
