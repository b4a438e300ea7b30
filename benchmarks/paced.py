"""Full tables of bots that think before they answer, and time how soon their moves are seen."""

import asyncio
import contextlib
import random
import time
from collections.abc import AsyncIterator

from benchmarks.crowds import SEATS, Crowd, basic_strategy, bot_name, seat_bot, table_name
from benchmarks.sinks import Sink, open_sink
from upcard_client import Connection, TableView
from upcard_protocol.commands import Answer, Join
from upcard_protocol.events import Answered
from upcard_protocol.strategy import Strategy, view_for

TIMED_EVERY = 10
"""One table in this many has the whole client in every seat, and is timed.

The others have it in one seat, whose view also decides for six sinks.
"""


class PacedCrowd(Crowd):
    def __init__(self) -> None:
        super().__init__()
        self.moves: list[tuple[float, float]] = []
        """When each was sent, and when the last player at its table had the state that shows it."""

    def latencies(self) -> list[float]:
        """In milliseconds."""
        return [1000 * (seen - sent) for sent, seen in self.moves]


class _Table:
    """Seven bots, of whom one at a time decides."""

    def __init__(self, crowd: PacedCrowd, url: str, number: int) -> None:
        self._crowd = crowd
        self._url = url
        self._number = number
        self._clients = 1 if number % TIMED_EVERY else SEATS
        self._bots: dict[str, Connection | Sink] = {}
        self._view: TableView
        self._all_have_seen = asyncio.Event()
        self._unaware = 0
        self._seen_at = 0.0

    async def fill(self) -> None:
        for seat in range(SEATS):
            name = bot_name(self._number, seat)
            if seat < self._clients:
                self._crowd.start(self._follow(seat, seated := asyncio.Event()))
                await asyncio.wait_for(seated.wait(), 30)
            else:
                sink = await open_sink(self._url, name, Join(table_name(self._number)))
                self._crowd.hold(sink.transport)
                self._bots[name] = sink

    async def play(self, decide: Strategy, think_seconds: float) -> None:
        await asyncio.sleep(think_seconds * random.random())
        while True:
            if seat := next((seat for seat in self._view.seats if seat.question), None):
                choice = decide(seat.question.kind, view_for(self._view, seat))
                self._all_have_seen.clear()
                self._unaware, sent = self._clients, time.monotonic()
                await self._bots[seat.name].send(Answer(seat.question.id, choice))
                await self._all_have_seen.wait()
                self._crowd.decisions += 1
                if self._clients == SEATS:
                    self._crowd.moves.append((sent, self._seen_at))
            await asyncio.sleep(think_seconds * random.uniform(0.5, 1.5))

    async def _follow(self, seat: int, seated: asyncio.Event) -> None:
        async with seat_bot(self._url, self._number, seat) as bot:
            self._bots[bot.name] = bot
            seated.set()
            async for state in bot:
                if seat == 0:
                    self._view = state.view
                    self._crowd.frames += 1
                for event in state.events:
                    if isinstance(event, Answered):
                        if event.timed_out:
                            raise RuntimeError(f"{event.name} ran out of time")
                        self._unaware -= 1
                        if not self._unaware:
                            self._seen_at = time.monotonic()
                            self._all_have_seen.set()


@contextlib.asynccontextmanager
async def paced_bots(url: str, tables: int, think_seconds: float) -> AsyncIterator[PacedCrowd]:
    """Fill the tables. Each starts to play as soon as it is full, so that no clock runs out."""
    at_once, decide = asyncio.Semaphore(20), basic_strategy()

    async def open_table(table: _Table) -> None:
        async with at_once:
            await table.fill()
        crowd.start(table.play(decide, think_seconds))

    async with PacedCrowd() as crowd:
        await asyncio.gather(*(open_table(_Table(crowd, url, n)) for n in range(tables)))
        yield crowd
