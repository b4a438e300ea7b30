"""`indices`: the index plays for a count and a set of rules."""

from pathlib import Path

import click

from upcard_client.cli import counting
from upcard_client.cli.base import command
from upcard_client.output.errors import WrongUsage
from upcard_client.output.printing import print_json
from upcard_client.output.progress import progress
from upcard_client.output.report import Report
from upcard_client.storage.rule_files import NamedRules
from upcard_client.study.plans.cells import PlanError
from upcard_client.study.plans.counts import SYSTEMS
from upcard_client.study.plans.plan_file import parse_system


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
@counting.result_options("The top bet, in table minimums, by which plays are valued.")
def indices(
    *,
    count: str,
    rules: NamedRules,
    decks: int | None,
    rounds: int,
    jobs: int,
    seed: int,
    top: int | None,
    spread: int | None,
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
    played, spread = rules.with_decks(decks), spread or counting.DEFAULT_SPREAD
    counting.prepare(played)

    from upcard_client.lab.counting.index_plays import IndexStudy
    from upcard_client.lab.counting.index_report import index_facts, index_lines
    from upcard_client.lab.kernel.batches import KernelRun

    study = IndexStudy(played, system)
    counting.last_result(study.play(KernelRun(rounds, seed, jobs)), rounds, int)
    with progress("Fitting"):
        found = study.indices(spread, top)
    finished = found.rounds == rounds

    title = f"Indices of {system.name} at {rules.name}: {', '.join(played.summary())}"
    if as_json:
        heading = {"rules": rules.name, "count": system.name, "seed": seed}
        print_json(heading | {"interrupted": not finished} | index_facts(found))
    else:
        page = Report()
        about = (
            f"{found.rounds:,} rounds, {counting.shuffle_in_words(played)}. Counts are "
            f"{'true' if system.balanced else 'running'} counts, rounded down. The gain is in "
            f"table minimums for 100 rounds, with a spread of {spread}."
        )
        page.show(*page.paragraph(title, "strong"), *page.paragraph(about), "")
        page.show(*index_lines(page, found))
    counting.finish(finished, save, found.plan(system), f"{title}.")
