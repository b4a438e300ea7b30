"""The whole server, short of its sockets: its tables, its names, and who is connected."""

import logging
from collections.abc import Callable

from upcard_protocol.codec import encode
from upcard_protocol.messages import Goodbye, Greeting, Notice
from upcard_protocol.refusals import Code
from upcard_server.net.config import Config
from upcard_server.net.gate import Gate
from upcard_server.net.lobby import Lobby
from upcard_server.net.names import Names
from upcard_server.net.outbox import Outbox
from upcard_server.net.ports import Clock, Commit, Link
from upcard_server.net.room import Room
from upcard_server.store.store import Saved

HEARTBEAT_SECONDS = 1.0
SLEEP_SECONDS = 5.0
"""A gap this long between heartbeats means that the machine slept."""

STALLED = "Play is paused: the server cannot save. It goes on once its disk has room."

log = logging.getLogger(__name__)

Offload = Callable[[Callable[[], object], Callable[[], None]], None]
"""Runs slow work away from the tables, then calls back."""


class Guest:
    """One connection: its name once it has said hello, and its table once it has joined one."""

    __slots__ = ("gone", "link", "name", "room")

    def __init__(self, link: Link) -> None:
        self.link = link
        self.name = ""
        self.room: Room | None = None
        self.gone = False


class House:
    """Runs on whatever clock and links it is given. With no `commit`, nothing is stored."""

    def __init__(
        self, config: Config, saved: Saved, clock: Clock, commit: Commit | None, offload: Offload
    ) -> None:
        self.config = config
        self.clock = clock
        self.offload = offload
        self.greeting = Greeting(
            saved.server_id, config.title, config.password is not None, commit is not None
        )
        self.outbox = Outbox(clock, commit, self._on_stall)
        self.gate = Gate(config.limits)
        self.names = Names(saved.owners, lambda *owner: self.outbox.batch.add_player(*owner))
        self.lobby = Lobby(config, saved.tables, clock, self.outbox, self._notice_sleep)
        self.guests: dict[str, Guest] = {}
        self.stopping = False
        self._awake_at = (clock.now(), clock.wall())
        self._heartbeat = clock.call_later(HEARTBEAT_SECONDS, self._beat)

    def leave_table(self, guest: Guest, keep_seat: bool = False) -> None:
        """Take a connection away from its table."""
        room, guest.room = guest.room, None
        if room and not self.stopping:
            room.links.pop(guest.name, None)
            leave = room.table.drop if keep_seat else room.table.leave
            room.act(lambda now: leave(guest.name, now))

    def give_up_seat(self, name: str, unless_at: Room | None = None) -> None:
        """Free the seat that is being kept for somebody who is not at its table."""
        if (room := self.lobby.seat_of(name)) and room is not unless_at:
            room.act(lambda now: room.table.leave(name, now))

    def forget(self, guest: Guest, why: str, keep_seat: bool) -> None:
        """Stop listening to a connection."""
        if guest.gone:
            return
        guest.gone = True
        if guest.room:
            self.leave_table(guest, keep_seat)
        elif guest.name and not (keep_seat or self.stopping):
            self.give_up_seat(guest.name)
        if guest.name:
            del self.guests[guest.name]
            log.info("%s (%s) went: %s", guest.name, guest.link.address, why)

    def dismiss(self, guest: Guest, code: Code, message: str, keep_seat: bool = False) -> None:
        """Say goodbye to a connection, and close it."""
        if guest.gone:
            return
        room = guest.room
        self.forget(guest, code, keep_seat)
        recent = room.recent_rounds(guest.name) if room else ()
        self.outbox.hang_up(guest.link, Goodbye(code, message, recent))

    def stop(self, message: str, close_tables: bool, done: Callable[[], None]) -> None:
        """Tell everyone, and call back when that is stored and sent.

        `close_tables` settles each round. Otherwise it is kept, to go on after a restart.
        """
        self._heartbeat.cancel()
        for room in self.lobby.rooms.values():
            room.act(room.table.close if close_tables else room.table.suspend)
            room.stop_timer()
        self.stopping = True
        for guest in list(self.guests.values()):
            self.dismiss(guest, Code.CLOSED, message)
        self.outbox.when_drained(done)

    def _beat(self) -> None:
        self._heartbeat = self.clock.call_later(HEARTBEAT_SECONDS, self._beat)
        self._notice_sleep()
        self.lobby.tidy(self.clock.now())

    def _notice_sleep(self) -> None:
        before, self._awake_at = self._awake_at, (self.clock.now(), self.clock.wall())
        if any(
            now - then > SLEEP_SECONDS for now, then in zip(self._awake_at, before, strict=True)
        ):
            log.info("woke from sleep; every clock starts again")
            self._renew_clocks()

    def _renew_clocks(self) -> None:
        for room in self.lobby.rooms.values():
            room.act(room.table.renew)

    def _on_stall(self, stalled: bool) -> None:
        notice = encode(Notice(STALLED if stalled else "The server can save again. Play goes on."))
        for guest in self.guests.values():
            guest.link.write(notice)
        if not stalled and not self.stopping:
            log.info("saving works again")
            self._renew_clocks()
