"""The one way to a table, for people, bots and tests alike."""

import asyncio
import contextlib
import dataclasses
import ssl
from collections.abc import AsyncIterator

from msgspec.structs import replace

from upcard_client.address import Address
from upcard_client.link import Link, LinkChanged, RecordKeeper, Update
from upcard_client.proof import ShoeCheck, Verdict
from upcard_protocol.commands import Answer, Command, Hello, Join, OpenTable, Say, SitOut
from upcard_protocol.events import MatchEnded, RoundEnded
from upcard_protocol.messages import Refused, State
from upcard_protocol.record import RoundRecord
from upcard_protocol.refusals import NOTHING_ASKED, Code, Refusal, checked_bet
from upcard_protocol.rules import MOST_SEATS
from upcard_protocol.strategy import View, view_for
from upcard_protocol.text import MOST_CHAT_LENGTH
from upcard_protocol.view import Question, SeatView, TableView


class Connection:
    """A place at a table. Iterate over it for each `State`, and `answer` its `question`.

    The properties describe the state that was handed out last. A dropped link is mended unseen.
    Iteration ends after the `rounds` given to `connect`, or raises `TableError`.
    """

    def __init__(self, link: Link, first: State, rounds: int | None, spectator: bool) -> None:
        self.name = link.hello.name
        """Our name, as the server spells it."""
        self.state = first
        self.records: list[RoundRecord] = []
        """The rounds that this state ended: ours or, for a spectator, all of them."""
        self.verdicts: list[Verdict] = []
        """What this state showed of the shuffle's honesty."""
        self._check = ShoeCheck(self.name)
        self._link = link
        self._unread: State | None = first
        self._rounds_left = rounds
        self._spectator = spectator
        self._answered: tuple[str, int] | None = None

    @property
    def view(self) -> TableView:
        """The table, as everyone sees it."""
        return self.state.view

    @property
    def seat(self) -> SeatView | None:
        """Our seat, if we have one."""
        return self.view.seat_of(self.name)

    @property
    def me(self) -> View:
        """Our hand, the dealer's card and the rest of what a strategy is given."""
        return view_for(self.view, self.seat)

    @property
    def verdict(self) -> Verdict | None:
        """What we found of the last shoe. A mismatch is never forgotten."""
        return self._check.verdict

    @property
    def question(self) -> Question | None:
        """What the table is waiting for us to answer."""
        seat = self.seat
        if seat is None or seat.question is None or self.view.paused or self._rounds_left == 0:
            return None
        return None if (self.view.name, seat.question.id) == self._answered else seat.question

    async def answer(self, choice: str | int) -> None:
        """Answer `question` with one of its options, or a bet. Raises `Refusal` if it may not."""
        question, seat = self.question, self.seat
        if question is None or seat is None:
            raise Refusal(Code.NOT_ASKED, NOTHING_ASKED)
        if question.kind == "bet":
            checked_bet(choice, self.view.rules, seat.chips)
        elif choice not in question.options:
            offered = ", ".join(question.options)
            raise Refusal(Code.NOT_ON_OFFER, f"{choice!r} is not on offer. Choose from: {offered}.")
        self._answered = (self.view.name, question.id)
        await self.send(Answer(question.id, choice))

    async def sit(self, table: str | None = None, seat: int | None = None) -> None:
        """Sit down, or change seats, at this table or another."""
        await self.send(replace(self._link.join, table=table, seat=seat, watch=False))

    async def open_table(self, preset: str) -> None:
        """Open a new table from a preset, and sit down at it."""
        await self.send(OpenTable(preset, self._link.join.rounds, self._link.join.lingers))

    async def watch(self, table: str | None = None) -> None:
        """Give up any seat, and watch this table or another."""
        await self.send(Join(table, watch=True))

    async def sit_out(self, out: bool = True) -> None:
        """Keep the seat but miss rounds; with False, come back."""
        await self.send(SitOut(out))

    async def say(self, text: str) -> None:
        """Chat to the table."""
        await self.send(Say(text[:MOST_CHAT_LENGTH]))

    async def send(self, command: Command) -> None:
        """Send any command of the protocol, unchecked. A refusal comes through `updates`."""
        await self._link.send(command)

    async def updates(self) -> AsyncIterator[Update]:
        """Each state, and also refusals, notices, lobbies and changes of the link."""
        while self._rounds_left != 0:
            update = self._unread or await self._link.updates.get()
            self._unread = None
            if isinstance(update, Exception):
                raise update
            if isinstance(update, State):
                self.verdicts = self._check.follow(update)
                update = self.state = self._count_rounds(update)
            elif isinstance(update, LinkChanged):
                self._check.lose_track()
            elif isinstance(update, Refused) and self._answered == (
                self.view.name,
                update.question,
            ):
                # Only a pause refuses a checked answer to a question that is still open.
                self._answered = None if update.code == Code.PAUSED else self._answered
            yield update

    async def __aiter__(self) -> AsyncIterator[State]:
        async for update in self.updates():
            if isinstance(update, State):
                yield update

    def _count_rounds(self, state: State) -> State:
        self.records = []
        for index, event in enumerate(state.events):
            if isinstance(event, RoundEnded) and (
                self._spectator or event.record.seat_of(self.name)
            ):
                self.records.append(event.record)
                if self._rounds_left:
                    self._rounds_left -= 1
                if self._rounds_left == 0:
                    podium = [
                        e for e in state.events[index : index + 2] if isinstance(e, MatchEnded)
                    ]
                    return replace(state, events=(*state.events[: index + 1], *podium))
        return state


@contextlib.asynccontextmanager
async def connect(
    address: str | Address = "127.0.0.1",
    *,
    name: str | None = None,
    table: str | None = None,
    seat: int | None = None,
    watch: bool = False,
    rounds: int | None = None,
    password: str | None = None,
    token: str | None = None,
    tls: ssl.SSLContext | None = None,
    suffix: int | None = None,
    lingers: bool = False,
    keep: RecordKeeper | None = None,
) -> AsyncIterator[Connection]:
    """Sit down at a table, or `watch` it, for the length of the block. Raises `TableError`.

    With no `name`, it is the first free one of `bot`, `bot-2`...; `suffix=0` asks the same for any
    name. With no `table`, it is the first with a free seat. The `token` that proves the name is by
    default kept in the data folder. `lingers` asks, when alone, for a `continue` question after
    each result, and `keep` is handed each round of ours that the server stores.
    """
    if rounds is not None and rounds < 1:
        raise ValueError("rounds must be at least 1")
    if seat is not None and not 1 <= seat <= MOST_SEATS:
        raise ValueError(f"seat must be from 1 to {MOST_SEATS}")
    place = Address.parse(address) if isinstance(address, str) else address
    if tls:  # whoever brings a certificate does not want their token sent in the clear
        place = dataclasses.replace(place, tls=True)
    hello = Hello(name or "bot", token or "", password, suffix if name else suffix or 0, watch)
    link = Link(place, tls, hello, Join(table, seat, watch, rounds, lingers=lingers), keep)
    first = await link.open()
    reading = asyncio.create_task(link.run())
    try:
        yield Connection(link, first, rounds, spectator=watch)
    finally:
        reading.cancel()
        await asyncio.wait([reading])
        await link.leave()
