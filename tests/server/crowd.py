"""Guests at a server from `upcard_client.testing`, who keep all that they are sent."""

import asyncio
import contextlib

from tests.server.net.rig import eventually
from upcard_client import TableError
from upcard_protocol.events import RoundEnded
from upcard_protocol.messages import Notice, Refused, State


def meek(table):
    """Bets the minimum and stands."""
    question = table.question
    return question.least or {"move": "stand", "rebuy": "yes"}.get(question.kind, "no")


class Guest:
    """`plays` is given the connection at each question, and may give None to leave it open."""

    def __init__(self, table, plays):
        self.table = table
        self.plays = plays
        self.updates = []
        self.error = None

    async def run(self):
        try:
            async for update in self.table.updates():
                self.updates.append(update)
                await self.play()
        except TableError as error:
            self.error = error

    async def play(self):
        if self.table.question and self.plays and (choice := self.plays(self.table)) is not None:
            await self.table.answer(choice)

    @property
    def view(self):
        return self.table.view

    @property
    def views(self):
        return [state.view for state in self.got(State)]

    @property
    def records(self):
        return [event.record for event in self.told(RoundEnded)]

    def got(self, kind):
        return [update for update in self.updates if isinstance(update, kind)]

    def told(self, kind):
        return [e for state in self.got(State) for e in state.events if isinstance(e, kind)]

    async def reply_to(self, command, kind=Notice | Refused):
        before = len(self.got(kind))
        await self.table.send(command)
        await eventually(lambda: len(self.got(kind)) > before)
        return self.got(kind)[before]


class Crowd:
    """Use it with `async with`."""

    def __init__(self, server):
        self.server = server
        self.guests = {}
        self._stack = contextlib.AsyncExitStack()

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    def __getitem__(self, name):
        return self.guests[name]

    def __iter__(self):
        return iter(self.guests.values())

    async def add(self, name, plays=None, **options):
        table = await self._stack.enter_async_context(self.server.connect(name, **options))
        self.guests[name] = guest = Guest(table, plays)
        self._stack.callback(asyncio.create_task(guest.run()).cancel)
        return guest

    async def fill(self, count, plays=None):
        return [await self.add(f"p{len(self.guests) + 1}", plays) for _ in range(count)]

    async def play(self, plays=meek):
        for guest in self:
            guest.plays = plays
            await guest.play()

    async def settle(self):
        """Wait until nobody has anything more to say."""
        heard = None
        while heard != (heard := sum(len(guest.updates) for guest in self)):
            self.server.advance(0)
            for _ in range(5):
                await asyncio.sleep(0.001)

    async def advance(self, seconds):
        await self.settle()
        await asyncio.to_thread(self.server.advance, seconds)
        await self.settle()
