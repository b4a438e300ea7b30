"""`serve`: the server alone."""

import logging
import sys
from typing import Any

from upcard_client.cli import options
from upcard_client.cli.base import command
from upcard_client.cli.event_loop import run
from upcard_client.cli.options import gather
from upcard_client.host.logs import log, log_to
from upcard_client.host.network import open_to_guests
from upcard_client.host.options import ServerOptions, TableOptions
from upcard_client.net.address import Address
from upcard_client.net.signals import stop_signals
from upcard_client.output.printing import say
from upcard_client.output.qr import print_qr
from upcard_server.net.adapters import own_addresses


@command("serve --rules casino --tables 4", "serve --bind 127.0.0.1 --port 0 --pace instant")
@options.table_options
@options.server_options
def serve(**given: Any) -> None:
    """Run the server alone, logging to stderr."""
    log_to(logging.StreamHandler(sys.stderr))
    run(_serve(gather(TableOptions, given), gather(ServerOptions, given)), fast_loop=True)


async def _serve(tables: TableOptions, server: ServerOptions) -> None:
    with stop_signals() as stopped:
        async with open_to_guests(tables, server) as (running, invitation):
            likeliest = next(iter(own_addresses(running.sock)))
            say(f"Listening on {Address(likeliest, running.server.port, running.tls).url}")
            for line in invitation.lines():
                log.info("%s", line)
            if running.warning:
                log.warning("%s", running.warning)
            if page := invitation.chosen.url:
                print_qr(page, sys.stderr)
            await stopped
    log.info("stopped")
