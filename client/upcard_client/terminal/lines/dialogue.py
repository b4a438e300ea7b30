"""Line mode's conversation: tell what happens, ask what is asked, and act on what is typed."""

import asyncio
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from upcard_client.net.driver import Driver
from upcard_client.net.tasks import run_jobs
from upcard_client.output.qr import print_qr
from upcard_client.output.standings import standing_line
from upcard_client.output.wording import table_facts
from upcard_client.session.coaching import QUIZ
from upcard_client.session.invitation import host_link_words
from upcard_client.session.narration import Remark, sitting_out_words
from upcard_client.session.player_session import PlayerSession
from upcard_client.session.race import is_decided, is_gathering, percent, race_at
from upcard_client.session.slash import run_slash, slash_help
from upcard_client.session.updates import LinkChanged, Update
from upcard_client.terminal.keyboard.layouts import latin_keys
from upcard_client.terminal.keyboard.strays import TOO_LATE, StrayKeys
from upcard_client.terminal.lines import answers
from upcard_client.terminal.lines.console import Console
from upcard_client.terminal.lines.formats import (
    BlackjackFormat,
    DuelFormat,
    LineFormat,
    race_lines,
    remark_line,
)
from upcard_client.terminal.lines.line_input import editing
from upcard_protocol.commands import SitOut
from upcard_protocol.events import Answered, Event
from upcard_protocol.messages import Chances, Refused, State, Tables
from upcard_protocol.view import Question, TableView

_COME_BACK = "Press Enter to come back: "
_SCRIPTS_REMATCH = ":ask :> Play a rematch? (y/n) "
"""A pipe's prompt for a rematch. A pipe that says no leaves, whatever the others vote."""


class _OwnQuestion(NamedTuple):
    """A question of the client's own, which comes before the table's."""

    prompt: str
    act: Callable[[str], None]


class Dialogue:
    """One session in line mode."""

    def __init__(self, session: PlayerSession, console: Console) -> None:
        self._session = session
        self._client = session.client
        self._console = console
        self._formats = {"blackjack": BlackjackFormat(session.tally), "duel": DuelFormat()}
        self._own_question: _OwnQuestion | None = None
        self._table: str | None = None
        self._race_told: list[str] = []
        self._coming_back = False
        self._over = False
        self._strays = StrayKeys()
        self._asked: object = None
        self._unconfirmed: tuple[object, str] | None = None
        """A pipe's last question and the line that answered it, until the table confirms that."""
        session.on_told = self._say_told
        session.on_reply = lambda text: self._console.say(text)
        session.on_host_link = lambda url, seconds: self._console.say(url, host_link_words(seconds))

    @property
    def _format(self) -> LineFormat:
        return self._formats.get(self._client.view.rules.game) or LineFormat()

    async def run(self, driver: Driver) -> None:
        """Play until the player quits, the input ends, or the rounds asked for are over."""
        console, hosting = self._console, self._session.hosting
        console.say("Welcome to Blackjack!", *answers.key_lines(self._client.view.rules))
        if hosting and hosting.invitation:
            console.say(*hosting.invitation.lines())
            if url := hosting.invitation.chosen.url:
                print_qr(url, console.out, self._session.settings.ascii)
        with editing(console) as self._console:
            await self._converse(driver)

    async def _converse(self, driver: Driver) -> None:
        console = self._console
        news = asyncio.ensure_future(driver.has_more())
        typed: asyncio.Future[str | None] | None = None
        try:
            while not self._over:
                # A person may chat or quit at any time. A pipe is read only for a question.
                if console.interactive or console.prompt:
                    typed = typed or console.next_line()
                await asyncio.wait([news, typed or news], return_when=asyncio.FIRST_COMPLETED)
                if typed and typed.done():
                    line, typed = typed.result(), None
                    console.heard(line)
                    self._act_on(line)
                elif news.result() and (update := self._client.next_update()):
                    self._tell(update)
                    news = asyncio.ensure_future(driver.has_more())
                else:
                    break
                await run_jobs(self._session.coach.jobs)
                console.ask(None if self._over else self._prompt())
        finally:
            waits = [news, typed or news]
            for wait in waits:
                wait.cancel()
            await asyncio.gather(*waits, return_exceptions=True)
            console.ask(None)

    def _tell(self, update: Update) -> None:
        say = self._console.say
        if isinstance(update, State) and (view := update.view).name != self._table:
            self._table = view.name
            say(f":info:> Table {view.name}: {view.summary}.")
            if view.wait_for:
                say(f":info:> The first deal waits for {view.wait_for} seats to fill.")
            if is_gathering(view) and self._session.hosting and not self._session.is_private:
                say(":info:> Type /start to deal now.")
        self._session.absorb(update)
        if isinstance(update, State) and update.view.phase != "playing":
            self._tell_race()
            self._over |= self._session.is_private and is_decided(update.view)
        match update:
            case Chances() if chances := self._session.party.chances:
                each = ", ".join(f"{name} {percent(chance)}" for name, chance in chances.items())
                say(f":info:> Chances: {each}")
            case Tables(tables):
                party = self._session.party.latest
                say(*(f":info:> {table.name}: {table_facts(table, party)}" for table in tables))
            case State(view=TableView(match=so_far)) if so_far and self._client.moment.records:
                if not so_far.finished:
                    ranks = "  ".join(map(standing_line, so_far.standings))
                    say(f":info:> After {so_far.played} of {so_far.rounds}: {ranks}")
            case LinkChanged():  # a request to come back may have been lost
                self._coming_back = False
            case Refused():
                self._coming_back, self._unconfirmed = False, None
        self._answer_again()

    def _tell_race(self) -> None:
        lines = list(race_lines(self._client.view, self._client.name))
        if lines and lines != self._race_told:
            self._race_told = lines
            self._console.say(*(f":info:> {line}" for line in lines))

    def _say_told(self, event: Event | None, remarks: Sequence[Remark]) -> None:
        name = self._client.name
        if isinstance(event, Answered) and event.name == name:
            self._unconfirmed = None
        lines = self._format.tell(event, remarks, name) if event else map(remark_line, remarks)
        self._console.say(*lines)

    def _prompt(self) -> str | None:
        question, seat, view = self._client.question, self._client.seat, self._client.view
        sitting_out = seat is not None and seat.status == "sitting_out" and not question
        self._coming_back &= sitting_out
        self._strays.shown(question)
        if self._own_question:
            return self._own_question.prompt
        if seat and sitting_out and not self._coming_back:
            return f":ask :> {sitting_out_words(seat, view)} {_COME_BACK}"
        if question is None or seat is None:
            return None
        self._asked = self._subject_of(question)
        if cue := self._session.take_cue():
            if question.kind != "bet":
                self._console.say(*self._format.situation(view, seat))
            if cue.ring:
                self._console.ring()
            if cue.quiz:
                self._own_question = _OwnQuestion(f":quiz:> {QUIZ} ", self._session.coach.mark_quiz)
                return self._own_question.prompt
        if question.kind == "move" and (prompt := self._format.move_prompt()):
            return prompt
        if question.kind == "rematch" and not self._console.interactive:
            return _SCRIPTS_REMATCH
        return answers.prompt_for(question, seat, self._session.usual_bet, bool(race_at(view)))

    def _act_on(self, line: str | None) -> None:
        pending, self._own_question = self._own_question, None
        self._strays.pressed("enter")
        if line is None:
            self._over = True
        elif latin_keys(line) in answers.QUIT:
            self._quit(asked_already=pending is not None and pending.act == self._confirm_quit)
        elif latin_keys(line) in answers.HELP:
            commands = [f"  {usage:21}{purpose}" for usage, purpose in slash_help(self._session)]
            self._console.say(*answers.key_lines(self._client.view.rules), "Commands:", *commands)
        elif latin_keys(line).startswith("/"):
            run_slash(self._session, "/" + line[1:])
        elif pending:
            pending.act(line)
        elif (self._console.prompt or "").endswith(_COME_BACK):
            self._coming_back = True
            self._client.send(SitOut(False))
        elif self._console.prompt and (question := self._client.question):
            # An empty line repeats the last bet, so it must not be one Enter pressed twice.
            is_stray = self._strays.is_late or (self._strays.is_double and not line)
            if is_stray and self._console.can_edit:
                self._console.say(TOO_LATE)
            else:
                self._answer(line, question)
        elif not self._console.interactive:
            self._unconfirmed = (self._asked, line)
        elif line:
            self._console.say("Nothing is being asked of you just now. To chat, type /say TEXT.")

    def _answer(self, line: str, question: Question) -> None:
        try:
            in_race = bool(race_at(self._client.view))
            choice = answers.parse_answer(line, question, self._session.usual_bet, in_race)
        except answers.BadAnswer as error:
            self._console.say(str(error))
            return
        if not self._session.answer(choice):
            return
        self._strays.answered()
        if question.is_turn or question.kind == "bet":
            self._strays.forget_key()  # the deal's pauses will absorb a second Enter
        if not self._console.interactive:
            self._unconfirmed = (self._asked, line)
        # A person who wants no rematch may stay for free play. A script has nothing more to say.
        endings = ("rebuy",) if self._console.interactive else ("rebuy", "rematch")
        if choice == "no" and question.kind in endings:
            # A host stays on, since leaving would close the table for everyone.
            self._over = not (self._console.interactive and self._session.guests_warning())

    def _subject_of(self, question: Question) -> object:
        """What a question is about, without the id that a restarted server gives it afresh."""
        view, seat = self._client.view, self._client.seat
        return view.name, view.round, replace(question, id=0), seat and seat.hands

    def _answer_again(self) -> None:
        """A pipe cannot see that a restart lost its answer, so the same line is given again."""
        if self._unconfirmed and (question := self._client.question):
            (asked, line), self._unconfirmed = self._unconfirmed, None
            if asked == self._subject_of(question):
                self._answer(line, question)

    def _quit(self, asked_already: bool) -> None:
        stake = self._session.stake_warning() if self._console.interactive else None
        warning = self._session.guests_warning() or stake
        if warning and not asked_already:
            self._own_question = _OwnQuestion(f":ask :> {warning} Quit? (y/n) ", self._confirm_quit)
        else:
            self._over = True

    def _confirm_quit(self, line: str) -> None:
        self._over = latin_keys(line) in answers.YES
