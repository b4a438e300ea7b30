"""`indices`: the index plays for a count and a set of rules."""

import itertools
from pathlib import Path
from typing import TYPE_CHECKING

import click

from upcard_client.cli import counting
from upcard_client.cli.base import command
from upcard_client.output.errors import WrongUsage
from upcard_client.output.printing import print_json
from upcard_client.output.progress import progress
from upcard_client.output.report import Report
from upcard_client.storage.rule_files import NamedRules
from upcard_client.study.coach.chart import moves_of
from upcard_client.study.plans.cells import PlanError
from upcard_client.study.plans.counts import SYSTEMS, signed_count
from upcard_client.study.plans.plan import Steps, play_name
from upcard_client.study.plans.plan_file import parse_system

if TYPE_CHECKING:
    from upcard_client.lab.counting.index_plays import Indices

_FEW_ROUNDS = 20_000_000


@command("indices --top 18", "indices --rules mine.toml --count zen --top 25 --save plan.toml")
@click.option(
    "--count",
    metavar="NAME|TAGS",
    default="hi-lo",
    show_default=True,
    help=f"{', '.join(SYSTEMS)}, or ten tags, ace first.",
)
@counting.run_options
@click.option("--seed", type=int, default=1, metavar="N", help="Other shoes than the usual ones.")
@click.option("--top", type=click.IntRange(1), metavar="N", help="Only the N best plays.")
@counting.result_options("The top bet by which plays are valued")
def indices(
    *,
    count: str,
    house: NamedRules,
    rounds: int,
    jobs: int,
    seed: int,
    top: int | None,
    spread: str | None,
    save: Path | None,
    as_json: bool,
) -> None:
    """Work out a count's index plays, most valuable first.

    An index is the count from which another move is better. Ctrl-C gives the results so far.
    """
    try:
        system = parse_system(count)
    except PlanError as error:
        raise WrongUsage(f"--count: {error}") from None
    rules = house.rules
    top_bet = counting.top_bet(spread, rules)
    counting.prepare(rules)

    from upcard_client.lab.counting.index_plays import IndexStudy
    from upcard_client.lab.kernel.batches import KernelRun

    study = IndexStudy(rules, system)
    counting.last_result(study.play(KernelRun(rounds, seed, jobs)), rounds, int)
    with progress("Fitting"):
        found = study.indices(top_bet, top)
    finished = found.rounds == rounds

    title = f"Indices of {system.name} at {house.description}"
    if as_json:
        heading = {"rules": house.name, "count": system.name, "seed": seed}
        facts = {"interrupted": not finished, "rounds": found.rounds, "insure": found.insure}
        plays = {play_name(play.spot): dict(play.steps.items()) for play in found.plays}
        gains = {play_name(play.spot): play.gain for play in found.plays}
        gains = {"insure": found.insurance_gain} | gains
        print_json(heading | facts | {"plays": plays, "gains": gains})
    else:
        page = Report()
        about = (
            f"{found.rounds:,} rounds, {counting.shuffle_in_words(rules)}. Counts are "
            f"{'true' if system.balanced else 'running'} counts, rounded down. The gain is in "
            f"table minimums for 100 rounds, with a spread of {top_bet:g}."
        )
        page.show(*page.paragraph(title, "strong"), *page.paragraph(about), "")
        page.show(*_table(page, found))
    counting.finish(finished, save, found.plan(system), f"{title}.")


def _table(page: Report, found: "Indices") -> list[str]:
    plays = [(play_name(play.spot), play_in_words(play.steps), play.gain) for play in found.plays]
    if found.insure is not None:
        when = f"insure from {signed_count(found.insure)}"
        plays.insert(0, ("Insurance", when, found.insurance_gain))
    rough = "So few rounds give only rough indices. Give it more --rounds."
    caution = page.paragraph(rough, "bad") if found.rounds < _FEW_ROUNDS else []
    if not plays:
        return caution or page.paragraph("At no common count does it pay to leave basic strategy.")
    rows = [(name, words, f"{100 * gain:.4f}") for name, words, gain in plays]
    return [*page.table(("Hand", "Play", "Gain"), rows, left=(0, 1)), *caution]


def play_in_words(steps: Steps[str]) -> str:
    """`hit; surrender from 0 (if you cannot, stand from +4)`."""
    words = moves_of(steps.values[0])[0]
    for (_, before), (count, cell) in itertools.pairwise(steps.items()):
        moves, index = moves_of(cell), signed_count(count)
        if cell[0] == before[0]:
            words += f" (if you cannot, {moves[-1]} from {index})"
        else:
            words += f"; {moves[0]} from {index}"
    return words
