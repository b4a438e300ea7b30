"""The client's side of the protocol, as a state machine with no I/O.

Messages, intents and the time go in. Commands go out through the `send` of the open socket, and
updates wait for `next_update`. `net/driver.py` runs it on a socket, and the simulation without.
"""

import random
from collections import deque
from collections.abc import Callable
from typing import NamedTuple, assert_never

from msgspec.structs import replace

from upcard_client.session.chat import MAX_UNCONFIRMED_LINES, ChatDelivery
from upcard_client.session.journal_hooks import JournalHooks
from upcard_client.session.questions import check_choice
from upcard_client.session.round_counter import RoundCounter, renamed
from upcard_client.session.shuffle_check import ShoeCheck, Verdict
from upcard_client.session.updates import (
    INCOMPATIBLE,
    UNREACHABLE,
    LinkChanged,
    Outage,
    TableError,
    Update,
)
from upcard_protocol import messages
from upcard_protocol.commands import (
    Answer,
    Command,
    GetParty,
    Hello,
    Join,
    Leave,
    OpenTable,
    Say,
    TakeBackChoice,
)
from upcard_protocol.events import Renamed, Said
from upcard_protocol.messages import Greeting, Joined, Message, State
from upcard_protocol.record import RoundRecord
from upcard_protocol.refusals import NOTHING_ASKED, Code, Refusal
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View, view_for
from upcard_protocol.text import MAX_CHAT_LENGTH, clipped, name_key, printable
from upcard_protocol.view import Question, SeatView, TableView

LATE_ANSWER_CODES = (Code.STALE, Code.NOT_ASKED)
"""These refuse an answer that came after its question had gone, which is nobody's mistake."""
_REFUSALS_OF_CHAT = (Code.LIMIT, Code.PAUSED)
_NEW_PASSWORD = "The server has a new password. Ask the host for it, and join again."


class Moment(NamedTuple):
    """A state from the server, with what the client worked out from it."""

    state: State
    name: str
    """Our name in this state."""
    records: list[RoundRecord]
    rules: Rules
    """The rules that its events happened under: the earlier view's, if they have just changed."""
    verdicts: list[Verdict]
    verdict: Verdict | None
    joined: Joined
    """Our recent rounds and the chat that we missed. They are empty unless we have just joined."""


class Client:
    """One player or spectator at a server. The properties describe the state handed out last.

    With `exact_name`, being offered `ada-2` for `ada` raises `TableError`.
    """

    greeting: Greeting
    moment: Moment

    def __init__(
        self,
        hello: Hello,
        join: Join,
        journal: JournalHooks | None = None,
        exact_name: bool = False,
    ) -> None:
        self.hello = hello
        self.up = False
        """Whether a socket is open, and has brought us to a table."""
        self.outage: Outage | None = None
        self.keeps_seat = False
        """Whether to go without leaving, so that the server takes it for a dropped link."""
        self.unread: deque[Moment | Update] = deque()
        self.clock_ahead = 0.0
        """How far the server's clock is ahead of ours."""
        self.chat = ChatDelivery()
        self._join = join
        self._journal = journal or JournalHooks()
        self._needs_exact_name = exact_name
        self._rounds = RoundCounter(join.rounds, spectator=join.watch)
        self._check = ShoeCheck()
        self._send: Callable[[Command], None] = lambda _command: None
        self._latest: Moment | None = None
        """The newest state received. It is ahead of `moment` while updates wait unread."""
        self._joined: Joined | None = None
        """The reply to our join, held until the state that it belongs to arrives."""
        self._answer: tuple[str, Answer] | None = None
        """Our last answer that was not refused, and its table: question ids differ by table."""
        self._chosen: str | int | None = None

    @property
    def name(self) -> str:
        """Our name, as the server spells it."""
        return self.moment.name

    @property
    def view(self) -> TableView:
        return self.moment.state.view

    @property
    def seat(self) -> SeatView | None:
        return self.view.seat_of(self.name)

    @property
    def me(self) -> View:
        """What a strategy is given."""
        return view_for(self.view, self.seat)

    @property
    def finished(self) -> bool:
        """Whether the last of the rounds that were asked for has been handed out."""
        return self._rounds.left == 0 and not self.unread

    @property
    def question(self) -> Question | None:
        """What the table is waiting for us to answer."""
        seat = self.seat
        if seat is None or self.view.paused or self.finished or self._answer_given_at(self.moment):
            return None
        return seat.question

    @property
    def ahead(self) -> Question | None:
        """What we will be asked when our turn comes, and may answer already."""
        return self.seat.ahead if self.seat and not (self.view.paused or self.finished) else None

    @property
    def chosen(self) -> str | int | None:
        """Our choice made ahead, or our sealed bet, while it waits at the table."""
        return self._chosen if self.seat and self.seat.decided else None

    @property
    def follows(self) -> bool:
        """Whether the server is taking us from table to table, to watch."""
        return self._join.follow and not self.view.has_place(self.name)

    def next_update(self) -> Update | None:
        """The oldest update that has not been handed out."""
        update = self.unread.popleft() if self.unread else None
        if isinstance(update, Moment):
            self.moment = update
            return update.state
        return update

    # What the player wants

    def answer(self, choice: str | int) -> None:
        """Answer `question`. Raises `Refusal` if it may not be answered so."""
        self._reply(self.question, choice)

    def choose_ahead(self, choice: str | int | None) -> None:
        """Answer `ahead`, or with None withdraw that. Raises `Refusal` as `answer` does."""
        if choice is not None:
            self._reply(self.ahead, choice)
        elif self.ahead:
            self._answer = None
            self.send(TakeBackChoice(self.ahead.id))
        else:
            raise Refusal(Code.NOT_ASKED, NOTHING_ASKED)

    def sit(self, table: str | None = None, seat: int | None = None) -> None:
        """Sit down, or change seats, at this table or another."""
        place = replace(self._join, table=table, seat=seat, watch=False, follow=False)
        self.send(replace(place, rounds=self._rounds_to_play))

    def open_table(self, preset: str) -> None:
        self.send(OpenTable(preset, self._rounds_to_play, self._join.lingers, self._join.waits))

    def say(self, text: str) -> None:
        """Chat to the table. What is too long, or one line too many, goes to `chat.unsent`."""
        text = printable(text).strip()
        if text and len(self.chat.unconfirmed) < MAX_UNCONFIRMED_LINES:
            line = clipped(text, MAX_CHAT_LENGTH).strip()
            self.chat.unconfirmed.append(line)
            self.send(Say(line))
            text = text.removeprefix(line).strip()
        if text:
            self.chat.unsent.append(text)

    def send(self, command: Command) -> None:
        """Send any command. While the link is down an answer waits, and anything else is lost."""
        if isinstance(command, Answer):
            self._answer, self._chosen = (self.view.name, command), command.choice
        elif isinstance(command, Join):
            self._join = replace(self._join, follow=command.follow)
        if self.up:
            self._send(command)

    def leave(self) -> None:
        """Give up the seat. The server's goodbye follows, and nothing more is handed out."""
        self.send(Leave())
        self._rounds.left = 0
        self.unread.clear()

    # What happens to the socket

    def opened(self, greeting: Greeting, send: Callable[[Command], None]) -> None:
        """A socket has opened. Raises `TableError` for another server, or a missing password."""
        if self._latest and greeting.server_id != self.greeting.server_id:
            problem = "The table is gone: a different server is at its address. Join afresh."
            raise TableError(INCOMPATIBLE, problem)
        if greeting.needs_password and self.hello.password is None:
            problem = _NEW_PASSWORD if self._latest else "This server needs a password: --password."
            raise TableError(Code.BAD_PASSWORD, problem)
        self.greeting, self._send = greeting, send
        self._journal.connected(greeting)
        send(self.hello)

    def receive(self, message: Message, now: float) -> None:
        """Take in a message. Raises `TableError` if the socket should be closed."""
        match message:
            case messages.State():
                self.clock_ahead = message.now - now
                self._receive_state(message)
            case messages.Welcome(name):
                self._welcomed(name)
            case Joined():
                self._joined = message
            case messages.Goodbye():
                if self._latest:
                    rules = self._latest.state.view.rules
                    self._journal.keep_records(self.hello.name, message.recent, rules)
                if not (message.returns and self._join.waits):
                    raise TableError(message.code, message.message, message.ending)
                self._go_down(now, server_stopped=True)
                raise TableError(UNREACHABLE, message.message)
            case messages.Refused():
                self._refused(message)
            case messages.Party():
                if self._latest:
                    self._journal.keep_results(self.hello.name, message, self._latest.state.view)
                self._hand_out(message)
            case (
                messages.Notice()
                | messages.Tables()
                | messages.Claims()
                | messages.Chances()
                | messages.HostLink()
            ):
                self._hand_out(message)
            case (
                Greeting()
                | messages.Hint()
                | messages.Lessons()
                | messages.Pong()
                | messages.HostPass()
            ):
                pass
            case _:
                assert_never(message)

    def closed(self, error: TableError, now: float, rng: random.Random) -> float:
        """The socket has gone, or never opened. Returns the seconds to wait before trying again.

        Raises `TableError` if the error is final, or the outage has gone on too long.
        """
        if self._rounds.left != 0 and error.code in (UNREACHABLE, Code.PAUSED):
            self._go_down(now, server_stopped=False)
            if self.outage:
                return self.outage.next_delay(now, self._join.waits, rng)
        self.up = False
        raise error

    @property
    def _rounds_to_play(self) -> int | None:
        return self._rounds.left or None

    def _reply(self, question: Question | None, choice: str | int) -> None:
        if question is None or self.seat is None:
            raise Refusal(Code.NOT_ASKED, NOTHING_ASKED)
        check_choice(choice, question, self.seat, self.view.rules)
        self.send(Answer(question.id, choice))

    def _answer_given_at(self, moment: Moment) -> Answer | None:
        """Our answer to the question that is open or ahead at this moment, if we gave one."""
        view = moment.state.view
        seat = view.seat_of(moment.name)
        if self._answer and seat and (question := seat.question or seat.ahead):
            table, answer = self._answer
            if (table, answer.question) == (view.name, question.id):
                return answer
        return None

    def _go_down(self, now: float, server_stopped: bool) -> None:
        if self.up:
            self.up, self.outage = False, Outage(now, server_stopped)
            self._check.lose_track()
            self._hand_out(LinkChanged(up=False, server_stopped=server_stopped))

    def _refused(self, refused: messages.Refused) -> None:
        code, question = refused.code, refused.question
        if not self.up:
            was_changed = self._latest and code == Code.BAD_PASSWORD
            raise TableError(code, _NEW_PASSWORD if was_changed else refused.message)
        # A refusal does not name its command. A limit on chat hits the newest line first.
        if self.chat.unconfirmed and question is None and code in _REFUSALS_OF_CHAT:
            self.chat.unsent.appendleft(self.chat.unconfirmed.pop())
        if self._answer and self._answer[1].question == question and code not in LATE_ANSWER_CODES:
            self._answer = self._chosen = None
        self._hand_out(refused)

    def _welcomed(self, name: str) -> None:
        asked = self.hello
        if name_key(name) != name_key(asked.name):
            if asked.suffix is None:
                self._journal.note_renaming(Renamed(asked.name, name))
            elif self._needs_exact_name:
                raise TableError(Code.NAME_TAKEN, f"Somebody here is called {asked.name} already.")
        self.hello = replace(asked, name=name, suffix=None, claim=False)
        if self.up:  # this welcome answers a change of name, so we are at a table already
            return
        join = self._join
        if self._latest:
            view, since = self._latest.state.view, self._rounds.last_ended
            watch = not view.has_place(self._latest.name)
            join = replace(join, table=view.name, seat=None, watch=watch, since=since)
            join = replace(join, follow=join.follow and watch)
        self._send(replace(join, rounds=self._rounds_to_play))

    def _receive_state(self, state: State) -> None:
        earlier, name, view = self._latest, self.hello.name, state.view
        joined, self._joined = self._joined or Joined(view.name), None
        rules = view.rules
        if earlier and earlier.state.view.name == view.name:
            rules = earlier.state.view.rules
            state = self._rounds.with_missed(state, joined.recent)
        if joined.chosen is not None:
            self._chosen = joined.chosen
        said = (event for event in state.events if isinstance(event, Said))
        joined = replace(joined, chat=self.chat.hear(joined.chat, said, name))
        self._journal.keep_records(name, joined.recent, rules)
        if self._rounds.left == 0:
            return
        if earlier and earlier.name != name:
            state = renamed(state, earlier.name, name)
        verdicts = self._check.follow(state, name)
        if self.outage:
            self._hand_out(LinkChanged(up=True))
        state, records = self._rounds.count(state, name)
        self._journal.keep_records(name, records, rules)
        self._journal.keep_events(name, state)
        if earlier and self._journal.wants_results(earlier.state.view, view):
            self._send(GetParty())
        moment = Moment(state, name, records, rules, verdicts, self._check.verdict, joined)
        self.unread.append(moment)
        if earlier is None:
            self.moment = moment
        if self.outage:  # what we sent as the link went down may have been lost
            if answer := self._answer_given_at(moment):
                self._send(answer)
            for line in self.chat.unconfirmed:
                self._send(Say(line))
        self._latest, self.up, self.outage = moment, True, None

    def _hand_out(self, update: Update) -> None:
        if self._latest and self._rounds.left != 0:
            self.unread.append(update)
