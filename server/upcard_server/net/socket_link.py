"""A real client's websocket: written to without waiting, and dropped when slow or silent."""

import asyncio
import contextlib
import functools
import socket
from collections.abc import Callable
from typing import Any

from websockets.asyncio.server import ServerConnection
from websockets.frames import DATA_OPCODES, Frame, Opcode
from websockets.protocol import OPEN, Event

from upcard_protocol.refusals import Refusal
from upcard_server.hub.access import AccessControl
from upcard_server.hub.limits import Limits
from upcard_server.net.site import Endpoint, plain_ip

PING_AFTER_SECONDS = 5
DEAD_AFTER_SECONDS = 9
KERNEL_BUFFER_BYTES = 128 * 1024
"""Left alone, the kernel would hide megabytes of a stalled reader's backlog from us."""
MAX_BEING_REFUSED = 64
"""Past a connection limit, this many sockets at a time are told why. The rest are just closed."""

_PING = Frame(Opcode.PING, b"").serialize(mask=False)


@functools.lru_cache(maxsize=2)
def _framed(payload: bytes, is_json: bool) -> bytes:
    """A broadcast is the same bytes to each link in turn, so it is framed only once."""
    return Frame(Opcode.TEXT if is_json else Opcode.BINARY, payload).serialize(mask=False)


class Sockets:
    """A server's open sockets. Each counts against the limits even before its handshake."""

    def __init__(self, access: AccessControl, limits: Limits) -> None:
        self.admitted: set[SocketLink] = set()
        self.refused: dict[SocketLink, Refusal] = {}
        self.limits = limits
        self._access = access

    def add(self, link: "SocketLink") -> None:
        """Admit a new socket, or mark it to be refused."""
        try:
            self._access.enter(link.address)
        except Refusal as refusal:
            self.refused[link] = refusal
            if len(self.refused) > MAX_BEING_REFUSED:
                link.transport.abort()
        else:
            self.admitted.add(link)

    def recount(self, link: "SocketLink", address: str) -> None:
        """Count a proxy's socket against the guest whom it carries."""
        self.remove(link)
        link.address = address
        self.add(link)

    def remove(self, link: "SocketLink") -> None:
        self.refused.pop(link, None)
        if link in self.admitted:
            self.admitted.remove(link)
            self._access.exit(link.address)


class SocketLink(ServerConnection):
    """A connection that is also a `Link`."""

    # Past thirty attributes, Python gives each object a large dict, which is slower to read.
    __slots__ = (
        "_closing",
        "_silent_seconds",
        "address",
        "is_json",
        "limits",
        "on_message",
        "sockets",
        "unasked_bytes",
    )

    def __init__(self, sockets: Sockets, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.sockets = sockets
        self.limits = sockets.limits
        self.address = ""
        self.is_json = False
        self.unasked_bytes = 0
        """Received since the last answer or heartbeat. It catches floods of pings and fragments."""
        self.on_message: Callable[[bytes], None] | None = None
        """Is handed whole binary messages as they are parsed, which spares each a task switch."""
        self._silent_seconds = 0
        self._closing: asyncio.Task[None] | None = None

    @property
    def refusal(self) -> Refusal | None:
        """Why this socket is past a limit, if it is."""
        return self.sockets.refused.get(self)

    @property
    def reached(self) -> Endpoint:
        """Which of our addresses the client connected to."""
        host, port = self.local_address[:2]
        return Endpoint(plain_ip(host) or host, port)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        """Count the socket, and have the kernel send at once and queue little."""
        super().connection_made(transport)
        self.address = (self.remote_address or ("",))[0].removeprefix("::ffff:")
        with contextlib.suppress(OSError):  # the client may have gone already
            raw = transport.get_extra_info("socket")
            raw.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, KERNEL_BUFFER_BYTES)
            # asyncio leaves Nagle's delay on for a listening socket that it did not make itself.
            raw.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.sockets.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self.sockets.remove(self)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        """Note that the client is alive, unless it is flooding."""
        self._silent_seconds = 0
        self.unasked_bytes += len(data)
        if self.unasked_bytes > self.limits.unasked_bytes_per_second:
            self.transport.abort()
        else:
            super().data_received(data)

    def process_event(self, event: Event) -> None:
        """Hand a message over, or leave it to be received in the usual way."""
        if self.on_message and isinstance(event, Frame) and event.opcode in DATA_OPCODES:
            if event.fin and event.opcode is Opcode.BINARY:
                self.on_message(bytes(event.data))
                return
            self.on_message = None  # text and fragments queue, and nothing may overtake them
        super().process_event(event)

    def write(self, payload: bytes) -> None:
        """Send a message, or drop a client that has stopped reading."""
        transport = self.transport
        if self.protocol.close_sent is None and not transport.is_closing():
            if self.paused and transport.get_write_buffer_size() > self.limits.queued_bytes:
                transport.abort()
            else:
                transport.write(_framed(payload, self.is_json))

    def hang_up(self) -> None:
        """Start the closing handshake. `beat` ends it if the client will not."""
        self._closing = self._closing or self.loop.create_task(self.close())

    def beat(self) -> None:
        """Called each second: ping a quiet client, and drop a dead or hopelessly slow one."""
        self.unasked_bytes = 0
        self._silent_seconds += 1
        transport = self.transport
        backlog = transport.get_write_buffer_size()
        stuck_closing = self._closing and backlog
        if (
            self._silent_seconds > DEAD_AFTER_SECONDS
            or stuck_closing
            or backlog > self.limits.queued_bytes
        ):
            transport.abort()
        elif (
            self._silent_seconds > PING_AFTER_SECONDS
            and self.protocol.state is OPEN
            and not transport.is_closing()
        ):
            transport.write(_PING)
