"""A real server on loopback with a fake clock, and bare websocket clients for it."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from tests.fake_clock import FakeClock
from upcard_protocol import SUBPROTOCOL
from upcard_protocol.cards import parse_cards
from upcard_protocol.codec import decode_message, encode
from upcard_protocol.commands import Admin, Answer, Hello, Join
from upcard_protocol.events import RoundEnded
from upcard_protocol.messages import Greeting, Joined, Notice, Refused, State, Welcome
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import PRESETS
from upcard_protocol.view import Question, TableView
from upcard_server.game.chance import Chance, seeded_secrets
from upcard_server.hub.config import Config
from upcard_server.net.binding import bind
from upcard_server.net.listener import Server, run_server
from upcard_server.pit.saved import Setup
from upcard_server.table.settings import Pacing

ADMIN_KEY = "key-of-the-host"
PATIENCE_SECONDS = 30
"""Only a failing test waits this long."""


def token_of(name: str) -> str:
    return f"secret-token-of-{name}"


def timid_robot(rules):
    return lambda kind, view: {"bet": rules.min_bet, "move": "stand", "rebuy": "yes"}.get(
        kind, "no"
    )


def is_away(name: str) -> Callable[[TableView], bool]:
    return lambda view: any((s.name, s.status) == (name, "away") for s in view.seats)


async def eventually(condition: Callable[[], object]) -> None:
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not condition():
            await asyncio.sleep(0.001)


class Client:
    """Keeps every frame. `next` reads on through them, and `view` is the last that it passed."""

    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.name = ""
        self.frames: list[bytes] = []
        self.records: list[RoundRecord] = []
        self.view: TableView | None = None
        self.unread: asyncio.Queue[bytes | None] = asyncio.Queue()
        self.reader = asyncio.create_task(self._read())

    async def send(self, command) -> None:
        await self.socket.send(encode(command))

    async def next(self, kinds, where=lambda _: True):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while frame := await self.unread.get():
                message = decode_message(frame)
                if isinstance(message, State):
                    self.view = message.view
                    self.records += [e.record for e in message.events if isinstance(e, RoundEnded)]
                if isinstance(message, kinds) and where(message):
                    return message
        raise ConnectionError(f"closed while waiting for {kinds}")

    async def refusal(self, command) -> str:
        await self.send(command)
        return (await self.next(Refused)).code

    async def hello(self, name: str, **fields) -> Welcome | Refused:
        await self.send(Hello(name, **{"token": token_of(name), **fields}))
        reply = await self.next(Welcome | Refused)
        self.name = getattr(reply, "name", "")
        return reply

    async def join(self, *arguments, **fields) -> Joined:
        await self.send(Join(*arguments, **fields))
        joined = await self.next(Joined)
        await self.next(State)
        return joined

    async def sees(self, condition: Callable[[TableView], object]) -> TableView:
        if not (self.view and condition(self.view)):
            await self.next(State, lambda state: condition(state.view))
        return self.view

    @property
    def seat(self):
        return self.view.seat_of(self.name)

    async def asked(self) -> Question:
        await self.sees(lambda _: self.seat and self.seat.question)
        return self.seat.question

    async def answer(self, choice: str | int) -> None:
        """Answer the next question, and wait to see that taken."""
        question = await self.asked()
        await self.send(Answer(question.id, choice))
        await self.sees(lambda _: not self.seat or self.seat.question != question)

    async def play(self, rounds: int) -> None:
        """Bet the minimum and stand, until this many rounds have been seen to end."""
        while True:
            await self.sees(lambda _: len(self.records) >= rounds or self.seat.question)
            if len(self.records) >= rounds:
                return
            await self.answer(timid_robot(self.view.rules)(self.seat.question.kind, None))

    async def round_trip(self) -> None:
        """Afterwards the server has read what we sent, and we have what it had sent by then."""
        for _ in range(2):
            await (await self.socket.ping())

    async def closed(self) -> int:
        await asyncio.wait_for(asyncio.shield(self.reader), PATIENCE_SECONDS)
        return self.socket.close_code

    def cut(self) -> None:
        self.socket.transport.abort()

    async def _read(self) -> None:
        with contextlib.suppress(ConnectionClosed):
            async for frame in self.socket:
                self.frames.append(frame)
                self.unread.put_nowait(frame)
        self.unread.put_nowait(None)


class Rig:
    def __init__(self, server: Server, clock: FakeClock) -> None:
        self.server = server
        self.hub = server.hub
        self.clock = clock
        self.clients: list[Client] = []

    async def dial(self, scheme: str = "ws", **options) -> Client:
        usual = {"subprotocols": [SUBPROTOCOL], "proxy": None, "ping_interval": None}
        socket = await connect(f"{scheme}://127.0.0.1:{self.server.port}", **usual | options)
        self.clients.append(Client(socket))
        return self.clients[-1]

    async def guest(self, name: str, **options) -> Client:
        client = await self.dial(**options)
        await client.next(Greeting)
        assert await client.hello(name) == Welcome(name)
        return client

    async def player(self, name: str, *table: str, **join) -> Client:
        client = await self.guest(name)
        await client.join(*table, **join)
        return client

    async def control(self, control, table: str | None = None) -> Notice | Refused:
        host = await self.dial()
        await host.send(Admin(ADMIN_KEY, control, table))
        reply = await host.next(Notice | Refused)
        await host.socket.close()
        return reply

    async def pass_time(self, seconds: float) -> None:
        """Move the clock on, with every client that is reading showing signs of life."""
        while seconds > 0:
            for client in self.clients:
                if client.socket.transport.is_reading():
                    with contextlib.suppress(ConnectionClosed):
                        await client.round_trip()
            self.clock.advance(min(seconds, 5))
            seconds -= 5

    def connection_of(self, name: str):
        return self.hub.guests.get(self.hub.people.called(name))

    async def drop(self, client: Client) -> None:
        client.cut()
        await eventually(lambda: not self.connection_of(client.name))

    async def get(self, path: str) -> str:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.server.port)
        with contextlib.closing(writer):
            writer.write(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
            return (await reader.read()).decode()


@contextlib.asynccontextmanager
async def serving(
    *presets: str, cards: str = "", seed: int = 1, store=None, tls=None, site=None, **settings
) -> AsyncIterator[Rig]:
    """A table for each preset, or for `casino`. `cards` are stacked on each first shoe."""
    chance = Chance(seeded_secrets(seed), top=parse_cards(cards, 1), practice=bool(cards))
    usual = {
        "tables": {name: Setup(PRESETS[name]) for name in presets or ["casino"]},
        "robots": timid_robot,
        "pacing": Pacing("instant"),
        "chance": lambda _rules: chance,
        "admin_key": ADMIN_KEY,
    }
    clock = FakeClock()
    config = Config(**usual | settings)
    async with run_server(config, bind("127.0.0.1", 0), store, tls, clock, site=site) as server:
        rig = Rig(server, clock)
        try:
            yield rig
        finally:
            await server.stop()
            for client in rig.clients:
                client.cut()
                await client.reader


TWO_HANDS = "TS 9S 7D 9H 8C TD"
"""For two players: 19 and 17, against a dealer's 17."""


async def mid_round(rig: Rig, *table: str) -> tuple[Client, Client]:
    """Ada and Bo have each bet 10, and the cards are dealt."""
    ada, bo = await rig.player("ada", *table), await rig.player("bo", *table)
    await ada.answer(10)
    await bo.answer(10)
    await ada.sees(lambda view: view.phase == "playing")
    return ada, bo
