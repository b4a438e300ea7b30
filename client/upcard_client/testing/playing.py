"""One call of `play`. The players' sockets are on the server's loop, but their scripts run on the
caller's thread: so a debugger works in one, and it may itself drop a link or restart the server.
"""

import asyncio
import contextlib
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from upcard_client.bots.bot import SIT_OUT, Bot
from upcard_client.net.connection import Connection, connect
from upcard_client.net.tasks import in_background
from upcard_client.session.updates import LinkChanged, TableError
from upcard_client.testing.describing import describe_question, describe_record, describe_table
from upcard_client.testing.house import House
from upcard_client.testing.loop import LoopThread
from upcard_client.testing.players import Answers, Player, PlayError, script_for
from upcard_protocol.events import MatchEnded, RoundEnded
from upcard_protocol.messages import State
from upcard_protocol.record import RoundRecord
from upcard_protocol.refusals import Refusal
from upcard_protocol.strategy import View
from upcard_protocol.view import Question, TableView
from upcard_server.pit.pit import Pit

SECONDS_FOR_OTHERS = 10.0
"""How long a client that is not one of the players may keep them waiting."""
SECONDS_IN_TRANSIT = 0.2
"""Some systems deliver over loopback a moment after the send has returned."""

_Records = dict[tuple[int, int, str], RoundRecord]
"""By a tournament's stage, the round and the table, which is the order that they are given in."""


class _Seat:
    """One player's connection, and the rounds that it has seen."""

    def __init__(self, script: Answers | Bot, table: Connection, rounds: int | None) -> None:
        self.script = script
        self.table = table
        self.is_playing = True
        self.is_up = True
        self.fault: str | None = None
        self.rounds_played = 0
        self._rounds = rounds
        self._round_sat_out = 0
        """The round that a bet of 0 is missing, if any."""

    async def follow(self, records: _Records, news: asyncio.Event) -> None:
        try:
            async for update in self.table.updates():
                news.set()
                if isinstance(update, State):
                    await self._note(update, records)
                elif isinstance(update, LinkChanged):
                    self.is_up = update.up
        except TableError as error:
            self.fault = str(error)
            news.set()

    async def answer(self, question: Question, choice: str | int) -> None:
        table = self.table
        if question != table.question:  # the script has moved the clock, or had itself skipped
            return
        if isinstance(self.script, Bot) and question.kind == "bet" and choice == SIT_OUT:
            # As with `blackjack bot`, somebody has to play, or no card would ever be dealt.
            others = any(seat.status == "here" and seat != table.seat for seat in table.view.seats)
            if others and not (table.view.tournament and table.view.tournament.race):
                self._round_sat_out = table.view.round
                await table.sit_out()
                return
            choice = table.view.rules.min_bet
        await table.answer(choice)

    @property
    def question(self) -> Question | None:
        return None if self._round_sat_out else self.table.question

    @property
    def is_knocked_out(self) -> bool:
        tournament = self.table.view.tournament
        return bool(tournament and tournament.stage and not self.table.seat)

    async def _note(self, state: State, records: _Records) -> None:
        for event in state.events:
            if isinstance(event, RoundEnded) and self.is_playing:
                await self._count(event.record, records)
            elif isinstance(event, MatchEnded) and self._rounds is None:
                self.is_playing = False
        if (tournament := state.view.tournament) and tournament.champion:
            self.is_playing = False

    async def _count(self, record: RoundRecord, records: _Records) -> None:
        was_sat_out = record.round == self._round_sat_out
        if was_sat_out or record in self.table.records:
            stage = record.tournament.stage if record.tournament else 0
            records[stage, record.round, record.table] = record
            self.rounds_played += 1
            self.is_playing = self.rounds_played != self._rounds
        if was_sat_out and self.is_playing:
            self._round_sat_out = 0
            await self.table.sit_out(False)


class _Turn(NamedTuple):
    seat: _Seat
    question: Question
    me: View
    view: TableView


class Play:
    """Seats the players, and puts each question to its script."""

    def __init__(self, house: House, loop: LoopThread, rng: random.Random) -> None:
        self._house = house
        self._loop = loop
        self._rng = rng
        self._seats: list[_Seat] = []
        self._records: _Records = {}
        self._news = asyncio.Event()
        self._connections = contextlib.AsyncExitStack()

    def run(self, players: Sequence[Player], rounds: int | None) -> list[RoundRecord]:
        __tracebackhide__ = True
        scripts = [script_for(player) for player in players]
        try:
            self._loop.call(self._sit_down(scripts, rounds))
            while turn := self._loop.call(self._next_turn()):
                self._take(turn)
        finally:
            self._loop.call(self._connections.aclose())
        records = [record for _, record in sorted(self._records.items())]
        if not records:
            raise PlayError(_explained(self._seats[0], "was dealt no round"))
        for seat in self._seats:
            if isinstance(seat.script, Answers) and seat.script.left:
                name, left = seat.table.name, list(seat.script.left)
                last = [describe_record(record) for record in records if record.seat_of(name)][-1:]
                raise PlayError("\n".join([f"{name} has answers left over: {left}", *last]))
        return records

    def _take(self, turn: _Turn) -> None:
        __tracebackhide__ = True
        seat, question, me, view = turn
        script = seat.script
        asked = f"{seat.table.name} was asked: {describe_question(question)}"
        try:
            if isinstance(script, Answers):
                choice = script.decide(question.kind, me)
            else:
                with script.in_workspace(), _random_from(self._rng):
                    choice = script.decide(question.kind, me)
            self._loop.call(seat.answer(question, choice))
        except (PlayError, Refusal) as error:
            raise PlayError(f"{asked}. {error}\n{describe_table(view)}") from None
        except Exception as error:
            error.add_note(f"{asked}\n{describe_table(view)}")
            raise

    async def _sit_down(self, scripts: list[Answers | Bot], rounds: int | None) -> None:
        house, enter = self._house, self._connections.enter_async_context
        password = house.hub.config.password
        await self._loop.until_idle()
        with house.holding_the_deal():
            for number, script in enumerate(scripts, start=1):
                name = f"player-{number}"
                table = await enter(
                    connect(house.address, name=name, rounds=rounds, password=password)
                )
                self._seats.append(_Seat(script, table, rounds))
        pits = house.hub.lobby.pits.values()
        if rounds is None and not any(map(_has_contest, pits)):
            raise ValueError("With no match or tournament, play would never end. Give `rounds`.")
        await enter(in_background(seat.follow(self._records, self._news) for seat in self._seats))

    async def _next_turn(self) -> _Turn | None:
        """Who is to answer, keeping the tables in step. None once all have played their rounds."""
        while True:
            await self._loop.until_idle()
            playing = [seat for seat in self._seats if seat.is_playing]
            if all(seat.is_knocked_out for seat in playing):
                return None
            for seat in playing:
                if seat.fault:
                    raise PlayError(_explained(seat, f"cannot play on: {seat.fault}"))
            # Waiting for those who are reconnecting keeps the order of the answers the same.
            all_up = all(seat.is_up for seat in playing)
            for seat in sorted(playing, key=lambda seat: seat.rounds_played):
                if all_up and (question := seat.question):
                    return _Turn(seat, question, seat.table.me, seat.table.view)
            await self._wait_for_news(playing[0], is_reconnecting=not all_up)

    async def _wait_for_news(self, seat: _Seat, is_reconnecting: bool) -> None:
        """Wait for any update. If nothing outside the test could bring one, give up soon."""
        hub, ours = self._house.hub, {seat.table.name for seat in self._seats}
        has_company = any(hub.names[person] not in ours for person in hub.guests)
        patient = is_reconnecting or has_company or self._house.clock is None
        self._news.clear()
        try:
            async with asyncio.timeout(SECONDS_FOR_OTHERS if patient else SECONDS_IN_TRANSIT):
                await self._news.wait()
        except TimeoutError:
            raise PlayError(_explained(seat, "is waiting, and the table does not go on")) from None


def _has_contest(pit: Pit) -> bool:
    return bool(pit.setup.match_rounds or pit.is_gathering or pit.running_tournament)


def _explained(seat: _Seat, problem: str) -> str:
    return f"{seat.table.name} {problem}\n{describe_table(seat.table.view)}"


@contextlib.contextmanager
def _random_from(rng: random.Random) -> Iterator[None]:
    """Have `random` follow the server's seed, so that a strategy that uses it repeats too."""
    outside = random.getstate()
    random.setstate(rng.getstate())
    try:
        yield
    finally:
        rng.setstate(random.getstate())
        random.setstate(outside)
