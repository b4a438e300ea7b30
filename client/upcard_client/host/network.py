"""Opens a server to the network: its pages, its announcement, its invitation and its admin key."""

import asyncio
import contextlib
import shlex
import ssl
from collections.abc import AsyncIterator, Mapping
from dataclasses import replace
from pathlib import Path

from upcard_client.host.addresses import invitation_to, keep_up_to_date, machine_name
from upcard_client.host.admin_keys import AdminKey, key_on_disk
from upcard_client.host.logs import log
from upcard_client.host.options import ServerOptions, TableOptions, configure
from upcard_client.host.server import RunningServer, bound_socket, open_store
from upcard_client.host.web import site_for
from upcard_client.net.discovery import discovery_is_on
from upcard_client.output.errors import WrongUsage
from upcard_client.session.invitation import Invitation
from upcard_client.storage.folders import SERVER_FILE
from upcard_protocol.text import name_key
from upcard_server.hub.config import Config
from upcard_server.hub.limits import is_loopback
from upcard_server.net.announcing import announced
from upcard_server.net.binding import raise_file_limit
from upcard_server.net.listener import run_server
from upcard_server.pit.saved import Setup
from upcard_server.store.archive import pits_with_chips

_FILES_BESIDES_CONNECTIONS = 100


@contextlib.asynccontextmanager
async def open_to_guests(
    tables: TableOptions, options: ServerOptions
) -> AsyncIterator[tuple[RunningServer, Invitation]]:
    """Run the server of `host` and `serve`."""
    config = _within_file_limit(configure(tables, options, machine_name()[:24] or "Upcard"))
    tls = _tls_for(options)
    async with contextlib.AsyncExitStack() as stack:
        store, warning = None, None
        if not tables.practice:
            store = stack.enter_context(open_store(SERVER_FILE, config))
            warning = _new_table_warning(config.tables, store.path)
        sock = stack.enter_context(bound_socket(options))
        invitation = invitation_to(sock, options)
        site = site_for(options, invitation)
        server = await stack.enter_async_context(run_server(config, sock, store, tls, site=site))
        running = RunningServer(server, sock, tls is not None, warning)
        server_id = server.hub.greeting.server_id
        certificate = str(Path(options.tls_cert).resolve()) if options.tls_cert else None
        url, page = running.local_address.url, invitation.chosen.url
        key = AdminKey(server_id, url, config.admin_key, certificate, page)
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


def _new_table_warning(tables: Mapping[str, Setup], store: Path) -> str | None:
    """Chips belong to a table's name, so a host who opens a new one is told where they are."""
    name, setup = next(iter(tables.items()))
    played = pits_with_chips(store)
    if not (setup.rules.betting and played) or name_key(name) in map(name_key, played):
        return None
    if name_key(last := played[0]) in map(name_key, tables):
        return None
    return (
        f"{name} is another table than {last}, so everyone starts on "
        f"{setup.rules.starting_chips} chips. To carry their chips over, quit and add "
        f"--table-name {shlex.quote(last)} to this command."
    )


def _tls_for(options: ServerOptions) -> ssl.SSLContext | None:
    if options.tls_cert is None:
        if options.tls_key:
            raise WrongUsage("--tls-key needs --tls-cert. Give both.")
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(options.tls_cert, options.tls_key, password="")
    except (OSError, ValueError):
        raise WrongUsage(
            f"Cannot use {options.tls_cert} for TLS.\n"
            "Give --tls-cert a PEM certificate, and --tls-key its PEM key, with no passphrase."
        ) from None
    return context
