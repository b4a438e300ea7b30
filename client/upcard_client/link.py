"""Keeps a line to a table open: says hello, joins, and does both again whenever it drops."""

import asyncio
import contextlib
import random
import ssl
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from upcard_client.address import Address
from upcard_client.dialing import INCOMPATIBLE, UNREACHABLE, Line, TableError, dial
from upcard_protocol.commands import Answer, Command, Hello, Join, Leave
from upcard_protocol.events import RoundEnded
from upcard_protocol.messages import (
    Goodbye,
    Greeting,
    Joined,
    Notice,
    Refused,
    State,
    Tables,
    Welcome,
)
from upcard_protocol.record import RoundRecord
from upcard_protocol.refusals import Code
from upcard_protocol.rules import Rules
from upcard_protocol.view import TableView

RETRY_FOR_SECONDS = 120
FIRST_RETRY_SECONDS = 0.25
LONGEST_RETRY_SECONDS = 3
LEAVE_SECONDS = 2
MOST_UNREAD_UPDATES = 10_000


@dataclass(frozen=True)
class LinkChanged:
    """The link went down, and we are retrying; or it is up again."""

    up: bool


Update = State | Refused | Notice | Tables | LinkChanged
RecordKeeper = Callable[[str, RoundRecord, Rules], None]
"""Is given a server's id, a round of ours there, and its rules; perhaps more than once."""


class Link:
    """Reads all the time, so that pings are answered, and queues what it reads in `updates`."""

    greeting: Greeting
    _line: Line

    def __init__(
        self,
        address: Address,
        tls: ssl.SSLContext | None,
        hello: Hello,
        join: Join,
        keep: RecordKeeper | None,
    ) -> None:
        self.updates: asyncio.Queue[Update | Exception] = asyncio.Queue(MOST_UNREAD_UPDATES)
        self.hello = hello
        self.join = join
        """How to sit down again. Its `rounds` counts down as ours end."""
        self._address = address
        self._tls = tls
        self._keep = keep
        self._view: TableView | None = None
        self._heard_of_round = 0
        self._recent: tuple[RoundRecord, ...] = ()
        self._last_answer: tuple[str, Answer] | None = None
        """With its table, since each table numbers its own questions."""
        self._up = False

    async def open(self) -> State:
        """Connect for the first time, and return the table's first state."""
        self._line = await dial(self._address, self._tls)
        self.greeting = self._line.greeting
        if not self.hello.token:
            from upcard_client.keyring import token_for

            self.hello = replace(self.hello, token=token_for(self.greeting.server_id))
        return await self._enter(self.join)

    async def send(self, command: Command) -> None:
        """Send a command. While the link is down, an answer is held and anything else dropped."""
        if isinstance(command, Answer) and self._view:
            self._last_answer = (self._view.name, command)
        if self._up:
            await self._line.send(command)

    async def run(self) -> None:
        """Read until the server is gone for good, which is the last update."""
        try:
            while True:
                try:
                    await self._read()
                except TableError as error:
                    if error.code != UNREACHABLE:
                        raise
                    await self._reconnect()
        except Exception as error:
            self._up = False
            await self.updates.put(error)

    async def leave(self) -> None:
        """Give up the seat and close. `run` must have stopped."""
        if self._up:
            await self._line.send(Leave())
            with contextlib.suppress(TableError, TimeoutError):
                async with asyncio.timeout(LEAVE_SECONDS):
                    while True:
                        await self._receive()
        await self._line.close()

    async def _read(self) -> None:
        while True:
            if update := await self._receive():
                await self.updates.put(update)

    async def _receive(self) -> Update | None:
        message = await self._line.receive()
        if isinstance(message, State):
            return self._note(message)
        if isinstance(message, Goodbye):
            self._keep_records(message.recent)
            raise TableError(message.code, message.message)
        if isinstance(message, Refused) and message.code == Code.PAUSED:
            self._last_answer = None
        if isinstance(message, Joined):
            self._recent = message.recent
        return message if isinstance(message, Refused | Notice | Tables) else None

    async def _enter(self, join: Join) -> State:
        try:
            if self._line.greeting.needs_password and self.hello.password is None:
                raise TableError(Code.BAD_PASSWORD, "This server needs a password: --password.")
            await self._line.send(self.hello)
            welcome = await self._line.expect(Welcome)
            self.hello = replace(self.hello, name=welcome.name, suffix=None)
            await self._line.send(join)
            self._recent = (await self._line.expect(Joined)).recent
            state = self._note(await self._line.expect(State))
        except BaseException:
            await self._line.close()
            raise
        self._up = True
        return state

    async def _reconnect(self) -> None:
        self._up = False
        await self.updates.put(LinkChanged(up=False))
        give_up_at, delay = time.monotonic() + RETRY_FOR_SECONDS, FIRST_RETRY_SECONDS
        while time.monotonic() < give_up_at:
            await asyncio.sleep(delay * random.uniform(0.5, 1))
            delay = min(2 * delay, LONGEST_RETRY_SECONDS)
            try:
                state = await self._rejoin()
            except TableError as error:
                if error.code in (UNREACHABLE, Code.PAUSED):
                    continue
                raise
            await self.updates.put(LinkChanged(up=True))
            await self.updates.put(state)
            return
        raise TableError(
            UNREACHABLE, f"Lost {self._address} for two minutes. Join again when it is back."
        )

    async def _rejoin(self) -> State:
        assert self._view is not None
        self._line = await dial(self._address, self._tls)
        if self._line.greeting.server_id != self.greeting.server_id:
            await self._line.close()
            problem = f"The table is gone: a different server is at {self._address}. Join afresh."
            raise TableError(INCOMPATIBLE, problem)
        name, view = self.hello.name, self._view
        state = await self._enter(
            replace(
                self.join,
                table=view.name,
                seat=None,
                watch=not view.has_place(name),
                since=self._heard_of_round,
            )
        )
        if self._last_answer and (seat := state.view.seat_of(name)) and seat.question:
            table, answer = self._last_answer
            if (table, answer.question) == (view.name, seat.question.id):
                await self._line.send(answer)
        return state

    def _note(self, state: State) -> State:
        """Follow a state. The first after a reconnect gains the ends of rounds that we missed."""
        view = state.view
        # A round that ends as the rules change was played under the earlier view's.
        earlier = self._view if self._view and self._view.name == view.name else None
        self._view = earlier or view
        if self._recent:
            self._keep_records(self._recent)
            if earlier:
                ends = [RoundEnded(r) for r in self._recent if r.round > self._heard_of_round]
                missed = [end for end in ends if end not in state.events]
                state = replace(state, events=(*missed, *state.events))
            self._recent = ()
        self._heard_of_round = view.round - (view.phase not in ("result", "podium"))
        for event in state.events:
            if isinstance(event, RoundEnded) and event.record.seat_of(self.hello.name):
                self._keep_records([event.record])
                if self.join.rounds:
                    self.join = replace(self.join, rounds=max(self.join.rounds - 1, 1))
        self._view = view
        return state

    def _keep_records(self, records: Sequence[RoundRecord]) -> None:
        if self._keep and self._view and self.greeting.stores_rounds:
            for record in records:
                self._keep(self.greeting.server_id, record, self._view.rules)
