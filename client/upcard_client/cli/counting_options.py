"""The options that `analyse` and `indices` share."""

from typing import Any

import click

from upcard_client.cli import options
from upcard_client.cli.base import Decorator, stacked
from upcard_client.cli.number_options import Amount, Spread
from upcard_client.lab.cores import MAX_JOBS
from upcard_client.output.errors import WrongUsage
from upcard_client.storage.folders import typed_path
from upcard_client.study.plans.cells import PlanError
from upcard_client.study.plans.loading import load_plan

DEFAULT_SPREAD = 12


def run_options(rounds: str) -> Decorator:
    """The rules, and how long to play them."""
    return stacked(
        options.rules_option("casino"),
        options.decks_option,
        click.option(
            "--rounds", type=Amount(), default=rounds, show_default=True, help="Rounds to deal."
        ),
        click.option(
            "--jobs",
            type=click.IntRange(1, MAX_JOBS),
            metavar="N",
            help="Cores to use; by default, all.",
        ),
    )


def spread_option(help_text: str) -> Decorator:
    """`--spread`, the top bet in table minimums."""
    return click.option("--spread", type=Spread(), help=f"{help_text} [default: {DEFAULT_SPREAD}]")


def _checked_save(_context: click.Context, _param: click.Parameter, name: str | None) -> Any:
    if name is None:
        return None
    path = typed_path(name)
    if path.suffix.lower() != ".toml":
        raise WrongUsage(f"--save: a plan's name ends in .toml. Try {path.stem or 'plan'}.toml.")
    if not path.parent.is_dir():
        raise WrongUsage(f"--save: there is no folder {path.parent}. Make it, or choose another.")
    if path.exists() and path.stat().st_size:
        try:
            load_plan(path)
        except PlanError:
            raise WrongUsage(f"--save: {name} exists, and is no plan. Choose another.") from None
    return path


save_option = click.option(
    "--save", metavar="FILE", callback=_checked_save, help="Write the plan to this .toml file."
)
