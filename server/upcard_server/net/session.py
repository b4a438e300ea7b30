"""One connection's conversation: each frame is checked, and carried out or refused."""

import logging
from collections.abc import Callable

from upcard_protocol.codec import MalformedError, decode_command, encode
from upcard_protocol.commands import (
    Admin,
    Answer,
    Command,
    Hello,
    Join,
    Leave,
    ListTables,
    OpenTable,
    Say,
    SitOut,
)
from upcard_protocol.messages import Message, Notice, Refused, Welcome
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.text import printable
from upcard_server.net.admin import administer
from upcard_server.net.house import STALLED, Guest, House
from upcard_server.net.limits import Allowance
from upcard_server.net.ports import Link, Timer
from upcard_server.net.room import Room

log = logging.getLogger(__name__)


class Session:
    """Feed it each frame with `receive`, and call `closed` when the link has gone."""

    __slots__ = ("_chat", "_deferred", "_guest", "_hello_timer", "_house", "_unasked")

    def __init__(self, house: House, link: Link) -> None:
        limits, now = house.config.limits, house.clock.now()
        self._house = house
        self._guest = Guest(link)
        self._unasked = Allowance(limits.unasked_messages, now)
        self._chat = Allowance(limits.chat, now)
        self._deferred: Timer | None = None
        self._hello_timer = house.clock.call_later(limits.hello_seconds, self._hello_is_late)
        link.write(encode(house.greeting))

    def receive(self, frame: bytes | str) -> bool:
        """Handle one frame. True if it answered a question, which no limit counts."""
        if self._guest.gone or self._house.stopping:
            return False
        try:
            command = decode_command(frame)
        except MalformedError as error:
            self._dismiss(Code.MALFORMED, f"Malformed frame: {error}.")
            return False
        if self._attempt(command) and isinstance(command, Answer):
            return True
        if not self._unasked.take(self._house.clock.now()):
            self._dismiss(Code.LIMIT, "Too many refused or unasked messages. Slow down.")
        return False

    def closed(self) -> None:
        """The link has gone. Any seat is kept for a reconnect."""
        self._hello_timer.cancel()
        if self._deferred:
            self._deferred.cancel()
        self._house.forget(self._guest, "the link closed", keep_seat=True)

    def _attempt(self, command: Command | None) -> bool:
        try:
            self._carry_out(command)
        except Refusal as refusal:
            message = printable(str(refusal))
            if isinstance(command, Hello) and refusal.code != Code.PAUSED:
                log.info("refused %s: %s", self._guest.link.address, refusal.code)
            question = command.question if isinstance(command, Answer) else None
            self._reply(Refused(refusal.code, message, question))
            return False
        return True

    def _carry_out(self, command: Command | None) -> None:
        guest, house = self._guest, self._house
        if house.outbox.stalled and not isinstance(command, Leave):
            raise Refusal(Code.PAUSED, STALLED)
        match command:
            case Answer() | SitOut() | Say() if room := guest.room:
                if isinstance(command, Say) and not self._chat.take(house.clock.now()):
                    raise Refusal(Code.LIMIT, "You are chatting too fast. Wait a moment.")
                room.act(lambda now: room.table.handle(guest.name, command, now))
            case Hello() if not guest.name:
                self._check_password(command)
            case Join() if guest.name:
                self._join(self._room_for(command), command)
            case OpenTable() if guest.name:
                join = Join(rounds=command.rounds, lingers=command.lingers)
                self._join(house.lobby.open(command.preset), join)
            case ListTables():
                self._reply(house.lobby.listing())
            case Admin():
                self._check_key(command)
            case Leave():
                house.dismiss(guest, Code.LEFT, "Goodbye.")
            case None:
                raise Refusal(Code.UNEXPECTED, "This server does not know that command.")
            case _:
                raise Refusal(Code.UNEXPECTED, "Say hello once, then join a table, then play.")

    def _check_password(self, hello: Hello) -> None:
        password = self._house.config.password
        wrong = Refused(Code.BAD_PASSWORD, "Wrong password. Ask the host for the right one.")
        if password is None or self._proves(hello, hello.password or "", password, wrong):
            self._welcome(hello)

    def _check_key(self, admin: Admin) -> None:
        wrong = Refused(Code.FORBIDDEN, "Only the host can do that.")
        if self._proves(admin, admin.key, self._house.config.admin_key, wrong):
            self._hello_timer.cancel()
            administer(self._house, admin, lambda news: self._reply(Notice(news)))

    def _proves(self, command: Command, given: str, secret: str, wrong: Refused) -> bool:
        """Whether the secret is right. If not, or not yet known, the reply is seen to here."""
        if self._deferred:
            raise Refusal(Code.LIMIT, "Wait for the answer to your last try.")
        gate, address, now = self._house.gate, self._guest.link.address, self._house.clock.now()
        if wait := gate.penalty_left(address, now):
            self._defer(wait, lambda: self._attempt(command))
        elif gate.matches(address, given, secret, now):
            return True
        else:
            log.info("refused %s: %s", address, wrong.code)
            self._defer(gate.penalty_left(address, now), lambda: self._reply(wrong))
        return False

    def _defer(self, seconds: float, action: Callable[[], object]) -> None:
        def run() -> None:
            self._deferred = None
            if not (self._guest.gone or self._house.stopping):
                action()

        self._deferred = self._house.clock.call_later(seconds, run)

    def _welcome(self, hello: Hello) -> None:
        house, guest, now = self._house, self._guest, self._house.clock.now()

        def in_use(name: str) -> bool:
            return name in house.guests or bool(hello.spectator and house.lobby.seat_of(name))

        name = house.names.choose(hello, in_use, now)
        if not house.names.is_owned(name):
            house.gate.count_new_name(guest.link.address, now)
            house.names.take(name, hello.token)
        if earlier := house.guests.get(name):
            message = f"{name} joined from somewhere else, and has the seat now."
            house.dismiss(earlier, Code.REPLACED, message, keep_seat=True)
        guest.name = name
        house.guests[name] = guest
        self._hello_timer.cancel()
        log.info("%s connected from %s", name, guest.link.address)
        self._reply(Welcome(name))

    def _room_for(self, join: Join) -> Room:
        lobby = self._house.lobby
        if join.table is not None:
            return lobby.named(join.table)
        return self._guest.room or lobby.seat_of(self._guest.name) or lobby.default_for(join.watch)

    def _join(self, room: Room, join: Join) -> None:
        house, guest = self._house, self._guest
        room.table.check_join(guest.name, join)
        if guest.room is not room:
            house.leave_table(guest)
            house.give_up_seat(guest.name, unless_at=room)
        room.join(guest.name, guest.link, join)
        guest.room = room

    def _hello_is_late(self) -> None:
        self._house.dismiss(self._guest, Code.LIMIT, "No hello came in time.")

    def _reply(self, message: Message) -> None:
        self._house.outbox.reply(self._guest.link, message)

    def _dismiss(self, code: Code, message: str) -> None:
        if not self._guest.name:
            log.info("dropped %s: %s", self._guest.link.address, code)
        self._house.dismiss(self._guest, code, printable(message), keep_seat=True)
