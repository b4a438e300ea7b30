"""`simulate`: strategies play the same shoes, with no sockets, and are ranked."""

import os
import random
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from upcard_client.bots.built_in import BUILT_IN
from upcard_client.bots.loading import StrategyError, find_strategies
from upcard_client.cli import options
from upcard_client.cli.base import Failure, WrongUsage, command, json_option, print_json, say
from upcard_client.cli.csv_output import print_csv, spreadsheet_text
from upcard_client.cli.options import NamedRules
from upcard_client.cli.page import Page
from upcard_client.cli.simulate_pool import Entrant, run_trial
from upcard_client.cli.simulate_report import COLUMNS, ranked, ranking_lines, result_rows
from upcard_client.cli.simulate_worker import Trial
from upcard_protocol.commands import MOST_ROUNDS
from upcard_protocol.text import counted

MOST_JOBS = 60 if sys.platform == "win32" else 256
"""Windows waits on only so many pipes at once."""
INTERRUPTED = 130


@command(
    "simulate --strategy basic --strategy counter",
    "simulate --strategy examples/cautious.py --rounds 100000 --seed 1",
    "simulate --strategy class/ --rules european --csv > ranking.csv",
)
@click.argument("more_strategies", nargs=-1, metavar="[STRATEGY]...")
@options.rules_option("casino")
@options.decks_option
@click.option(
    "--strategy",
    "strategies",
    multiple=True,
    metavar="NAME|FILE.py|DIR",
    help="basic (the default), counter, dealer, random, a file that defines move(view), or a "
    "folder of such files. Repeat it to compare. A file is code, and runs with your rights.",
)
@click.option(
    "--rounds",
    type=click.IntRange(1, MOST_ROUNDS),
    default=1_000_000,
    show_default=True,
    metavar="N",
    help="Rounds for each strategy.",
)
@click.option("--seed", type=int, metavar="N", help="Repeatable shoes; by default, any.")
@click.option(
    "--jobs",
    type=click.IntRange(1, MOST_JOBS),
    metavar="N",
    help="Processes at once; by default, one for each core.",
)
@click.option(
    "--timeout",
    type=click.IntRange(1, 86_400),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="How long a file may take to load, or over one round.",
)
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
def simulate(
    rules: NamedRules,
    decks: int | None,
    strategies: tuple[str, ...],
    more_strategies: tuple[str, ...],
    rounds: int,
    seed: int | None,
    jobs: int | None,
    timeout: int,
    as_json: bool,
    as_csv: bool,
) -> None:
    """Rank strategies over many rounds of the same shoes."""
    if as_json and as_csv:
        raise WrongUsage("Choose one of --json and --csv.")
    if rules.rules.game != "blackjack":
        raise WrongUsage("The duel cannot be simulated. Choose blackjack, such as --rules casino.")
    skipped: list[Path] = []
    try:
        found = find_strategies(strategies + more_strategies or ["basic"], skipped.append)
    except StrategyError as error:
        raise WrongUsage(str(error)) from None
    if skipped:
        say(f"Skipped, as not .py files: {', '.join(map(str, skipped))}", err=True)
    entrants = [Entrant(strategy) for strategy in found]
    seed = random.randrange(10**6) if seed is None else seed
    trial = Trial(rules.with_decks(decks), rounds, seed, timeout)

    finished = _run(entrants, trial, jobs or _cores())
    if as_json:
        _print_json(rules.name, trial, entrants, finished)
    elif as_csv:
        _print_csv(entrants)
    else:
        _print_ranking(rules.name, trial, entrants)

    faults = [entrant.fault for entrant in entrants if entrant.fault]
    say(*faults, err=True)
    if not finished:
        so_far = "These are the results so far." if ranked(entrants) else "There are no results."
        say(f"Interrupted. {so_far}", err=True)
        raise click.exceptions.Exit(INTERRUPTED)
    if faults:
        failed = counted(len(faults), "strategy", "strategies")
        raise Failure(f"{failed} failed. Mend the code, and try the same shoes with --seed {seed}.")


def _cores() -> int:
    if sys.platform == "linux":
        return min(len(os.sched_getaffinity(0)), MOST_JOBS)
    return min(os.cpu_count() or 1, MOST_JOBS)


def _run(entrants: Sequence[Entrant], trial: Trial, jobs: int) -> bool:
    """False if Ctrl-C cut it short."""
    try:
        with click.progressbar(
            length=trial.rounds * len(entrants),
            label="Playing",
            file=sys.stderr,
            hidden=not sys.stderr.isatty(),
        ) as bar:

            def tick() -> None:
                played = sum(trial.rounds if e.fault else e.totals.rounds for e in entrants)
                bar.update(played - bar.pos)

            # A chart is computed once, here, and the workers find it on disk.
            for entrant in entrants:
                if built_in := BUILT_IN.get(entrant.strategy):
                    built_in().prepare(trial.rules)
            run_trial(entrants, trial, jobs, tick)
    except KeyboardInterrupt:
        return False
    return True


def _print_json(name: str, trial: Trial, entrants: Sequence[Entrant], finished: bool) -> None:
    failures = [{"strategy": each.strategy, "error": each.fault} for each in entrants if each.fault]
    heading = {"rules": name, "seed": trial.seed, "interrupted": not finished}
    print_json(heading | {"results": result_rows(ranked(entrants)), "failures": failures})


def _print_csv(entrants: Sequence[Entrant]) -> None:
    rows = result_rows(ranked(entrants))
    rows += [{"strategy": each.strategy, "error": each.fault} for each in entrants if each.fault]
    header = (*COLUMNS, "error")
    table = [[row.get(column, "") for column in header] for row in rows]
    print_csv(
        header, ([spreadsheet_text(c) if isinstance(c, str) else c for c in r] for r in table)
    )


def _print_ranking(name: str, trial: Trial, entrants: Sequence[Entrant]) -> None:
    if ranking := ranked(entrants):
        page = Page()
        title = f"{name}: {', '.join(trial.rules.summary())}; seed {trial.seed}"
        page.show(*page.paragraph(title, "strong"), "", *ranking_lines(page, ranking))
