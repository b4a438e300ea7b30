"""`simulate`: strategies play the same shoes, with no sockets, and are ranked."""

import random
from typing import Any

import click

from upcard_client.cli.base import command
from upcard_client.cli.number_options import Amount
from upcard_client.cli.options import gather
from upcard_client.cli.simulation_options import (
    SimulationOptions,
    end,
    running_options,
    strategy_options,
)
from upcard_client.lab.simulator.ranking import print_rows, ranked, result_rows
from upcard_client.lab.simulator.ranking_table import ranking_lines
from upcard_client.lab.simulator.running import play_all
from upcard_client.lab.simulator.simulation import Simulation
from upcard_client.output.printing import print_json, say
from upcard_client.output.report import Report


@command(
    "simulate --strategy basic --strategy counter",
    "simulate --strategy examples/cautious.py --rounds 100000 --seed 1",
    "simulate submissions.zip --flat --lenient --csv > ranking.csv",
)
@strategy_options
@click.option(
    "--rounds",
    type=Amount(),
    default="1M",
    show_default=True,
    help="Rounds for each strategy.",
)
@click.option("--seed", type=int, metavar="N", help="Repeatable shoes; by default, any.")
@click.option("--flat", is_flag=True, help="Ignore bet(): every bet is the minimum.")
@click.option(
    "--lenient", is_flag=True, help="A fault costs that decision, as at a table, and is counted."
)
@running_options
def simulate(rounds: int, seed: int | None, flat: bool, lenient: bool, **given: Any) -> None:
    """Rank strategies over many rounds of the same shoes. With none named, play basic."""
    asked = gather(SimulationOptions, given)
    simulation = Simulation(
        asked.rules.with_decks(asked.decks),
        rounds,
        seed=random.randrange(10**6) if seed is None else seed,
        timeout=asked.timeout,
        flat=flat,
        lenient=lenient,
        max_prints=asked.prints,
    )
    run = play_all(asked.names or ["basic"], simulation, asked.jobs)
    entrants = run.entrants
    if asked.as_json:
        heading = {"rules": asked.rules.name, "seed": simulation.seed}
        print_json(heading | run.as_json(result_rows(entrants, simulation)))
    elif asked.as_csv or asked.excel:
        print_rows(result_rows(entrants, simulation) + run.failures(), asked.excel)
    elif ranked(entrants):
        page = Report()
        terms = [*simulation.rules.summary(), *(["flat bets"] if flat else [])]
        title = f"{asked.rules.name}: {', '.join(terms)}; seed {simulation.seed}"
        page.show(*page.paragraph(title, "strong"), "", *ranking_lines(page, entrants))
    say(*(line for entrant in entrants for line in entrant.troubles()), err=True)
    advice = f"Mend the code, and try the same shoes with --seed {simulation.seed}."
    if not lenient:
        advice += " With --lenient, a wrong answer costs only that decision."
    end(run, bool(ranked(entrants)), advice)
