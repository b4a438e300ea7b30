"""One connection's conversation: each frame is checked, and carried out or refused."""

import logging
from collections.abc import Callable
from typing import assert_never

from upcard_protocol.codec import MalformedError, decode_command
from upcard_protocol.commands import (
    Admin,
    Answer,
    GetHint,
    GetLessons,
    GetParty,
    Hello,
    Join,
    Leave,
    ListTables,
    OpenTable,
    PickChampion,
    Ping,
    React,
    RedeemLink,
    Rename,
    Request,
    Say,
    SitOut,
    TakeBackBet,
    TakeBackChoice,
)
from upcard_protocol.lessons import house_rules, lessons_at, topics_due
from upcard_protocol.messages import HostPass, Lessons, Message, Notice, Pong, Refused
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.rules import PRESET_BLURBS
from upcard_protocol.text import printable
from upcard_server.game.round import PersonId
from upcard_server.hub import identity, joining
from upcard_server.hub.access import digest
from upcard_server.hub.admin import administer
from upcard_server.hub.frame import Frame
from upcard_server.hub.guest import Guest
from upcard_server.hub.hub import STALLED, Hub
from upcard_server.hub.interfaces import Link, Timer
from upcard_server.hub.limits import Allowance, Rate
from upcard_server.hub.room import Room
from upcard_server.pit import director
from upcard_server.table.names import robot_called

_OUT_OF_TURN = "Say hello once, then join a table, then play."
_DEAD_LINK = "That link has been used, or is too old. Get a new one from the host's screen."

log = logging.getLogger(__name__)


class Session:
    """Feed it each frame with `receive`, and call `closed` when the link has gone."""

    __slots__ = ("_as_json", "_deferred", "_guest", "_hello_timer", "_hub", "_unasked")

    def __init__(self, hub: Hub, link: Link) -> None:
        self._hub = hub
        self._guest = Guest(link)
        self._as_json = link.is_json
        self._unasked = Allowance(hub.config.limits.unasked_messages, hub.clock.now())
        self._deferred: Timer | None = None
        self._hello_timer = self._await_hello()
        Frame(hub.greeting).send([link])

    def receive(self, frame: bytes | str) -> bool:
        """Handle one frame. True if it answered a question, which no limit counts."""
        if self._guest.gone or self._hub.stopping:
            return False
        try:
            command = decode_command(frame, self._as_json)
        except MalformedError as error:
            self._dismiss(Code.MALFORMED, f"Malformed frame: {error}.")
            return False
        if not isinstance(command, Answer):
            self._attempt(command)
        elif self._answer(command):
            return True
        if not self._unasked.take(self._hub.clock.now()):
            self._dismiss(Code.LIMIT, "Too many refused or unasked messages. Slow down.")
        return False

    def closed(self) -> None:
        """The link has gone. Any seat is kept for a reconnect."""
        self._hello_timer.cancel()
        if self._deferred:
            self._deferred.cancel()
        self._hub.disconnect(self._guest, "the link closed", keep_seat=True)

    def _answer(self, answer: Answer) -> bool:
        """True if it was taken, unless it only changed a choice that had been made ahead."""
        try:
            self._refuse_if_stalled()
            room, person = self._room(), self._guest.person
            is_first = person not in room.table.questions.chosen
            room.act(lambda now: room.table.answer(person, answer, now))
        except Refusal as refusal:
            self._reply(Refused(refusal.code, printable(str(refusal)), answer.question))
            return False
        return is_first

    def _attempt(self, command: Request | None) -> None:
        try:
            self._carry_out(command)
        except Refusal as refusal:
            if isinstance(command, Hello) and refusal.code != Code.PAUSED:
                log.info("refused %s: %s", self._guest.link.address, refusal.code)
            self._reply(Refused(refusal.code, printable(str(refusal)), claimable=refusal.claimable))

    def _carry_out(self, command: Request | None) -> None:
        guest, hub, limits = self._guest, self._hub, self._hub.config.limits
        if not isinstance(command, Leave | Ping):
            self._refuse_if_stalled()
        match command:
            case SitOut() | TakeBackBet() | TakeBackChoice():
                room = self._room()
                room.act(lambda now: room.table.handle(guest.person, command, now))
            case Say(text):
                room = self._room()
                self._limit("chatting", limits.chat)
                room.act(lambda _: room.pit.say(guest.person, text))
            case React():
                room = self._room()
                self._limit("chatting", limits.chat)
                room.act(lambda now: room.table.handle(guest.person, command, now))
            case Ping():
                Frame(Pong()).send([guest.link])
            case Hello():
                self._hello(command)
            case Join():
                self._person()
                joining.join_table(hub, guest, command)
            case OpenTable():
                self._person()
                joining.open_table(hub, guest, command)
            case GetParty():
                hub.outbox.reply(guest.link, hub.listings.party(self._room().pit)[1])
            case PickChampion(name):
                room, choice = self._room(), hub.people.called(name) or robot_called(name)
                room.act(lambda _: director.pick(room.pit, guest.person, choice))
                self._reply(Notice(f"You pick {hub.names[choice]} to win."))
            case RedeemLink(code):
                wrong = Refused(Code.FORBIDDEN, _DEAD_LINK)
                if self._check_secret(command, lambda: hub.passes.use_link(code), wrong):
                    self._reply(HostPass(hub.passes.make_pass(), PRESET_BLURBS))
            case Rename(name):
                self._limit("changing your name", limits.renames)
                identity.rename(hub, guest, name)
            case GetHint(question):
                view = self._room().table.view()
                self._limit("asking for hints", limits.hints)
                hub.hints.give(view, hub.names[guest.person], question, self._reply)
            case GetLessons():
                view = self._room().table.view()
                due = topics_due(view.seat_of(hub.names[guest.person]), view)
                self._reply(Lessons(lessons_at(view), due, house_rules(view.rules)))
            case ListTables():
                hub.outbox.reply(guest.link, hub.listings.tables())
            case Admin():
                wrong = Refused(Code.FORBIDDEN, "Only the host can do that.")
                if self._check_secret(command, lambda: hub.passes.admits(command.key), wrong):
                    self._hello_timer.cancel()
                    administer(hub, guest, command)
            case Leave():
                hub.dismiss(guest, Code.LEFT, "Goodbye.")
            case None:
                raise Refusal(Code.UNEXPECTED, "This server does not know that command.")
            case _:
                assert_never(command)

    def _refuse_if_stalled(self) -> None:
        if self._hub.outbox.stalled:
            raise Refusal(Code.PAUSED, STALLED)

    def _person(self) -> PersonId:
        """Who the guest is; refused before they have said hello."""
        if not self._guest.person:
            raise Refusal(Code.UNEXPECTED, _OUT_OF_TURN)
        return self._guest.person

    def _room(self) -> Room:
        """The guest's table; refused before they have joined one."""
        if self._guest.room is None:
            raise Refusal(Code.UNEXPECTED, _OUT_OF_TURN)
        return self._guest.room

    def _limit(self, doing: str, rate: Rate) -> None:
        self._hub.access.count_request(self._person(), doing, rate, self._hub.clock.now())

    def _hello(self, hello: Hello) -> None:
        if self._guest.person:
            raise Refusal(Code.UNEXPECTED, _OUT_OF_TURN)
        password = self._hub.config.password
        wrong = Refused(Code.BAD_PASSWORD, "Wrong password. Ask the host for the right one.")
        given = digest(hello.password or "")
        if password is None or self._check_secret(hello, lambda: given == digest(password), wrong):
            identity.sign_in(self._hub, self._guest, hello, self._await_another_hello)
            self._hello_timer.cancel()

    def _check_secret(self, command: Request, is_right: Callable[[], bool], wrong: Refused) -> bool:
        """Whether the secret is right. After a wrong try, the reply or the next try is delayed."""
        if self._deferred:
            raise Refusal(Code.LIMIT, "Wait for the answer to your last try.")
        access, address, now = self._hub.access, self._guest.link.address, self._hub.clock.now()
        if wait := access.penalty_left(address, now):
            self._defer(wait, lambda: self._attempt(command))
        elif is_right():
            return True
        else:
            access.count_wrong_try(address, now)
            log.info("refused %s: %s", address, wrong.code)
            self._defer(access.penalty_left(address, now), lambda: self._reply(wrong))
        return False

    def _defer(self, seconds: float, action: Callable[[], object]) -> None:
        def run() -> None:
            self._deferred = None
            if not (self._guest.gone or self._hub.stopping):
                action()

        self._deferred = self._hub.clock.call_later(seconds, run)

    def _await_hello(self) -> Timer:
        def too_late() -> None:
            self._hub.dismiss(self._guest, Code.LIMIT, "No hello came in time.")

        return self._hub.clock.call_later(self._hub.config.limits.hello_seconds, too_late)

    def _await_another_hello(self) -> None:
        self._hello_timer = self._await_hello()

    def _reply(self, message: Message) -> None:
        self._hub.outbox.reply(self._guest.link, message)

    def _dismiss(self, code: Code, message: str) -> None:
        if not self._guest.person:
            log.info("dropped %s: %s", self._guest.link.address, code)
        self._hub.dismiss(self._guest, code, printable(message), keep_seat=True)
