"""`watch`: a spectator at somebody else's server."""

from typing import Any

import click

from upcard_client.cli.base import command
from upcard_client.cli.join import visit, visitor_options


@command("watch", "watch 192.168.1.20 --rounds 100 --json")
@visitor_options
@click.option(
    "--follow/--no-follow",
    default=None,
    help="Go from table to table, as the TV does. It is on for a person who names no --table.",
)
def watch(**given: Any) -> None:
    """Watch a table. With no ADDRESS, search the network."""
    visit(watching=True, **given)
