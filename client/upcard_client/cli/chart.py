"""`chart`: the basic strategy for a rule set, or a chart file as it was understood."""

from collections.abc import Iterable
from typing import Any

import click
import msgspec

from upcard_client.cli import options
from upcard_client.cli.base import command, format_options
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
@options.house_options
@click.option("--strategy", metavar="FILE", help="Show this chart file, as it was understood.")
@format_options("Print a chart file, to edit and play.")
def chart(
    house: NamedRules, strategy: str | None, as_json: bool, as_csv: bool, excel: bool
) -> None:
    """Draw the basic strategy, and the house edge.

    Find your hand on the left, and the dealer's card along the top. A rule set's first chart takes
    a few seconds to compute.
    """
    rules = house.rules
    plan = Plan() if strategy is None else plan_named(strategy)
    try:
        with progress("Working out the chart"):
            basic, plan = chart_for(rules), plan.under(rules)
    except OddsError as error:
        raise WrongUsage(str(error)) from None
    cells, departures = plan.chart.completed(rules), plan.chart.departures(rules)
    if as_csv:
        print_csv(HEADER, chart_rows(cells), excel)
    elif as_json:
        facts = msgspec.to_builtins(basic) if strategy is None else _file_facts(cells, departures)
        print_json(facts | _grid_facts(cells))
    else:
        page = Report()
        if strategy is None:
            title, note = f"Basic strategy for {house.description}", _edge(basic)
        else:
            title, note = f"{strategy}, under {house.description}", _departures(plan, departures)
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
    lines = page.paragraphs(
        f"Surrender early against {up}: {', '.join(rows) or 'nothing'}."
        for up, rows in basic.early_surrender.items()
    )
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
