"""`chart`: the basic strategy for a rule set, or a chart file as it was understood."""

from collections.abc import Iterable
from typing import Any

import click
import msgspec

from upcard_client.cli import options
from upcard_client.cli.base import command, excel_option, json_option
from upcard_client.output.csv_output import print_csv
from upcard_client.output.errors import WrongUsage
from upcard_client.output.printing import print_json
from upcard_client.output.progress import progress
from upcard_client.output.report import Report
from upcard_client.storage.rule_files import NamedRules
from upcard_client.study.coach.chart import ROWS, UP_CARDS, Cells, Chart, Row, Spot, rank_of
from upcard_client.study.coach.chart_cache import chart_for
from upcard_client.study.coach.shoe import OddsError
from upcard_client.study.plans.chart_file import HEADER, chart_rows
from upcard_client.study.plans.drawing import brief, chart_lines, long_hands
from upcard_client.study.plans.loading import plan_named
from upcard_client.study.plans.plan import Plan, play_name
from upcard_protocol.text import counted


@command("chart", "chart --rules european --decks 2", "chart --csv > mine.csv")
@options.rules_option
@options.decks_option
@click.option("--strategy", metavar="FILE", help="Show this chart file, as it was understood.")
@click.option("--csv", "as_csv", is_flag=True, help="Print a chart file, to edit and play.")
@excel_option
@json_option
def chart(
    *,
    rules: NamedRules,
    decks: int | None,
    strategy: str | None,
    as_csv: bool,
    excel: bool,
    as_json: bool,
) -> None:
    """Draw the basic strategy, and the house edge.

    Find your hand on the left, and the dealer's card along the top. A rule set's first chart takes
    a few seconds to compute.
    """
    if as_json and (as_csv or excel):
        raise WrongUsage("Choose one of --json and --csv.")
    played = rules.with_decks(decks)
    plan = Plan() if strategy is None else plan_named(strategy)
    try:
        with progress("Working out the chart"):
            basic, plan = chart_for(played), plan.under(played)
    except OddsError as error:
        raise WrongUsage(str(error)) from None
    cells, departures = plan.chart.completed(played), plan.chart.departures(played)
    if as_csv or excel:
        print_csv(HEADER, chart_rows(cells), excel)
    elif as_json:
        facts = msgspec.to_builtins(basic) if strategy is None else _file_facts(cells, departures)
        print_json(facts | _grid_facts(cells))
    else:
        page = Report()
        setting = f"{rules.name}: {', '.join(played.summary())}"
        if strategy is None:
            title, note = f"Basic strategy for {setting}", _edge(basic)
        else:
            title, note = f"{strategy}, under {setting}", _departures(plan, departures)
            if basic.by_cards and not long_hands(cells):
                note += " It lacks the rows for long hands, which these rules play differently."
        page.show(
            *page.paragraph(title, "strong"),
            *page.paragraph(note),
            "",
            *chart_lines(page, cells, departures),
            *_early_surrender(page, basic),
        )


def _edge(basic: Chart) -> str:
    whose = "Player's" if basic.edge > 0 else "House"
    return f"{whose} edge {abs(basic.edge):.3%}, with the best play from a full shoe"


def _departures(plan: Plan, departures: list[Spot]) -> str:
    note = "It agrees with basic strategy in every cell."
    if departures:
        note = f"It leaves basic strategy in {counted(len(departures), 'cell')}, marked *."
    if plan.plays:
        note += f" The plan changes {counted(len(plan.plays), 'cell')} by the count."
    return note


def _early_surrender(page: Report, basic: Chart) -> list[str]:
    lines = []
    for up, rows in basic.early_surrender.items():
        hands = ", ".join(rows) or "nothing"
        lines += page.paragraph(f"Surrender early against {up}: {hands}.")
    return ["", *lines] if lines else []


def _by_number(cells: Cells, rows: Iterable[Row]) -> dict[int, list[str]]:
    return {row.number: [brief(cells[row, up]) for up in UP_CARDS] for row in rows}


def _grid_facts(cells: Cells) -> dict[str, Any]:
    hard, soft, pairs = (_by_number(cells, rows) for rows in ROWS.values())
    return {
        "hard": hard,
        "soft": soft,
        "pairs": {rank_of(value): row for value, row in pairs.items()},
        "dealer": [rank_of(up) for up in UP_CARDS],
    }


def _file_facts(cells: Cells, departures: list[Spot]) -> dict[str, Any]:
    by_cards = {
        size: {
            kind: _by_number(cells, (row for row in rows if row.kind == kind))
            for kind in ("hard", "soft")
        }
        for size, rows in long_hands(cells).items()
    }
    return {"departures": list(map(play_name, departures)), "by_cards": by_cards}
