"""`progress`: how the drills are going."""

import time

import click
import msgspec

from upcard_client.cli import options
from upcard_client.cli.base import command, excel_option, json_option, suggested
from upcard_client.output.errors import WrongUsage
from upcard_client.output.printing import print_json, say
from upcard_client.storage.rule_files import NamedRules
from upcard_client.study.plans.plan import Plan
from upcard_protocol.rules import MAX_CHIPS
from upcard_protocol.text import counted


@command("progress", "progress --bet 25", "progress --csv > days.csv")
@options.rules_option
@options.decks_option
@options.plan_option
@click.option(
    "--bet",
    type=click.IntRange(1, MAX_CHIPS),
    metavar="N",
    help="The bet at which to price mistakes; by default, the minimum.",
)
@click.option("--name", metavar="NAME", help="Whose play at tables to count.")
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print a row for each day and drill.")
@excel_option
def progress(
    *,
    rules: NamedRules,
    decks: int | None,
    plan: Plan | None,
    bet: int | None,
    name: str | None,
    as_json: bool,
    as_csv: bool,
    excel: bool,
) -> None:
    """Show what you know, and what to drill next."""
    from upcard_client.host.history.learner import attempts_with_table_play
    from upcard_client.output import progress as bars
    from upcard_client.output.csv_output import print_csv, spreadsheet_text
    from upcard_client.output.report import Report
    from upcard_client.study.trainer.flashcards import flashcards
    from upcard_client.study.trainer.practice import refuse_duel
    from upcard_client.study.trainer.progress import Day, progress_of
    from upcard_client.study.trainer.progress_report import progress_page

    if as_json and (as_csv or excel):
        raise WrongUsage("Choose one of --json and --csv.")
    refuse_duel(rules.rules)
    with bars.progress("Working out the chart"):
        cards = flashcards(rules.with_decks(decks), plan or Plan())
        log = attempts_with_table_play(name, plan)
        found = progress_of(log.attempts, cards, bet or rules.rules.min_bet, time.time())
    found = msgspec.structs.replace(found, next=suggested(found.next, *options.LEARNING_FLAGS))
    if as_json:
        print_json(found)
    elif as_csv or excel:
        days = (
            msgspec.structs.replace(day, drill=spreadsheet_text(day.drill)) for day in found.days
        )
        print_csv(Day.__struct_fields__, map(msgspec.structs.astuple, days), excel=excel)
    elif found.days:
        page = Report()
        page.show(*progress_page(page, found, cards))
    else:
        say(f"Nothing has been practised yet. Start with: {found.next}")
    if log.unreadable:
        lines = counted(log.unreadable, "line")
        say(f"Left out: {lines} of {log.path}, damaged or from a later Upcard.", err=True)
