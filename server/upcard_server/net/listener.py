"""The running server: a house, behind a websocket listener and in front of its store."""

import asyncio
import contextlib
import logging
import secrets
import socket
import ssl
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from urllib.parse import urlsplit

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response
from websockets.protocol import CONNECTING
from websockets.typing import Subprotocol

from upcard_protocol import SUBPROTOCOL
from upcard_protocol.codec import MOST_COMMAND_BYTES, encode
from upcard_protocol.messages import Goodbye
from upcard_server.net.config import Config
from upcard_server.net.house import HEARTBEAT_SECONDS, House, Offload
from upcard_server.net.ports import Clock, LoopClock
from upcard_server.net.session import Session
from upcard_server.net.socket_link import SocketLink, Sockets
from upcard_server.store.store import Saved, Store
from upcard_server.store.writer import Writer

STOPPING = "The server is stopping. Your chips and any hand in play are kept."
SECONDS_TO_STOP = 3

log = logging.getLogger(__name__)
# The library logs a traceback for every stray or broken connection; we log a line of our own.
_quiet = logging.getLogger(f"{__name__}.websockets")
_quiet.setLevel(logging.CRITICAL)


class Server:
    """A server that is listening. `run_server` makes one."""

    def __init__(self, house: House) -> None:
        self.house = house
        self.port = 0
        self.sockets = Sockets(house.gate, house.config.limits)
        self._drained = asyncio.Event()
        self._heartbeat = house.clock.call_later(HEARTBEAT_SECONDS, self._beat)

    async def stop(self, message: str = STOPPING, close_tables: bool = False) -> None:
        """Tell every client why, once what they have seen is stored. Later calls only wait."""
        if not self.house.stopping:
            self._heartbeat.cancel()
            self.house.stop(message, close_tables, self._drained.set)
            # A full disk must not keep us running.
            asyncio.get_running_loop().call_later(SECONDS_TO_STOP, self._drained.set)
        await self._drained.wait()

    @contextlib.asynccontextmanager
    async def listen(self, sock: socket.socket, tls: ssl.SSLContext | None) -> AsyncIterator[None]:
        """Accept connections on this socket, and stop at the end of the block."""
        limits = self.house.config.limits
        self.port = sock.getsockname()[1]
        listener = await serve(
            self._converse,
            sock=sock,
            backlog=1024,
            ssl=tls,
            subprotocols=[Subprotocol(SUBPROTOCOL)],
            process_request=self._screen,
            create_connection=self.sockets.link_type,
            compression=None,
            max_size=MOST_COMMAND_BYTES,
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

    def _screen(self, connection: ServerConnection, request: Request) -> Response | None:
        """Answer plain HTTP, and turn away other sites' pages and other protocol versions."""
        if request.path.partition("?")[0] == "/healthz":
            if self.house.outbox.stalled:
                return connection.respond(HTTPStatus.SERVICE_UNAVAILABLE, "cannot save\n")
            return connection.respond(HTTPStatus.OK, "ok\n")
        # We serve no pages, so every page is another site's. Comparing the origin with the Host
        # header would let in a page that has rebound its own DNS name to this address.
        if any(not _is_own_address(o, connection) for o in request.headers.get_all("Origin")):
            log.info("refused %s: a web page's origin", connection.remote_address[0])
            return connection.respond(HTTPStatus.FORBIDDEN, "Web pages may not connect.\n")
        offered = ",".join(request.headers.get_all("Sec-WebSocket-Protocol"))
        if SUBPROTOCOL not in offered.replace(" ", "").split(","):
            text = f"This is an Upcard server. It speaks {SUBPROTOCOL}: use `blackjack join`.\n"
            return connection.respond(HTTPStatus.UPGRADE_REQUIRED, text)
        return None

    async def _converse(self, link: ServerConnection) -> None:
        assert isinstance(link, SocketLink)
        if refusal := self.sockets.refused.get(link):
            log.info("refused %s: %s", link.address, refusal)
            link.write(encode(Goodbye(refusal.code, str(refusal))))
            return
        session = Session(self.house, link)
        try:
            async for frame in link:
                if session.receive(frame):
                    link.unasked_bytes = 0
        except ConnectionClosed:
            pass
        except Exception:
            log.exception("a fault ended the connection from %s", link.address)
        finally:
            session.closed()

    def _beat(self) -> None:
        self._heartbeat = self.house.clock.call_later(HEARTBEAT_SECONDS, self._beat)
        for link in self.sockets.admitted:
            link.beat()


@contextlib.asynccontextmanager
async def run_server(
    config: Config,
    sock: socket.socket,
    store: Store | None = None,
    tls: ssl.SSLContext | None = None,
    clock: Clock | None = None,
) -> AsyncIterator[Server]:
    """Serve on this socket for the length of the block. With no store, nothing is kept."""
    saved = store.saved if store else Saved(secrets.token_hex(16))
    setups = [*config.tables.values(), *(t.snapshot.setup for t in saved.tables.values())]
    resumed = [t.snapshot.rules for t in saved.tables.values() if t.snapshot.setup.robots]
    for rules in {*resumed, *(setup.rules for setup in setups if setup.robots)}:
        await asyncio.to_thread(config.robots, rules)
    with Writer(store) if store else contextlib.nullcontext() as writer, _offloading() as offload:
        commit = writer.commit if writer else None
        server = Server(House(config, saved, clock or LoopClock(), commit, offload))
        async with server.listen(sock, tls):
            yield server


@contextlib.contextmanager
def _offloading() -> Iterator[Offload]:
    """One thread for slow work, so that controls take effect in the order in which they came."""
    loop, worker = asyncio.get_running_loop(), ThreadPoolExecutor(1, "offload")
    try:
        yield lambda work, then: loop.run_in_executor(worker, work).add_done_callback(
            lambda _: then()
        )
    finally:
        worker.shutdown(wait=False, cancel_futures=True)


def _is_own_address(origin: str, connection: ServerConnection) -> bool:
    """Some websocket libraries send the server's own address as the origin."""
    try:
        parts = urlsplit(origin)
        host = "127.0.0.1" if parts.hostname == "localhost" else parts.hostname
        own_host, own_port = connection.local_address[:2]
        return (host, parts.port) == (own_host.removeprefix("::ffff:"), own_port)
    except ValueError:
        return False
