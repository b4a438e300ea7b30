"""Starts a server in this process: its database, its socket, and the private table of `play`."""

import contextlib
import re
import secrets
import shutil
import socket
import sqlite3
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace

from upcard_client.host.options import ServerOptions, TableOptions, configure
from upcard_client.net.address import Address
from upcard_client.output.errors import Failure, WrongUsage
from upcard_client.storage.folders import PLAY_FILE, private_path
from upcard_server.hub.config import Config
from upcard_server.net.binding import BindError, bind
from upcard_server.net.listener import Server, run_server
from upcard_server.store.database import StoreError
from upcard_server.store.store import Store, StoreInUse

_MIN_FREE_BYTES = 64 * 1024
_TV = re.compile(r"TV(-[0-9]+)?")
"""The names under which `/tv` watches."""


@dataclass(frozen=True)
class RunningServer:
    """A server that is listening."""

    server: Server
    sock: socket.socket
    tls: bool
    warning: str | None = None
    """Something that the host should be told at the start."""

    @property
    def local_address(self) -> Address:
        """How to reach it from this machine."""
        bound = self.sock.getsockname()[0]
        host = "127.0.0.1" if bound in ("0.0.0.0", "::") else bound
        return Address(host, self.server.port, self.tls)

    def count_guests(self) -> int:
        """Those who are connected, but for the host and any TV."""
        hub = self.server.hub
        tvs = [p for p in hub.guests if _TV.fullmatch(hub.names[p]) and not hub.lobby.seat_of(p)]
        return max(len(hub.guests) - len(tvs) - 1, 0)


def open_store(name: str, config: Config) -> "contextlib.closing[Store]":
    """This database of the data folder, or the reason why not as a `Failure`."""
    path = private_path(name)
    try:
        store = Store(path, wanted=list(config.tables))
    except StoreError as error:
        # With no room for its index, SQLite reports only an "I/O error".
        is_full = shutil.disk_usage(path.parent).free < _MIN_FREE_BYTES
        if is_full and isinstance(error.__context__, sqlite3.OperationalError):
            advice = "Free some space, or choose another disk with --data."
            raise Failure(f"Cannot use {path}: the disk is full.\n{advice}") from error
        raise Failure(str(error)) from error
    first_in: dict[str, str] = {}
    for name, pit in config.pit_names(store.saved.pit_of).items():
        if config.tables[first := first_in.setdefault(pit, name)] != config.tables[name]:
            store.close()
            raise WrongUsage(
                f"{first} and {name} have shared their chips as copies, so they need the same "
                "rules.\nGive one of them another name."
            )
    return contextlib.closing(store)


def bound_socket(options: ServerOptions) -> socket.socket:
    """The socket to listen on, or the reason why not as a `Failure`."""
    try:
        return bind(options.bind, options.port)
    except BindError as error:
        raise Failure(str(error)) from error


@contextlib.asynccontextmanager
async def private_table(tables: TableOptions) -> AsyncIterator[RunningServer]:
    """The server of `play`: on loopback, behind a password that only this process knows."""
    options = ServerOptions("127.0.0.1", 0, password=secrets.token_urlsafe())
    config = replace(configure(tables, options, "private table"), private=True)
    store, warning = None, None
    with contextlib.ExitStack() as stack:
        try:
            if not tables.practice:
                store = stack.enter_context(open_store(PLAY_FILE, config))
        except Failure as failure:
            if not isinstance(failure.__cause__, StoreInUse):
                raise
            warning = "Another `play` has your chips open, so this game is not saved."
        sock = stack.enter_context(bound_socket(options))
        async with run_server(config, sock, store) as server:
            yield RunningServer(server, sock, tls=False, warning=warning)
