"""Line mode's conversation: tell what happens, ask what is asked, and act on what is typed."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from upcard_client.coach import adviser
from upcard_client.lines import answers
from upcard_client.lines.blackjack_talk import BlackjackTalk, remark_line
from upcard_client.lines.console import Console
from upcard_client.lines.duel_talk import DuelTalk
from upcard_client.link import Update
from upcard_client.racing import first_of
from upcard_client.sitting import Sitting
from upcard_client.slash import run_slash, slash_help
from upcard_client.wording import standing_line, table_facts
from upcard_protocol.messages import State, Tables
from upcard_protocol.record import RoundRecord
from upcard_protocol.refusals import Refusal
from upcard_protocol.view import Question, SeatView

_SITTING_OUT = ":ask :> You are sitting out. Press Enter to come back: "


class _Aside(NamedTuple):
    """A question of the client's own, which comes before the table's."""

    prompt: str
    act: Callable[[str], None]


class Dialogue:
    """One sitting in line mode."""

    def __init__(
        self, sitting: Sitting, console: Console, on_record: Callable[[RoundRecord], None]
    ) -> None:
        self._sitting = sitting
        self._table = table = sitting.connection
        self._console = console
        self._on_record = on_record
        self._talks: dict[str, BlackjackTalk | DuelTalk] = {
            "blackjack": BlackjackTalk(table.name),
            "duel": DuelTalk(table.name),
        }
        self._turn = asyncio.Lock()
        self._asking = asyncio.Event()
        self._introduced: tuple[str, int] | None = None
        self._aside: _Aside | None = None
        self._told: State | None = None
        self._coming_back = False
        self._over = False

    @property
    def _talk(self) -> BlackjackTalk | DuelTalk:
        return self._talks[self._table.view.rules.game]

    async def run(self) -> None:
        """Play until the player quits, the input ends, or the rounds asked for are over."""
        console, hosting = self._console, self._sitting.hosting
        console.say("Welcome to Blackjack!", *answers.key_lines(self._table.view.rules))
        if hosting and hosting.invitation:
            console.say(f"Guests type: {hosting.invitation[0]}", *hosting.invitation[1:])
        try:
            await first_of(self._listen(), self._read())
        finally:
            console.ask(None)

    async def _listen(self) -> None:
        async for update in self._table.updates():
            async with self._turn:
                self._tell(update)
                self._ask()

    async def _read(self) -> None:
        while not self._over:
            # A person may chat or quit at any time. A pipe is read only for a question.
            if not self._console.interactive:
                await self._asking.wait()
            line = await self._console.next_line()
            async with self._turn:
                self._console.heard(line)
                await self._act_on(line)
                self._asking.clear()
                if self._told is self._table.state:  # otherwise `_listen` is about to ask
                    self._ask()

    def _tell(self, update: Update) -> None:
        remarks = self._sitting.absorb(update)
        if isinstance(update, Tables):
            self._console.say(*(f":info:> {t.name}: {table_facts(t)}" for t in update.tables))
        if isinstance(update, State):
            if self._told is None or self._told.view.name != update.view.name:
                self._introduce_table(update)
            self._tell_events(update)
            self._told = update
        self._console.say(*map(remark_line, remarks))

    def _introduce_table(self, state: State) -> None:
        view = state.view
        self._console.say(f":info:> Table {view.name}: {', '.join(view.rules.summary())}.")
        self._console.say(*map(remark_line, self._sitting.on_arrival()))
        if view.wait_for:
            self._console.say(f":info:> The first deal waits for {view.wait_for} seats to fill.")

    def _tell_events(self, state: State) -> None:
        view = state.view
        for event in state.events:
            if not self._sitting.is_muted(event):
                self._console.say(*self._talk.tell(event, view.rules))
        match = view.match
        if match and not match.finished and self._table.records:
            standings = "  ".join(map(standing_line, match.standings))
            self._console.say(f":info:> After {match.played} of {match.rounds}: {standings}")
        for record in self._table.records:
            self._on_record(record)

    def _ask(self) -> None:
        prompt = None if self._over else self._prompt()
        self._console.ask(prompt)
        if prompt:
            self._asking.set()
        else:
            self._asking.clear()

    def _prompt(self) -> str | None:
        question, seat, view = self._table.question, self._table.seat, self._table.view
        sitting_out = seat is not None and seat.status == "sitting_out" and not question
        self._coming_back &= sitting_out
        if self._aside:
            return self._aside.prompt
        if sitting_out and not self._coming_back:
            return _SITTING_OUT
        if question is None or seat is None:
            return None
        if self._introduced != (view.name, question.id):
            self._introduced = (view.name, question.id)
            self._introduce(question, seat)
            if self._sitting.take_quiz():
                self._aside = _Aside(f":quiz:> {adviser.QUIZ} ", self._mark_quiz)
                return self._aside.prompt
        if question.kind == "move":
            return self._talk.move_prompt()
        return answers.prompt_for(question, seat, view.rules, self._sitting.last_bet)

    def _introduce(self, question: Question, seat: SeatView) -> None:
        if question.is_turn:
            self._console.say(*self._talk.situation(self._table.view, seat))
        if self._sitting.should_ring():
            self._console.ring()

    async def _act_on(self, line: str | None) -> None:
        aside, self._aside = self._aside, None
        if line is None:
            self._over = True
        elif line.lower() in answers.QUIT:
            self._quit(asked_already=aside is not None and aside.act == self._confirm_quit)
        elif line.lower() in answers.HELP:
            commands = [f"  {usage:20}{purpose}" for usage, purpose in slash_help(self._sitting)]
            self._console.say(*answers.key_lines(self._table.view.rules), "Commands:", *commands)
        elif line.startswith("/"):
            if reply := await run_slash(self._sitting, line):
                self._console.say(reply)
        elif aside:
            aside.act(line)
        elif self._console.prompt == _SITTING_OUT:
            self._coming_back = True
            await self._table.sit_out(False)
        elif self._console.prompt and (question := self._table.question):
            await self._answer(line, question)
        elif line:
            self._console.say("Nothing is being asked of you just now. To chat, type /say TEXT.")

    async def _answer(self, line: str, question: Question) -> None:
        try:
            choice = answers.parse_answer(line, question, self._sitting.last_bet)
            correction = await self._sitting.answer(choice)
        except (answers.BadAnswer, Refusal) as error:
            self._console.say(str(error))
            return
        if correction:
            self._console.say(remark_line(correction))
        if choice == "no" and question.kind in ("rebuy", "rematch"):
            # A host stays on, since leaving would close the table for everyone.
            self._over = not (self._console.interactive and self._sitting.guests_warning())

    def _quit(self, asked_already: bool) -> None:
        stake = self._sitting.stake_warning() if self._console.interactive else None
        warning = self._sitting.guests_warning() or stake
        if warning and not asked_already:
            self._aside = _Aside(f":ask :> {warning} Quit? (y/n) ", self._confirm_quit)
        else:
            self._over = True

    def _confirm_quit(self, line: str) -> None:
        self._over = answers.YES_AND_NO.get(line.lower()) == "yes"

    def _mark_quiz(self, line: str) -> None:
        self._console.say(f":info:> {adviser.mark_quiz(line, self._table.me)}")
