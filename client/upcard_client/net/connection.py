"""`connect` and `Connection`: the public API through which a script plays at a table."""

import contextlib
import ssl
from collections.abc import AsyncIterator

from upcard_client.net.address import Address
from upcard_client.net.driver import Driver
from upcard_client.session.client import Client
from upcard_client.session.journal_hooks import EventHook, JournalHooks, RecordHook
from upcard_client.session.shuffle_check import Verdict
from upcard_client.session.updates import Update
from upcard_protocol.commands import Command, Hello, Join, SitOut
from upcard_protocol.messages import State
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import MAX_SEATS
from upcard_protocol.strategy import View
from upcard_protocol.view import Question, SeatView, TableView


class Connection:
    """A place at a table. Iterate over it for each `State`, and `answer` its `question`.

    The properties describe the state that was handed out last. It reconnects by itself.
    Iteration ends after the `rounds` given to `connect`, or raises `TableError`.
    """

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._client = driver.client

    @property
    def name(self) -> str:
        """Our name, as the server spells it."""
        return self._client.name

    @property
    def state(self) -> State:
        """The view, and the events that led to it."""
        return self._client.moment.state

    @property
    def view(self) -> TableView:
        """The table, as everyone sees it."""
        return self._client.view

    @property
    def seat(self) -> SeatView | None:
        """Our seat, if we have one."""
        return self._client.seat

    @property
    def me(self) -> View:
        """Our hand, the dealer's card and the rest of what a strategy is given."""
        return self._client.me

    @property
    def records(self) -> list[RoundRecord]:
        """The rounds that this state ended: ours or, for a spectator, all of them."""
        return self._client.moment.records

    @property
    def verdicts(self) -> list[Verdict]:
        """The results of the shuffle checks that this state completed."""
        return self._client.moment.verdicts

    @property
    def verdict(self) -> Verdict | None:
        """The result of checking the last shoe's shuffle, or any earlier mismatch."""
        return self._client.moment.verdict

    @property
    def question(self) -> Question | None:
        """What the table is waiting for us to answer."""
        return self._client.question

    @property
    def ahead(self) -> Question | None:
        """What we will be asked when our turn comes. `choose_ahead` answers it now."""
        return self._client.ahead

    async def answer(self, choice: str | int) -> None:
        """Answer `question` with one of its options, or a bet. Raises `Refusal` if it may not."""
        self._client.answer(choice)

    async def choose_ahead(self, choice: str | int | None) -> None:
        """Answer `ahead` in secret, for the table to play in our turn. Raises as `answer` does.

        Until then another call changes the choice, and None withdraws it.
        """
        self._client.choose_ahead(choice)

    async def sit(self, table: str | None = None, seat: int | None = None) -> None:
        """Sit down, or change seats, at this table or another."""
        self._client.sit(table, seat)

    async def open_table(self, preset: str) -> None:
        """Open a new table from a preset, and sit down at it."""
        self._client.open_table(preset)

    async def watch(self, table: str | None = None) -> None:
        """Give up any seat, and watch this table or another."""
        self._client.send(Join(table, watch=True))

    async def sit_out(self, out: bool = True) -> None:
        """Keep the seat but miss rounds; with False, come back."""
        self._client.send(SitOut(out))

    async def say(self, text: str) -> None:
        """Chat to the table."""
        self._client.say(text)

    async def send(self, command: Command) -> None:
        """Send any command of the protocol, unchecked. A refusal comes through `updates`."""
        self._client.send(command)

    def updates(self) -> AsyncIterator[Update]:
        """Each state, and also refusals, notices, lobbies and changes of the link."""
        return self._driver.updates()

    async def __aiter__(self) -> AsyncIterator[State]:
        async for update in self.updates():
            if isinstance(update, State):
                yield update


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
    keep: RecordHook | None = None,
    keep_event: EventHook | None = None,
) -> AsyncIterator[Connection]:
    """Sit down at a table, or `watch` it, for the length of the block. Raises `TableError`.

    With no `name`, it is the first free one of `bot`, `bot-2`...; `suffix=0` asks the same for any
    name. With no `table`, it is the first with a free seat. The `token` that proves the name is by
    default kept in the data folder. `lingers` asks, when alone, for a `continue` question after
    each result, and `keep` is handed each round of ours that the server stores, and
    `keep_event` each end of a contest and change of name.
    """
    if rounds is not None and rounds < 1:
        raise ValueError("rounds must be at least 1")
    if seat is not None and not 1 <= seat <= MAX_SEATS:
        raise ValueError(f"seat must be from 1 to {MAX_SEATS}")
    place = Address.parse(address) if isinstance(address, str) else address
    hello = Hello(name or "bot", token or "", password, suffix if name else suffix or 0, watch)
    client = Client(
        hello, Join(table, seat, watch, rounds, lingers=lingers), JournalHooks(keep, keep_event)
    )
    async with Driver(client, place, tls) as driver:
        yield Connection(driver)
