"""The running server: a hub, behind a websocket listener and in front of its store."""

import asyncio
import contextlib
import functools
import logging
import secrets
import socket
import ssl
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import cast

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response
from websockets.protocol import CONNECTING
from websockets.typing import Subprotocol

from upcard_protocol import JSON_SUBPROTOCOL, SUBPROTOCOL
from upcard_protocol.codec import MAX_COMMAND_BYTES
from upcard_protocol.messages import Goodbye
from upcard_protocol.rules import Rules
from upcard_server.hub.config import Config
from upcard_server.hub.frame import Frame
from upcard_server.hub.hub import HEARTBEAT_SECONDS, Hub
from upcard_server.hub.interfaces import Clock, LoopClock, Offload
from upcard_server.hub.session import Session
from upcard_server.net import routes
from upcard_server.net.site import Site
from upcard_server.net.socket_link import SocketLink, Sockets
from upcard_server.store.loading import Saved
from upcard_server.store.store import Store
from upcard_server.store.writer import Writer

STOPPING = "The server is stopping."
SECONDS_TO_STOP = 3

log = logging.getLogger(__name__)
# The library logs a traceback for every stray or broken connection; we log a line of our own.
_quiet = logging.getLogger(f"{__name__}.websockets")
_quiet.setLevel(logging.CRITICAL)


class Server:
    """A server that is listening. `run_server` makes one."""

    def __init__(self, hub: Hub, site: Site, clock: Clock | None = None) -> None:
        self.hub = hub
        self.site = site
        self.port = 0
        self.sockets = Sockets(hub.access, hub.config.limits)
        self._drained = asyncio.Event()
        self._clock = clock or hub.clock
        """Times the links' silence. A test may move the hub's clock faster than they answer."""
        self._heartbeat = self._clock.call_later(HEARTBEAT_SECONDS, self._beat)

    async def stop(self, message: str = STOPPING, close_tables: bool = False) -> None:
        """Tell every client why, once what they have seen is stored. Later calls only wait."""
        if not self.hub.stopping:
            self._heartbeat.cancel()
            self.hub.stop(message, close_tables, self._drained.set)
            # A full disk must not keep us running.
            asyncio.get_running_loop().call_later(SECONDS_TO_STOP, self._drained.set)
        await self._drained.wait()

    @contextlib.asynccontextmanager
    async def listen(self, sock: socket.socket, tls: ssl.SSLContext | None) -> AsyncIterator[None]:
        """Accept connections on this socket, and stop at the end of the block."""
        limits = self.hub.config.limits
        self.port = sock.getsockname()[1]
        new_link = functools.partial(SocketLink, self.sockets)  # the library takes any factory
        listener = await serve(
            self._converse,
            sock=sock,
            backlog=1024,
            ssl=tls,
            subprotocols=[Subprotocol(SUBPROTOCOL), Subprotocol(JSON_SUBPROTOCOL)],
            process_request=self._answer,
            create_connection=cast(type[SocketLink], new_link),
            compression=None,
            max_size=MAX_COMMAND_BYTES,
            open_timeout=limits.hello_seconds,
            ping_interval=None,
            close_timeout=1,
            server_header=None,
            logger=_quiet,
        )
        try:
            yield
        finally:
            await self.stop()
            listener.close()
            self._abort(lambda link: link.state is CONNECTING)
            with contextlib.suppress(TimeoutError):  # closing hangs on a client that never reads
                await asyncio.wait_for(listener.wait_closed(), SECONDS_TO_STOP)
            self._abort(lambda _: True)

    def _abort(self, chosen: Callable[[SocketLink], bool]) -> None:
        for link in filter(chosen, [*self.sockets.admitted, *self.sockets.refused]):
            link.transport.abort()

    def _answer(self, link: ServerConnection, request: Request) -> Response | None:
        assert isinstance(link, SocketLink)
        address = self.site.client_address(link.address, request.headers.get_all("X-Forwarded-For"))
        if address != link.address and link in self.sockets.admitted:
            self.sockets.recount(link, address)
        return routes.answer(request, link, self.site, self.hub)

    async def _converse(self, link: ServerConnection) -> None:
        assert isinstance(link, SocketLink)
        link.is_json = link.subprotocol == JSON_SUBPROTOCOL
        if refusal := link.refusal:
            log.info("refused %s: %s", link.address, refusal)
            Frame(Goodbye(refusal.code, str(refusal))).send([link])
            return
        session = Session(self.hub, link)

        def receive(frame: bytes | str) -> None:
            try:
                if session.receive(frame):
                    link.unasked_bytes = 0
            except Exception:
                log.exception("a fault ended the connection from %s", link.address)
                link.transport.abort()

        link.on_message = receive
        try:
            async for frame in link:
                receive(frame)
        except ConnectionClosed:
            pass
        finally:
            session.closed()

    def _beat(self) -> None:
        self._heartbeat = self._clock.call_later(HEARTBEAT_SECONDS, self._beat)
        for link in self.sockets.admitted:
            link.beat()


@contextlib.asynccontextmanager
async def run_server(
    config: Config,
    sock: socket.socket,
    store: Store | None = None,
    tls: ssl.SSLContext | None = None,
    clock: Clock | None = None,
    *,
    site: Site | None = None,
) -> AsyncIterator[Server]:
    """Serve on this socket for the length of the block. With no store, nothing is kept."""
    saved = store.saved if store else Saved(secrets.token_hex(16))
    for rules in _rules_for_bots(config, saved):
        await asyncio.to_thread(config.robots, rules)
    with Writer(store) if store else contextlib.nullcontext() as writer, _offloading() as offload:
        commit = writer.commit if writer else None
        server = Server(Hub(config, saved, clock or LoopClock(), commit, offload), site or Site())
        if writer:
            writer.on_trouble = server.hub.outbox.probe
        async with server.listen(sock, tls):
            yield server


def _rules_for_bots(config: Config, saved: Saved) -> set[Rules]:
    """The rules that the tables' own bots will play by as soon as the server starts."""
    found = {setup.rules for setup in config.tables.values() if setup.robots}
    for pit in saved.pits.values():
        for table in pit.tables.values():
            if table.robots or any(player.robot for player in table.players):
                found |= {table.rules, pit.snapshot.setup.rules}
    return found


@contextlib.contextmanager
def _offloading() -> Iterator[Offload]:
    """Runs slow work on one thread, which leaves the tables a processor of their own."""
    loop, worker = asyncio.get_running_loop(), ThreadPoolExecutor(1, "offload")
    try:
        yield lambda work, then: loop.run_in_executor(worker, work).add_done_callback(
            lambda _: then()
        )
    finally:
        worker.shutdown(wait=False, cancel_futures=True)
