"""The clients that load a server as fast as it answers, and that can be held still."""

import asyncio
import contextlib
import gc
import itertools
import json
from collections.abc import AsyncIterator, Coroutine
from typing import Any, Self

import uvloop
from websockets.asyncio.client import ClientConnection
from websockets.asyncio.client import connect as open_websocket

from upcard_client import Connection, connect
from upcard_client.bots.built_in import basic
from upcard_protocol.codec import encode
from upcard_protocol.commands import Answer
from upcard_protocol.rules import PRESETS
from upcard_protocol.strategy import Strategy
from upcard_server.net.binding import raise_file_limit

SEATS = PRESETS["casino"].seats
PING_SECONDS = 4
"""How often Upcard's client pings. The baselines' clients do the same."""
TOKEN = "the benchmark's own bots"


def run(main: Coroutine[Any, Any, None]) -> None:
    """Run a part's load. Its own collector stays off, or its pauses would count as latency."""
    raise_file_limit(16_000)
    gc.disable()
    try:
        uvloop.run(main)
    finally:
        gc.enable()


def table_name(number: int) -> str:
    return f"casino-{number + 1}" if number else "casino"


def bot_name(table: int, seat: int) -> str:
    return f"bot-{table}-{seat}"


def basic_strategy() -> Strategy:
    bot = basic()
    bot.prepare(PRESETS["casino"])
    return bot.decide


def seat_bot(url: str, table: int, seat: int) -> contextlib.AbstractAsyncContextManager[Connection]:
    return connect(url, name=bot_name(table, seat), table=table_name(table), token=TOKEN)


async def open_socket(url: str) -> ClientConnection:
    return await open_websocket(
        url, proxy=None, compression=None, ping_interval=PING_SECONDS, close_timeout=1
    )


class Crowd:
    """Clients that run for the length of a block, and move only while `playing` is set."""

    def __init__(self) -> None:
        self.playing = asyncio.Event()
        self.decisions = 0
        self.frames = 0
        """States sent to a whole table."""
        self.rounds = 0
        self._tasks: list[asyncio.Task[None]] = []
        self._sockets: list[asyncio.Transport] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            self.check()
        finally:
            for socket in self._sockets:
                socket.abort()
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    def start(self, client: Coroutine[Any, Any, None]) -> None:
        self._tasks.append(asyncio.create_task(client))

    def hold(self, socket: asyncio.Transport) -> None:
        self._sockets.append(socket)

    def check(self) -> None:
        """A figure means nothing if a client has dropped out."""
        for task in self._tasks:
            if task.done():
                raise RuntimeError("a client stopped early") from task.exception()
        if any(socket.is_closing() for socket in self._sockets):
            raise RuntimeError("the server dropped a client")

    async def play(self, seconds: float) -> None:
        """Play for this long, and wait for the last moves to be answered."""
        self.playing.set()
        await asyncio.sleep(seconds)
        self.playing.clear()
        frames = -1
        while frames != self.frames:
            frames = self.frames
            await asyncio.sleep(0.03)
        self.check()


@contextlib.asynccontextmanager
async def bots(url: str, tables: int, seats: int = SEATS) -> AsyncIterator[Crowd]:
    """Upcard's own client and basic strategy, in this many seats at each table."""
    decide = basic_strategy()

    async def play(number: int, seat: int, seated: asyncio.Event) -> None:
        async with seat_bot(url, number, seat) as table:
            seated.set()
            async for _ in table:
                if seat == 0:
                    crowd.frames += 1
                    crowd.rounds += len(table.records)
                if question := table.question:
                    await crowd.playing.wait()
                    await table.answer(decide(question.kind, table.me))
                    crowd.decisions += 1

    async with Crowd() as crowd:
        for number, seat in itertools.product(range(tables), range(seats)):
            crowd.start(play(number, seat, seated := asyncio.Event()))
            await asyncio.wait_for(seated.wait(), 30)
        yield crowd


@contextlib.asynccontextmanager
async def movers(url: str, tables: int, socket_io: bool = False) -> AsyncIterator[Crowd]:
    """A baseline's players: seven at a table, each moving once it has seen the last one's move."""
    move = '42["move","stand"]' if socket_io else encode(Answer(1000, "stand"))

    async def play(websocket: ClientConnection, seat: int) -> None:
        async with websocket:
            for turn in itertools.cycle(range(SEATS)):
                if turn == seat:
                    await crowd.playing.wait()
                    await websocket.send(move)
                    crowd.decisions += 1
                await websocket.recv()
                crowd.frames += seat == 0

    async with Crowd() as crowd:
        for table, seat in itertools.product(range(tables), range(SEATS)):
            opening = _join_room(url, table) if socket_io else open_socket(f"{url}/{table}")
            crowd.start(play(await opening, seat))
        yield crowd


async def _join_room(url: str, table: int) -> ClientConnection:
    websocket = await open_socket(f"{url}/socket.io/?EIO=4&transport=websocket")
    await websocket.recv()
    await websocket.send("40" + json.dumps({"table": str(table)}))
    await websocket.recv()
    return websocket
