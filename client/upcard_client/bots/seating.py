"""Plays a strategy at a live table, over the same socket as a person."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Callable

from upcard_client.bots.bot import FUNCTION_FOR, SIT_OUT, Bot
from upcard_client.bots.student import Student
from upcard_client.net.connection import Connection
from upcard_client.output.errors import Failure
from upcard_client.session.narration import verdict_remark
from upcard_client.session.updates import LinkChanged, Update
from upcard_client.study.coach.shoe import OddsError
from upcard_protocol.messages import State
from upcard_protocol.rule_checks import RulesError
from upcard_protocol.rules import Rules
from upcard_protocol.view import Question

MAX_SECONDS_OUT = 20.0
"""A table gives away the seat of someone who has sat out for a minute, so a bot returns sooner."""
MAX_MISSES, _SECONDS_FOR_MISSES = 40, 10
"""Missing a round takes two unasked messages, and a server drops a client that sends too many."""


async def play_by(
    bot: Bot | Student,
    table: Connection,
    warn: Callable[[str], None],
    updates: AsyncIterator[Update] | None = None,
) -> None:
    """Answer the table's questions until its updates end. Raises `StudentOut`."""

    def tell(text: str) -> None:
        warn(f"{table.name}: {text}")

    prepared_for: Rules | None = None
    seat = _SittingOut(table, tell)
    try:
        async for update in updates or table.updates():
            if isinstance(update, LinkChanged):
                tell("reconnected" if update.up else "connection lost; retrying")
                seat.forget_requests()
            if not isinstance(update, State):
                continue
            for verdict in table.verdicts:
                if verdict.result == "mismatch":
                    tell(verdict_remark(verdict).text)
            if update.view.rules != prepared_for:
                prepared_for = update.view.rules
                await prepare(bot, prepared_for)
            await seat.come_back_if_due()
            if (question := table.question) and question.id != seat.sat_out_on:
                choice = await _decide(bot, question, table, tell)
                if question.kind == "bet" and choice == SIT_OUT:
                    await seat.miss_round(question)
                else:
                    await table.answer(choice)
    finally:
        seat.stop_timer()


async def prepare(bot: Bot | Student, rules: Rules) -> None:
    """Do a strategy's slow work for a table, off the event loop."""
    if isinstance(bot, Student):
        return await bot.prepare(rules)
    try:
        await asyncio.to_thread(bot.prepare, rules)
    except (OddsError, RulesError) as error:
        raise Failure(f"A chart or a plan cannot play at this table. {error}") from None


async def _decide(
    bot: Bot | Student, question: Question, table: Connection, tell: Callable[[str], None]
) -> str | int:
    kind, view = question.kind, table.me
    if kind not in FUNCTION_FOR and question.least is not None:
        return question.least
    answer = await bot.answer(kind, view) if isinstance(bot, Student) else bot.answer(kind, view)
    if answer.fault:
        tell(answer.fault)
    return answer.choice


class _SittingOut:
    """Sits a bot out for a round when it bets 0, and brings it back from any sitting out."""

    def __init__(self, table: Connection, tell: Callable[[str], None]) -> None:
        self._table = table
        self._tell = tell
        self.sat_out_on: int | None = None
        """The id of the question that was answered by sitting out."""
        self._missed_round = 0
        self._stalled_round = 0
        """A round that nobody bet on. With no cards dealt, the count would never change."""
        self._sat_out_at: deque[float] = deque(maxlen=MAX_MISSES)
        self._explained: set[str] = set()
        self._coming_back = False
        self._timer: asyncio.Task[None] | None = None

    async def miss_round(self, question: Question) -> None:
        table = self._table
        if why_not := self._why_it_must_bet():
            if why_not not in self._explained:
                self._explained.add(why_not)
                self._tell(f"{why_not}, a bet of 0 becomes the minimum.")
            await table.answer(table.view.rules.min_bet)
        else:
            self.sat_out_on, self._missed_round = question.id, table.view.round
            self._sat_out_at.append(time.monotonic())
            await table.sit_out()
            self.stop_timer()
            self._timer = asyncio.create_task(self._come_back_later())

    async def come_back_if_due(self) -> None:
        view, seat = self._table.view, self._table.seat
        if seat is None or seat.status != "sitting_out":
            self._coming_back = False
            return
        still_betting = view.phase == "betting" and view.round == self._missed_round
        if not still_betting and not self._coming_back:
            if view.phase == "waiting":
                self._stalled_round = view.round
            self._coming_back = True
            self.stop_timer()
            await self._table.sit_out(False)

    def forget_requests(self) -> None:
        """After a dropped link, the server may not have had our last request."""
        self.sat_out_on, self._coming_back = None, False

    def stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _why_it_must_bet(self) -> str | None:
        view, times = self._table.view, self._sat_out_at
        if self._table.me.tournament:
            return "in a tournament"
        if len(view.seats) == 1 or view.round == self._stalled_round:
            return "when nobody else is playing"
        if len(times) == times.maxlen and time.monotonic() - times[0] < _SECONDS_FOR_MISSES:
            return f"after {MAX_MISSES} rounds out in {_SECONDS_FOR_MISSES} seconds"
        return None

    async def _come_back_later(self) -> None:
        await asyncio.sleep(MAX_SECONDS_OUT)
        await self._table.sit_out(False)
