"""Opens a server to the network: announcing it, inviting guests, and its admin key."""

import contextlib
import socket
from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import Path

from upcard_client.address import Address
from upcard_client.cli.admin_keys import AdminKey, published
from upcard_client.cli.options import ServerOptions, TableOptions
from upcard_client.cli.serving import Running, configure, listening, log, open_store
from upcard_client.discovery import discovery_is_on
from upcard_client.folders import SERVER_FILE, data_folder
from upcard_server.net.announcing import announced, own_addresses
from upcard_server.net.binding import raise_file_limit
from upcard_server.net.limits import is_loopback

_FILES_BESIDES_CONNECTIONS = 100


@contextlib.asynccontextmanager
async def open_to_guests(tables: TableOptions, options: ServerOptions) -> AsyncIterator[Running]:
    """Run the server of `host` and `serve`."""
    config = configure(tables, options, socket.gethostname().partition(".")[0][:24] or "Upcard")
    allowed = raise_file_limit(config.limits.connections + _FILES_BESIDES_CONNECTIONS)
    room = max(allowed - _FILES_BESIDES_CONNECTIONS, 1)
    if room < sum(setup.rules.seats for setup in config.tables.values()):
        log.warning("only %d clients fit the open-file limit; raise it with `ulimit -n`", room)
    limits = replace(config.limits, connections=min(config.limits.connections, room))
    store = None if tables.practice else open_store(data_folder() / SERVER_FILE)
    async with contextlib.AsyncExitStack() as stack:
        running = await stack.enter_async_context(
            listening(replace(config, limits=limits), options, store)
        )
        server_id = running.server.house.greeting.server_id
        certificate = str(Path(options.tls_cert).resolve()) if options.tls_cert else None
        key = AdminKey(server_id, running.local_address.url, config.admin_key, certificate)
        stack.enter_context(published(key, running.server.port))
        if discovery_is_on() and not is_loopback(running.sock.getsockname()[0]):
            await stack.enter_async_context(announced(server_id, running.sock, running.tls))
        yield running


def public_address(running: Running) -> Address:
    """The address that others are likeliest to reach."""
    return replace(running.local_address, host=own_addresses(running.sock)[0])


def invitation(running: Running) -> tuple[str, ...]:
    """The line that guests should type, and then what to do if it fails."""
    first, *others = [
        replace(running.local_address, host=host) for host in own_addresses(running.sock)
    ]
    if is_loopback(first.host):
        advice = "Only this machine can join. For others, drop --bind and open the firewall."
    else:
        advice = (
            f"If they cannot connect, let TCP port {first.port} through this machine's firewall."
        )
    also = [f"Other addresses of this machine: {', '.join(map(str, others))}"] if others else []
    return (f"blackjack join {first}", advice, *also)
