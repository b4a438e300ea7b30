"""`host`: opens tables to the network, and seats the host at one."""

import logging
from dataclasses import replace
from typing import Any

from upcard_client.cli import options
from upcard_client.cli.base import command
from upcard_client.cli.event_loop import run
from upcard_client.cli.options import gather
from upcard_client.host.logs import log_to_file
from upcard_client.host.network import open_to_guests
from upcard_client.host.options import ServerOptions, TableOptions
from upcard_client.host.own_seat import sit_at
from upcard_client.storage.folders import SERVER_LOG
from upcard_client.terminal.player.options import PlayerOptions


@command("host --rules casino --bots 2", "host --rules casino --rules duel --match 20 --password")
@options.table_options
@options.server_options
@options.player_options
@options.display_options
def host(**given: Any) -> None:
    """Open tables to the network, and sit down."""
    tables, server = gather(TableOptions, given), gather(ServerOptions, given)
    run(_host(tables, server, gather(PlayerOptions, given)))


async def _host(tables: TableOptions, server: ServerOptions, player: PlayerOptions) -> None:
    log_to_file(SERVER_LOG, logging.INFO)
    async with open_to_guests(tables, server) as (running, invitation):
        await sit_at(running, replace(player, tls_ca=server.tls_cert), invitation)
