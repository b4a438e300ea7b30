"""A run of `analyse` or `indices`: getting ready, its progress, Ctrl-C, and saving its plan."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from upcard_client.lab.extra import require_lab
from upcard_client.output.errors import Failure, StoppedEarly, WrongUsage
from upcard_client.output.printing import say
from upcard_client.output.progress import progress
from upcard_client.study.coach.chart_cache import chart_for
from upcard_client.study.plans.loading import save_plan
from upcard_client.study.plans.plan import Plan
from upcard_protocol.rules import Rules
from upcard_protocol.text import counted

T = TypeVar("T")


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
