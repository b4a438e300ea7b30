"""The floor: after each message, `websockets.broadcast` of a fixed state. No game, no storage.

A connection's path names its table. The argument is the event loop: `asyncio` or `uvloop`.
"""

import asyncio
import contextlib
import sys
from collections import defaultdict

import uvloop
from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.exceptions import ConnectionClosed

STATE = bytes(600)

tables: defaultdict[str, set[ServerConnection]] = defaultdict(set)


async def sit(connection: ServerConnection) -> None:
    table = tables[connection.request.path]
    table.add(connection)
    with contextlib.suppress(ConnectionClosed):
        async for _ in connection:
            broadcast(table, STATE)
    table.remove(connection)


async def main() -> None:
    async with serve(sit, "127.0.0.1", 0, compression=None, ping_interval=None) as server:
        print(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    {"asyncio": asyncio, "uvloop": uvloop}[sys.argv[1]].run(main())
