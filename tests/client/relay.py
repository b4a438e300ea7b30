"""A go-between on loopback that can cut the link, or pass for a server that cheats."""

import asyncio
import contextlib

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from upcard_protocol import SUBPROTOCOL


class Relay:
    def __init__(self, target_port, down, up):
        self.target_port = target_port
        self.address = ""
        self.calls = 0
        self._down, self._up = down, up
        self._transports = []

    def cut(self):
        while self._transports:
            self._transports.pop().abort()

    async def converse(self, client):
        self.calls += 1
        url = f"ws://127.0.0.1:{self.target_port}"
        async with connect(url, subprotocols=[client.subprotocol], proxy=None) as server:
            self._transports += [client.transport, server.transport]
            await asyncio.gather(_pump(server, client, self._down), _pump(client, server, self._up))


async def _pump(source, sink, edit):
    with contextlib.suppress(ConnectionClosed):
        async for frame in source:
            if (edited := edit(frame)) is not None:
                await sink.send(edited)
    await sink.close()


@contextlib.asynccontextmanager
async def relaying(port, down=lambda frame: frame, up=lambda frame: frame):
    """`down` edits the server's frames and `up` the client's. Returning None loses a frame."""
    relay = Relay(port, down, up)
    async with serve(relay.converse, "127.0.0.1", 0, subprotocols=[SUBPROTOCOL]) as listener:
        relay.address = f"127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        try:
            yield relay
        finally:
            relay.cut()
