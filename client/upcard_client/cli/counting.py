"""What `analyse` and `indices` share: options, getting ready, Ctrl-C, and saving a plan."""

import contextlib
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import click

from upcard_client.cli import lab_options, options
from upcard_client.cli.base import Decorator, json_option, stacked
from upcard_client.lab.extra import require_lab
from upcard_client.output.errors import Failure, StoppedEarly, WrongUsage
from upcard_client.output.printing import say
from upcard_client.output.progress import progress
from upcard_client.storage.folders import typed_path
from upcard_client.storage.text_files import plain_punctuation
from upcard_client.study.coach.chart_cache import chart_for
from upcard_client.study.plans.cells import PlanError
from upcard_client.study.plans.loading import load_plan, save_plan
from upcard_client.study.plans.plan import Plan
from upcard_client.study.plans.plan_file import MAX_UNITS
from upcard_protocol.rules import Rules
from upcard_protocol.text import counted

_DEFAULT_SPREAD = "12"

T = TypeVar("T")


def top_bet(spread: str | None, rules: Rules) -> float:
    """A spread's top bet in table minimums, from `12`, `1-12` or, in chips, `15-180`."""
    spread = spread or _DEFAULT_SPREAD
    text = re.sub(r"[$€£]|,(?=\d{3}(?!\d))", "", plain_punctuation(spread)).strip()
    found = re.fullmatch(r"(?:(\d{1,9}) ?(?:-|:|to) ?)?(\d{1,12})", text)
    low, high = (int(found[1] or 1), int(found[2])) if found else (1, 0)
    if low not in (1, rules.min_bet):
        raise WrongUsage(
            f"--spread in chips starts at the table's minimum, which is {rules.min_bet:,}. "
            f"To start at {low:,}, put min_bet = {low} in a file for --rules."
        )
    if not low <= high <= low * MAX_UNITS:
        raise WrongUsage(
            f"--spread cannot be {spread[:40]!r}. Write the top bet in table minimums, from 1 to "
            f"{MAX_UNITS}, like 12, or both bets in chips, like "
            f"{rules.min_bet}-{12 * rules.min_bet}."
        )
    # A plan's bets have at most two decimals.
    return 100 * high // low / 100 if high % low else high // low


def _plan_to_write(name: str) -> Path:
    path = typed_path(name)
    if path.suffix.lower() != ".toml":
        raise WrongUsage(f"--save: a plan's name ends in .toml. Try {path.stem or 'plan'}.toml.")
    if not path.parent.is_dir():
        raise WrongUsage(f"--save: there is no folder {path.parent}. Make it, or choose another.")
    if path.exists() and path.stat().st_size:
        try:
            load_plan(path)
        except PlanError:
            raise WrongUsage(f"--save: {name} exists, and is no plan. Choose another.") from None
    return path


run_options = stacked(
    options.house_options,
    lab_options.rounds_option("100M", "Rounds to deal."),
    lab_options.jobs_option("Cores to use; by default, all."),
)


def result_options(spread_help: str) -> Decorator:
    return stacked(
        click.option(
            "--spread",
            metavar="N",
            help=f"{spread_help}: 12 in table minimums, or 15-180 in chips. "
            f"[default: {_DEFAULT_SPREAD}]",
        ),
        click.option(
            "--save", type=_plan_to_write, metavar="FILE", help="Write the plan to this .toml file."
        ),
        json_option,
    )


def prepare(rules: Rules) -> None:
    """Get the lab's libraries and the rules' chart, either of which can take a while."""
    if rules.game != "blackjack":
        raise WrongUsage("The duel has no deck to count. Choose blackjack rules, such as casino.")
    require_lab()
    with progress("Working out the chart"):
        chart_for(rules)


def last_result(results: Iterator[T], rounds: int, done: Callable[[T], int]) -> T:
    """Run with a progress bar, to the end or to Ctrl-C. `done` counts a result's rounds."""
    last = None
    with contextlib.suppress(KeyboardInterrupt), progress("Compiling", rounds) as bar:
        for last in results:
            bar.label, bar.done = "Dealing", done(last)
    if last is None:
        raise StoppedEarly(has_results=False)
    return last


def shuffle_in_words(rules: Rules) -> str:
    """When the shoe is shuffled, which matters more to a counter than most rules."""
    depth = f"{rules.penetration:.0%} of the shoe dealt"
    if rules.shuffle_every:
        return f"at most {counted(rules.shuffle_every, 'round')} and {depth}"
    return depth


def finish(finished: bool, save: Path | None, plan: Plan, comment: str) -> None:
    """After the results: write the plan if it was asked for, unless Ctrl-C cut the run short."""
    if not finished:
        raise StoppedEarly(has_results=True, more=f"{save} was not written." if save else "")
    if save:
        try:
            backup = save_plan(plan, save, comment)
        except OSError as error:
            raise Failure(f"Cannot write {save}: {error.strerror}.") from None
        kept = f" The one that was there is now {backup}." if backup else ""
        say(f"Saved the plan as {save}.{kept}", err=True)
