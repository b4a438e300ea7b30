"""The server's side of a test: the real hub and listener, on a database that outlasts a crash."""

import contextlib
import secrets
import socket
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from upcard_client.host.addresses import invitation_to
from upcard_client.host.admin_keys import AdminKey
from upcard_client.host.options import ServerOptions, TableOptions, configure
from upcard_client.host.server import bound_socket
from upcard_client.host.web import site_for
from upcard_client.net.address import Address
from upcard_client.storage import tokens
from upcard_client.storage.folders import SERVER_FILE
from upcard_client.study.coach.chart_cache import kept_off_disk_for
from upcard_client.testing.clock import ManualClock
from upcard_client.testing.stacking import Stacks
from upcard_protocol.text import name_key
from upcard_server.hub.hub import Hub
from upcard_server.hub.interfaces import LoopClock
from upcard_server.net.listener import Server
from upcard_server.net.socket_link import SocketLink
from upcard_server.store.batch import Batch
from upcard_server.store.database import open_for_writing, read_server_id
from upcard_server.store.loading import load
from upcard_server.store.schema import MIGRATIONS, migrate
from upcard_server.store.writer import Done


class House:
    """Everything happens on one event loop, with no other thread, so a test repeats exactly."""

    hub: Hub
    clock: ManualClock | None
    _server: Server

    def __init__(
        self, tables: TableOptions, options: ServerOptions, data: Path | None, real_time: bool
    ) -> None:
        self.stacks = Stacks(tables.seed) if tables.practice or data is None else None
        """None if the shoes are committed to, so that what is stored can be verified."""
        self._data = data
        self._config = configure(tables, options, "Upcard")
        self._real_time = real_time
        self._running = contextlib.AsyncExitStack()
        with contextlib.ExitStack() as undo:
            self._socket: socket.socket = undo.enter_context(bound_socket(options))
            self.invitation = invitation_to(self._socket, options)
            self._site = site_for(options, self.invitation)
            self._database = undo.enter_context(contextlib.closing(_open_database(data)))
            self.address = Address(*self._socket.getsockname()[:2])
            server_id = read_server_id(self._database)
            self.admin_key = AdminKey(server_id, self.address.url, self._config.admin_key)
            if data is None:
                undo.enter_context(self._keeping_off_disk(server_id))
            self.close = undo.pop_all().close

    async def start(self) -> None:
        self.clock = None if self._real_time else ManualClock()
        config = self._config
        if self.stacks:
            config = replace(config, chance=self.stacks.chances())
        self._has_crashed = False
        clock = self.clock or LoopClock()
        self.hub = Hub(config, load(self._database), clock, self._commit, self._offload)
        # Or a player's terminal would keep these rounds in their own history.
        self.hub.greeting = structs.replace(self.hub.greeting, stores_rounds=bool(self._data))
        self.hub.outbox.busy_commit_seconds = 0
        self._server = Server(self.hub, self._site, LoopClock())
        # A copy, so that the port stays ours through a restart.
        await self._running.enter_async_context(self._server.listen(self._socket.dup(), None))

    async def stop(self) -> None:
        """Say goodbye, but wait for no reply: a client's loop may be the one that called us."""
        await self._server.stop()
        await self._hang_up()

    async def crash(self) -> None:
        self._has_crashed = True
        await self._hang_up()

    def drop(self, name: str) -> None:
        links = {self.hub.names[person]: guest.link for person, guest in self.hub.guests.items()}
        for known, link in links.items():
            if name_key(known) == name_key(name) and isinstance(link, SocketLink):
                return link.transport.abort()
        raise LookupError(f"{name} is not connected. Connected: {', '.join(links) or 'nobody'}.")

    @contextlib.contextmanager
    def holding_the_deal(self) -> Iterator[None]:
        """Let several sit down before anything is dealt to the first."""
        rooms = [room for room in self.hub.lobby.rooms.values() if not room.table.paused]
        for room in rooms:
            room.table.paused = True
        try:
            yield
        finally:
            for room in rooms:
                room.table.paused = False
                room.act(room.table.tick)

    async def _hang_up(self) -> None:
        for link in self._server.sockets.admitted:
            link.transport.abort()
        await self._running.aclose()

    def _commit(self, batch: Batch, done: Done) -> None:
        faults = {} if self._has_crashed else batch.write(self._database)
        self.hub.clock.call_later(0, lambda: done(faults))

    def _offload(self, work: Callable[[], object], then: Callable[[], None]) -> None:
        self.hub.clock.call_later(0, work)
        self.hub.clock.call_later(0, then)

    @contextlib.contextmanager
    def _keeping_off_disk(self, server_id: str) -> Iterator[None]:
        tokens.in_memory[server_id] = secrets.token_urlsafe()
        kept_off_disk_for.add(self)
        try:
            yield
        finally:
            kept_off_disk_for.remove(self)
            del tokens.in_memory[server_id]


def _open_database(data: Path | None) -> sqlite3.Connection:
    if data:
        data.mkdir(parents=True, exist_ok=True)
        return open_for_writing(data / SERVER_FILE)
    connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    migrate(connection, MIGRATIONS)
    return connection
