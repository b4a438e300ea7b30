"""The server's side of a test: the real hub and listener, on a database that outlasts a crash."""

import contextlib
import math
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
from upcard_protocol.cards import CardsError, parse_cards
from upcard_protocol.text import name_key
from upcard_server.hub.hub import Hub
from upcard_server.hub.interfaces import LoopClock
from upcard_server.hub.limits import Rate
from upcard_server.net.listener import Server
from upcard_server.net.socket_link import SocketLink
from upcard_server.store.batch import Batch, PitFaults
from upcard_server.store.database import read_server_id
from upcard_server.store.loading import load
from upcard_server.store.schema import MIGRATIONS, migrate
from upcard_server.store.store import Store
from upcard_server.store.writer import Done


class House:
    """Everything happens on one event loop, with no other thread, so a test repeats exactly."""

    hub: Hub
    clock: ManualClock | None
    admin_key: AdminKey
    _server: Server
    _write: Callable[[Batch], PitFaults]

    def __init__(
        self, tables: TableOptions, options: ServerOptions, data: Path | None, real_time: bool
    ) -> None:
        self._stacks = Stacks(tables.seed) if tables.practice or data is None else None
        """None if rounds are stored in `data`: their shoes must be real ones, or `verify` fails."""
        self._data = data
        config = configure(tables, options, "Upcard")
        # A rate limit recovers only as time passes, and a manual clock may never move.
        unlimited = replace(config.limits, unasked_messages=Rate(math.inf, 0))
        self._config = config if real_time else replace(config, limits=unlimited)
        self._real_time = real_time
        self._running = contextlib.AsyncExitStack()
        with contextlib.ExitStack() as undo:
            self._socket: socket.socket = undo.enter_context(bound_socket(options))
            self.invitation = invitation_to(self._socket, options)
            self._site = site_for(options, self.invitation)
            self._memory = undo.enter_context(contextlib.closing(_database_in_memory()))
            if data is None:
                undo.enter_context(self._keeping_off_disk(read_server_id(self._memory)))
            self.address = Address(*self._socket.getsockname()[:2])
            self.close = undo.pop_all().close

    async def start(self) -> None:
        self.clock = None if self._real_time else ManualClock()
        config = self._config
        if self._stacks:
            config = replace(config, chance=self._stacks.chances())
        clock = self.clock or LoopClock()
        if self._data:
            store = self._running.enter_context(contextlib.closing(Store(self._data / SERVER_FILE)))
            saved, self._write = store.saved, store.commit
        else:
            saved, self._write = load(self._memory), lambda batch: batch.write(self._memory)
        page = self.invitation.chosen.url
        self.admin_key = AdminKey(saved.server_id, self.address.url, config.admin_key, page=page)
        self.hub = Hub(config, saved, clock, self._commit, self._offload)
        # Or a terminal that joined would add the test's rounds to its player's own history.
        self.hub.greeting = structs.replace(self.hub.greeting, stores_rounds=bool(self._data))
        self.hub.outbox.busy_commit_seconds = 0
        self._server = Server(self.hub, self._site, LoopClock())
        # A copy, so that the port stays ours through a restart.
        await self._running.enter_async_context(self._server.listen(self._socket.dup(), None))

    async def stop(self) -> None:
        """Say goodbye, and hang up at once. A client cannot reply if its loop is waiting for us."""
        await self._server.stop()
        await self._hang_up()

    async def restart(self) -> None:
        """Crash, so that nothing more is written, and start again."""
        self._write = lambda _batch: {}
        await self._hang_up()
        await self.start()

    def stack(self, cards: str) -> None:
        rules = next(iter(self.hub.lobby.rooms.values())).table.next_rules
        if rules.game != "blackjack":
            raise CardsError("The duel has no deck to stack. Use a seed.")
        if self._stacks is None:
            raise CardsError("With `data`, only a server with a seed or cards can be stacked.")
        self._stacks.stack(parse_cards(cards, rules.decks))

    def drop(self, name: str) -> None:
        links = {self.hub.names[person]: guest.link for person, guest in self.hub.guests.items()}
        for known, link in links.items():
            if name_key(known) == name_key(name) and isinstance(link, SocketLink):
                return link.transport.abort()
        raise LookupError(f"{name} is not connected. Connected: {', '.join(links) or 'nobody'}.")

    @contextlib.contextmanager
    def holding_the_deal(self) -> Iterator[None]:
        """Let several sit down before anything is dealt to the first."""
        rooms = self.hub.lobby.all_rooms
        paused_by_host = {name for name, room in rooms.items() if room.table.paused}
        for room in rooms.values():
            room.table.paused = True
        try:
            yield
        finally:
            for name, room in rooms.items():  # with any copies that have opened meanwhile
                room.table.paused = name in paused_by_host
            for room in list(rooms.values()):
                room.act(room.table.tick)

    async def _hang_up(self) -> None:
        for link in self._server.sockets.admitted:
            link.transport.abort()
        await self._running.aclose()

    def _commit(self, batch: Batch, done: Done) -> None:
        faults = self._write(batch)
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


def _database_in_memory() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    migrate(connection, MIGRATIONS)
    return connection
