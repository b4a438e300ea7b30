"""Sockets that cost a server what a client does, and cost this process next to nothing.

Real players bring a machine each. Here one core stands in for thousands of them, and if it
decoded every copy of every frame, its own queue would be most of any latency measured.
"""

import asyncio
import random
import time

from websockets.asyncio.client import connect
from websockets.frames import Frame, Opcode

from benchmarks.crowds import PING_SECONDS, TOKEN
from upcard_protocol import SUBPROTOCOL
from upcard_protocol.codec import decode_message, encode
from upcard_protocol.commands import Command, Hello, Join
from upcard_protocol.messages import Joined

_PING = Frame(Opcode.PING, b"ping").serialize(mask=True)
_PONG_BYTES = len(Frame(Opcode.PONG, b"ping").serialize(mask=False))


class Sink(asyncio.Protocol):
    """An open websocket that pings and sends, and throws away what it is sent."""

    def __init__(self, transport: asyncio.Transport, first_ping: float) -> None:
        self.transport = transport
        self.heard_at = 0.0
        """When anything but a pong last came."""
        self._loop = asyncio.get_running_loop()
        self._loop.call_later(first_ping, self._ping)
        transport.set_protocol(self)

    def data_received(self, data: bytes) -> None:
        if len(data) != _PONG_BYTES:
            self.heard_at = time.monotonic()

    async def send(self, command: Command) -> None:
        self.transport.write(Frame(Opcode.BINARY, encode(command)).serialize(mask=True))

    def _ping(self) -> None:
        if not self.transport.is_closing():
            self.transport.write(_PING)
            self._loop.call_later(PING_SECONDS, self._ping)


async def open_sink(url: str, name: str = "", join: Join | None = None) -> Sink:
    """Connect to a baseline or, with a name and a `Join`, to one of Upcard's tables."""
    protocols = [SUBPROTOCOL] if join else None
    websocket = await connect(
        url, proxy=None, compression=None, ping_interval=None, subprotocols=protocols
    )
    if join:
        await websocket.send(encode(Hello(name, TOKEN)))
        await websocket.send(encode(join))
        async with asyncio.timeout(30):
            while not isinstance(decode_message(await websocket.recv()), Joined):
                pass
    websocket.transport.resume_reading()
    return Sink(websocket.transport, PING_SECONDS * random.random())
