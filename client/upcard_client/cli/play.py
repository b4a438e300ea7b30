"""`play`: a private table on this machine."""

import logging
from dataclasses import replace
from typing import Any

import click

from upcard_client.cli import options
from upcard_client.cli.base import command
from upcard_client.cli.event_loop import run
from upcard_client.cli.options import gather
from upcard_client.host.logs import log_to_file
from upcard_client.host.options import TableOptions
from upcard_client.host.own_seat import sit_at
from upcard_client.host.server import private_table
from upcard_client.output.errors import WrongUsage
from upcard_client.storage.folders import PLAY_LOG
from upcard_client.terminal.player.options import PlayerOptions, has_full_screen, on_a_terminal

_RIVALS = 5
"""The bots in a tournament, unless --bots says otherwise."""


@command(
    "play --rules casino --bots 3",
    "play --rules casino --tournament 10",
    'play --rules chips --cards "A 9 K 7" --plain',
)
@options.table_options
@click.option("--dealer-only", is_flag=True, help="The duel's dealer plays alone.")
@options.player_options
@options.display_options
def play(dealer_only: bool, **given: Any) -> None:
    """Play at a private table on this machine."""
    tables, player = gather(TableOptions, given), gather(PlayerOptions, given)
    tables = replace(tables, pace=tables.pace or ("normal" if on_a_terminal() else "instant"))
    is_duel = tables.rules[0].rules.game == "duel"
    if dealer_only:
        if not is_duel:
            raise WrongUsage("--dealer-only is for the duel. Add --rules duel.")
        from upcard_client.host.dealer_only import play_dealer_only

        play_dealer_only(tables, player.rounds or 1, player.as_json)
        return
    if tables.tournament:
        rivals = tables.bots or min(_RIVALS, tables.rules[0].rules.seats - 1)
        tables = replace(tables, bots=rivals, entrants=rivals + 1)
    if tables.wait_for > tables.bots + 1:
        raise WrongUsage("Nobody else can come to a private table. Use host, or add --bots.")
    if is_duel and not (player.rounds or tables.match or has_full_screen(player)):
        player = replace(player, rounds=1)
    run(_play(tables, player))


async def _play(tables: TableOptions, player: PlayerOptions) -> None:
    log_to_file(PLAY_LOG, logging.ERROR)
    async with private_table(tables) as running:
        table = player.table or next(iter(running.server.hub.config.tables))
        await sit_at(running, replace(player, table=table), invitation=None)
