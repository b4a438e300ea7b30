"""`grade`: why a strategy loses."""

from pathlib import Path
from typing import Any

import click

from upcard_client.cli.base import command
from upcard_client.cli.simulating import StrategyRun, running_options, strategy_options
from upcard_client.lab.grading.exam import Exam
from upcard_client.output.errors import WrongUsage
from upcard_client.output.printing import print_json, say
from upcard_client.output.report import Report
from upcard_protocol.text import counted

_MAX_CARDS_SHOWN = 3


@command("grade examples/cautious.py", "grade submissions.zip --reports reports")
@strategy_options
@click.option(
    "--reports",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write a report for each student here, to hand back.",
)
@running_options
def grade(reports: Path | None, **given: Any) -> None:
    """Say why strategies lose: each mistake, and its cost.

    Each plays every way in which a fresh shoe can start, and its moves are held to basic strategy.
    For what its bets and its counting are worth, use simulate.
    """
    from upcard_client.lab.grading.gradebook import Gradebook

    run = StrategyRun(**given)
    if not run.names:
        raise WrongUsage("Name a strategy, a folder or a zip, such as: blackjack grade bot.py")
    entrants = run.play(Exam(run.house.rules))
    book, page = Gradebook(entrants, run.house), Report()
    shown_in_full = False
    if run.as_json:
        print_json({"rules": run.house.name} | run.facts(book.results()))
    elif run.as_csv:
        book.print_csv(run.excel)
    elif len(entrants) <= _MAX_CARDS_SHOWN:
        shown_in_full = True
        for entrant in book.grades:
            page.show(*book.card_lines(page, entrant), "")
    elif book.grades:
        page.show(*book.summary_lines(page), "")
        if not reports:
            say("For each one's mistakes and chart, add --reports DIR.", err=True)
    others = [entrant for entrant in entrants if not (shown_in_full and entrant in book.grades)]
    say(*(line for entrant in others for line in entrant.troubles()), err=True)
    if reports:
        say(f"Wrote {counted(book.write_reports(reports), 'report')} to {reports}.", err=True)
    run.end(bool(book.grades))
