"""`simulate`: strategies play the same shoes, with no sockets, and are ranked."""

from typing import Any

import click

from upcard_client.cli.base import command
from upcard_client.cli.lab_options import rounds_option, seed_option
from upcard_client.cli.simulating import StrategyRun, running_options, strategy_options
from upcard_client.lab.simulator.ranking import (
    COLUMNS,
    OPTIONAL_COLUMNS,
    ranked,
    ranking_lines,
    result_rows,
)
from upcard_client.lab.simulator.simulation import Simulation
from upcard_client.output.csv_output import print_records
from upcard_client.output.printing import print_json, say
from upcard_client.output.report import Report


@command(
    "simulate --strategy basic --strategy counter",
    "simulate --strategy examples/cautious.py --rounds 100000 --seed 1",
    "simulate submissions.zip --flat --lenient --csv > ranking.csv",
)
@strategy_options
@rounds_option("1M", "Rounds for each strategy.")
@seed_option
@click.option("--flat", is_flag=True, help="Ignore bet(): every bet is the minimum.")
@click.option(
    "--lenient", is_flag=True, help="A fault costs that decision, as at a table, and is counted."
)
@running_options
def simulate(rounds: int, seed: int, flat: bool, lenient: bool, **given: Any) -> None:
    """Rank strategies over many rounds of the same shoes. With none named, play basic."""
    run = StrategyRun(**given)
    simulation = Simulation(run.house.rules, rounds, seed, flat, lenient)
    entrants = run.play(simulation)
    if run.as_json:
        heading = {"rules": run.house.name, "seed": seed}
        print_json(heading | run.facts(result_rows(entrants, simulation)))
    elif run.as_csv:
        rows = result_rows(entrants, simulation) + run.failures()
        print_records(rows, COLUMNS, run.excel, OPTIONAL_COLUMNS)
    elif ranked(entrants):
        page = Report()
        title = f"{run.house.description}{', flat bets' if flat else ''}; seed {seed}"
        page.show(*page.paragraph(title, "strong"), "", *ranking_lines(page, entrants))
    say(*(line for entrant in entrants for line in entrant.troubles()), err=True)
    advice = f"Mend the code, and try the same shoes with --seed {seed}."
    if not lenient:
        advice += " With --lenient, a wrong answer costs only that decision."
    run.end(bool(ranked(entrants)), advice)
