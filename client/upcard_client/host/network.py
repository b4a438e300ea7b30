"""Opens a server to the network: its pages, its announcement, its invitation and its admin key."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import Path

from upcard_client.host.addresses import invitation_to, keep_up_to_date, machine_name
from upcard_client.host.admin_keys import AdminKey, key_on_disk
from upcard_client.host.logs import log
from upcard_client.host.options import ServerOptions, TableOptions
from upcard_client.host.other_tables import new_table_warning
from upcard_client.host.server import RunningServer, bound_socket, configure, open_store, tls_for
from upcard_client.host.web import site_for
from upcard_client.net.discovery import discovery_is_on
from upcard_client.session.invitation import Invitation
from upcard_client.storage.folders import SERVER_FILE, private_path
from upcard_server.hub.config import Config
from upcard_server.hub.limits import is_loopback
from upcard_server.net.announcing import announced
from upcard_server.net.binding import raise_file_limit
from upcard_server.net.listener import run_server

_FILES_BESIDES_CONNECTIONS = 100


@contextlib.asynccontextmanager
async def open_to_guests(
    tables: TableOptions, options: ServerOptions
) -> AsyncIterator[tuple[RunningServer, Invitation]]:
    """Run the server of `host` and `serve`."""
    config = _within_file_limit(configure(tables, options, machine_name()[:24] or "Upcard"))
    tls = tls_for(options)
    async with contextlib.AsyncExitStack() as stack:
        store, warning = None, None
        if not tables.practice:
            store = open_store(private_path(SERVER_FILE), config)
            stack.callback(store.close)
            warning = new_table_warning(config.tables, store.path)
        sock = stack.enter_context(bound_socket(options))
        invitation = invitation_to(sock, options)
        site = site_for(options, invitation)
        server = await stack.enter_async_context(run_server(config, sock, store, tls, site=site))
        running = RunningServer(server, sock, tls is not None, warning)
        server_id = server.hub.greeting.server_id
        certificate = str(Path(options.tls_cert).resolve()) if options.tls_cert else None
        key = AdminKey(server_id, running.local_address.url, config.admin_key, certificate)
        stack.enter_context(key_on_disk(key, server.port))
        stack.callback(asyncio.create_task(keep_up_to_date(invitation, sock, options)).cancel)
        if discovery_is_on() and not is_loopback(sock.getsockname()[0]):
            await stack.enter_async_context(announced(server_id, sock, running.tls))
        yield running, invitation


def _within_file_limit(config: Config) -> Config:
    allowed = raise_file_limit(config.limits.connections + _FILES_BESIDES_CONNECTIONS)
    room = max(allowed - _FILES_BESIDES_CONNECTIONS, 1)
    if room < sum(setup.rules.seats for setup in config.tables.values()):
        log.warning("only %d clients fit the open-file limit; raise it with `ulimit -n`", room)
    limits = replace(config.limits, connections=min(config.limits.connections, room))
    return replace(config, limits=limits)
