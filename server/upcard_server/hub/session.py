"""One connection's conversation: each frame is checked, and carried out or refused."""

import logging
from collections.abc import Callable
from typing import assert_never

from upcard_protocol.codec import MalformedError, decode_command
from upcard_protocol.commands import (
    Admin,
    Answer,
    Command,
    GetHint,
    GetLessons,
    Hello,
    Join,
    Leave,
    ListTables,
    OpenTable,
    Ping,
    React,
    Rename,
    Say,
    SitOut,
    TakeBackBet,
)
from upcard_protocol.lessons import house_rules, lessons_at, topics_due
from upcard_protocol.messages import Lessons, Message, Pong, Refused
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.text import printable
from upcard_server.game.round import PersonId
from upcard_server.hub import identity
from upcard_server.hub.admin import administer
from upcard_server.hub.frame import Frame
from upcard_server.hub.hub import STALLED, Guest, Hub
from upcard_server.hub.interfaces import Link, Timer
from upcard_server.hub.limits import Allowance, Rate
from upcard_server.hub.room import Room
from upcard_server.table.attendance import check_join

_OUT_OF_TURN = "Say hello once, then join a table, then play."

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
        if self._attempt(command) and isinstance(command, Answer):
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

    def _attempt(self, command: Command | None) -> bool:
        try:
            self._carry_out(command)
        except Refusal as refusal:
            message = printable(str(refusal))
            if isinstance(command, Hello) and refusal.code != Code.PAUSED:
                log.info("refused %s: %s", self._guest.link.address, refusal.code)
            question = command.question if isinstance(command, Answer) else None
            self._reply(Refused(refusal.code, message, question, refusal.claimable))
            return False
        return True

    def _carry_out(self, command: Command | None) -> None:
        guest, hub, limits = self._guest, self._hub, self._hub.config.limits
        if hub.outbox.stalled and not isinstance(command, Leave | Ping):
            raise Refusal(Code.PAUSED, STALLED)
        match command:
            case Answer() | SitOut() | TakeBackBet():
                room = self._room()
                room.act(lambda now: room.table.handle(guest.person, command, now))
            case Say() | React():
                room = self._room()
                self._limit("chatting", limits.chat)
                room.act(lambda now: room.table.handle(guest.person, command, now))
            case Ping():
                Frame(Pong()).send([guest.link])
            case Hello():
                self._hello(command)
            case Join():
                self._join(self._room_for(command), command)
            case OpenTable(preset, rounds, lingers, waits):
                room = hub.lobby.open(preset, hub.people.token_hash_of(self._person()) or b"")
                self._join(room, Join(rounds=rounds, lingers=lingers, waits=waits))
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
                hub.outbox.reply(guest.link, hub.lobby.listing())
            case Admin():
                wrong = Refused(Code.FORBIDDEN, "Only the host can do that.")
                if self._check_secret(command, command.key, hub.config.admin_key, wrong):
                    self._hello_timer.cancel()
                    administer(hub, guest, command)
            case Leave():
                hub.dismiss(guest, Code.LEFT, "Goodbye.")
            case None:
                raise Refusal(Code.UNEXPECTED, "This server does not know that command.")
            case _:
                assert_never(command)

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
        if password is None or self._check_secret(hello, hello.password or "", password, wrong):
            identity.sign_in(self._hub, self._guest, hello, self._await_another_hello)
            self._hello_timer.cancel()

    def _check_secret(self, command: Command, given: str, secret: str, wrong: Refused) -> bool:
        """Whether the secret is right. After a wrong try, the reply or the next try is delayed."""
        if self._deferred:
            raise Refusal(Code.LIMIT, "Wait for the answer to your last try.")
        access, address, now = self._hub.access, self._guest.link.address, self._hub.clock.now()
        if wait := access.penalty_left(address, now):
            self._defer(wait, lambda: self._attempt(command))
        elif access.matches(address, given, secret, now):
            return True
        else:
            log.info("refused %s: %s", address, wrong.code)
            self._defer(access.penalty_left(address, now), lambda: self._reply(wrong))
        return False

    def _defer(self, seconds: float, action: Callable[[], object]) -> None:
        def run() -> None:
            self._deferred = None
            if not (self._guest.gone or self._hub.stopping):
                action()

        self._deferred = self._hub.clock.call_later(seconds, run)

    def _room_for(self, join: Join) -> Room:
        lobby, guest, person = self._hub.lobby, self._guest, self._person()
        if join.table is not None:
            return lobby.named(join.table)
        return guest.room or lobby.seat_of(person) or lobby.default_for(join.watch)

    def _join(self, room: Room, join: Join) -> None:
        hub, guest = self._hub, self._guest
        check_join(room.table, guest.person, join)
        if guest.room is not room:
            hub.leave_table(guest)
            hub.give_up_seat(guest.person, unless_at=room)
        guest.room = room
        hub.lobby.note_arrival(guest.person, room)
        room.join(guest.person, guest.link, join)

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
