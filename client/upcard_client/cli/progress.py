"""`progress`: how the drills are going."""

import time

import click
import msgspec

from upcard_client.cli import options
from upcard_client.cli.base import command, format_options, suggested
from upcard_client.output import progress as bars
from upcard_client.output.csv_output import print_records
from upcard_client.output.printing import print_json, say
from upcard_client.output.report import Report
from upcard_client.storage.rule_files import NamedRules
from upcard_client.study.plans.plan import Plan
from upcard_protocol.rules import MAX_CHIPS
from upcard_protocol.text import counted


@command("progress", "progress --bet 25", "progress --csv > days.csv")
@options.house_options
@options.plan_option
@options.number(
    "--bet", 1, MAX_CHIPS, "The bet at which to price mistakes; by default, the minimum."
)
@click.option("--name", metavar="NAME", help="Whose play at tables to count.")
@format_options("Print a row for each day and drill.")
def progress(
    *,
    house: NamedRules,
    plan: Plan | None,
    bet: int | None,
    name: str | None,
    as_json: bool,
    as_csv: bool,
    excel: bool,
) -> None:
    """Show what you know, and what to drill next."""
    from upcard_client.host.history.learner import attempts_with_table_play
    from upcard_client.study.trainer.flashcards import flashcards
    from upcard_client.study.trainer.practice import refuse_duel
    from upcard_client.study.trainer.progress import Day, progress_of
    from upcard_client.study.trainer.progress_report import progress_page

    refuse_duel(house.rules)
    with bars.progress("Working out the chart"):
        cards = flashcards(house.rules, plan or Plan())
        log = attempts_with_table_play(name, plan)
        found = progress_of(log.attempts, cards, bet or house.rules.min_bet, time.time())
    found = msgspec.structs.replace(found, next=suggested(found.next, *options.LEARNING_FLAGS))
    if as_json:
        print_json(found)
    elif as_csv:
        print_records(map(msgspec.structs.asdict, found.days), Day.__struct_fields__, excel)
    elif found.days:
        page = Report()
        page.show(*progress_page(page, found, cards))
    else:
        say(f"Nothing has been practised yet. Start with: {found.next}")
    if log.unreadable:
        lines = counted(log.unreadable, "line")
        say(f"Left out: {lines} of {log.path}, damaged or from a later Upcard.", err=True)
