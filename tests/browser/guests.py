"""Other people at the table: bare websockets, which cost far less than a page or a terminal."""

import asyncio
import contextlib
import json

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.browser.browsers import PATIENCE_MS


class Guest:
    def __init__(self, name, socket):
        self.name = name
        self.view = {"seats": []}
        self._socket = socket
        self._answered = None
        self._pongs = 0
        self._changed = asyncio.Condition()

    async def send(self, command, **fields):
        await self._socket.send(json.dumps({"type": command, **fields}))

    def seat(self, name=None):
        wanted = name or self.name
        return next((seat for seat in self.view["seats"] if seat["name"] == wanted), {})

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE_MS / 1000), self._changed:
            await self._changed.wait_for(condition)

    async def answer(self, *choices):
        """Answer the next questions, each when it comes."""
        for choice in choices:
            await self.until(lambda: self._question() not in (None, self._answered))
            self._answered = self._question()
            await self.send("answer", question=self._answered, choice=choice)

    async def choose_ahead(self, choice):
        await self.until(lambda: "ahead" in self.seat())
        await self.send("answer", question=self.seat()["ahead"]["id"], choice=choice)

    async def play_safe(self):
        """If a question is open: bet the minimum, stand, or say no."""
        if (question := self.seat().get("question")) and question["id"] != self._answered:
            safe = {"bet": question.get("least"), "move": "stand"}
            await self.answer(safe.get(question["kind"], "no"))

    async def sync(self):
        """Wait until the server has dealt with what we sent, and we have read what it did."""
        pongs = self._pongs
        await self.send("ping")
        await self.until(lambda: self._pongs > pongs)

    async def listen(self):
        with contextlib.suppress(ConnectionClosed):
            async for message in (json.loads(frame) async for frame in self._socket):
                self.view = message.get("view", self.view)
                self._pongs += message["type"] == "pong"
                async with self._changed:
                    self._changed.notify_all()

    def _question(self):
        return self.seat().get("question", {}).get("id")


@contextlib.asynccontextmanager
async def connected(server, name):
    """A guest who has not said hello."""
    async with connect(server.url, subprotocols=["upcard.v2.json"], proxy=None) as socket:
        visitor = Guest(name, socket)
        listening = asyncio.create_task(visitor.listen())
        try:
            yield visitor
        finally:
            listening.cancel()
            await asyncio.gather(listening, return_exceptions=True)


@contextlib.asynccontextmanager
async def guest(server, name, password=None, **join):
    async with connected(server, name) as visitor:
        token = f"the token of {name}".ljust(16)
        await visitor.send("hello", name=name, token=token, password=password)
        await visitor.send("join", **join)
        await visitor.until(lambda: "name" in visitor.view)
        yield visitor


@contextlib.asynccontextmanager
async def crowd(server, names, **join):
    """These guests, who arrive in this order."""
    async with contextlib.AsyncExitStack() as stack:
        yield [await stack.enter_async_context(guest(server, name, **join)) for name in names]


async def play_safe(guests, until):
    async with asyncio.timeout(PATIENCE_MS / 1000):
        while not until():
            for visitor in guests:
                await visitor.play_safe()
            await asyncio.sleep(0.005)
