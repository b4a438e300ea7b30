"""`drill`: flash cards and counting practice."""

import random
import sys
from typing import TYPE_CHECKING

import click

from upcard_client.cli import options
from upcard_client.cli.base import command, suggested
from upcard_client.output.glyphs import terminal_has_unicode
from upcard_client.output.printing import print_json, say
from upcard_client.output.progress import progress
from upcard_client.output.report import Report
from upcard_client.storage.preferences import Preferences
from upcard_client.storage.rule_files import NamedRules
from upcard_client.study.trainer import KINDS
from upcard_client.terminal.player.options import PlayerOptions, has_full_screen

if TYPE_CHECKING:
    from upcard_client.study.plans.plan import Plan
    from upcard_client.study.trainer.practice import Practice

_HELP = "Practise strategy or counting, a key at a time.\n\n\b\nKIND is one of:\n" + "\n".join(
    f"  {kind:12}{purpose}" for kind, purpose in KINDS.items()
)


@command(
    "drill",
    "drill --only soft --rules european",
    "drill count",
    "drill indices --plan ours.toml",
    help=_HELP,
)
@click.argument("kind", type=click.Choice(list(KINDS), False), default="strategy", metavar="[KIND]")
@options.house_options
@options.plan_option
@click.option(
    "--only",
    type=click.Choice(["hard", "soft", "pairs", "surrender"], False),
    help="One part of the chart.",
)
@click.option("--questions", type=click.IntRange(1), metavar="N", help="Stop after N questions.")
@click.option("--seed", type=int, metavar="N", help="Repeatable questions.")
@click.option("--name", metavar="NAME", help="Whose mistakes at tables to drill.")
@click.option("--plain", is_flag=True, help="Line mode, which is automatic off a terminal.")
@click.option("--json", "as_json", is_flag=True, help="Print a line for each question answered.")
def drill(
    *,
    kind: str,
    house: NamedRules,
    plan: "Plan | None",
    only: str | None,
    questions: int | None,
    seed: int | None,
    name: str | None,
    plain: bool,
    as_json: bool,
) -> None:
    from upcard_client.host.history.learner import attempts_with_table_play
    from upcard_client.study.trainer.practice import Practice, open_drill

    with progress("Working out the chart"):
        chosen = open_drill(kind, house.rules, plan, only)
        log = attempts_with_table_play(name, plan)
    practice = Practice(chosen, log, random.Random(seed), questions)
    try:
        _show(practice, f"Drill: {kind}, {house.name}", plain, as_json)
    finally:
        summary = practice.summary(suggested("blackjack progress", *options.LEARNING_FLAGS))
        if sys.stdout.isatty() and not as_json:
            Report().show_paragraphs(*summary)
        else:
            say(*summary, err=as_json)


def _show(practice: "Practice", title: str, plain: bool, as_json: bool) -> None:

    preferences = Preferences.load()
    if has_full_screen(PlayerOptions(plain=plain, as_json=as_json)):
        from upcard_client.cli.event_loop import run
        from upcard_client.terminal.screen.drill_screen import DrillScreen

        run(DrillScreen(practice, preferences, title).run())
    else:
        from upcard_client.terminal.lines.drill import drill_in_lines

        drill_in_lines(
            practice,
            out=sys.stderr if as_json else sys.stdout,
            unicode=terminal_has_unicode() and not preferences.ascii,
            on_mark=lambda mark: print_json(mark.facts()) if as_json else None,
        )
