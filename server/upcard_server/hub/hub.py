"""The whole server, short of its sockets: its tables, its people, and who is connected."""

import logging
from collections import deque
from collections.abc import Callable

from upcard_protocol.commands import Admin
from upcard_protocol.messages import Goodbye, Greeting, Notice
from upcard_protocol.refusals import Code
from upcard_protocol.text import printable
from upcard_protocol.words import REACTIONS
from upcard_server.game.round import NOBODY, PersonId
from upcard_server.hub.access import AccessControl
from upcard_server.hub.claims import PendingClaims
from upcard_server.hub.config import Config
from upcard_server.hub.frame import Frame
from upcard_server.hub.hints import Hints
from upcard_server.hub.interfaces import Clock, Commit, Link, Offload
from upcard_server.hub.lobby import Lobby
from upcard_server.hub.outbox import Outbox
from upcard_server.hub.people import People
from upcard_server.hub.room import Room
from upcard_server.pit.pit import Pit
from upcard_server.store.loading import Saved, SavedPerson
from upcard_server.table.table import Table

HEARTBEAT_SECONDS = 1.0
SLEEP_SECONDS = 5.0
"""A gap this long between heartbeats means that the machine slept."""

STALLED = "Play is paused: the server cannot save. It goes on once its disk is put right."
OUT_OF_ORDER = "This table cannot be saved, and has closed. Your chips are as you last saw them."

log = logging.getLogger(__name__)


class Guest:
    """One connection: its person once it has said hello, and its table once it has joined one."""

    __slots__ = ("gone", "link", "person", "room")

    def __init__(self, link: Link) -> None:
        self.link = link
        self.person = NOBODY
        self.room: Room | None = None
        self.gone = False


class Hub:
    """Runs on whatever clock and links it is given. With no `commit`, nothing is stored."""

    def __init__(
        self, config: Config, saved: Saved, clock: Clock, commit: Commit | None, offload: Offload
    ) -> None:
        self.config = config
        self.clock = clock
        self.offload = offload
        self.greeting = Greeting(
            server_id=saved.server_id,
            title=config.title,
            needs_password=config.password is not None,
            stores_rounds=commit is not None,
            gives_hints=config.adviser is not None,
            reactions=REACTIONS,
        )
        self.guests: dict[PersonId, Guest] = {}
        self.waiting_controls: deque[tuple[Guest, Admin]] = deque()
        """The first is being got ready, and the others wait so that all take effect in order."""
        self.stopping = False
        self._will_return = False
        """Whether the server is stopping with its tables kept, so that people may wait for it."""
        self._awake_at = (clock.now(), clock.wall())
        self.outbox = Outbox(clock, commit, self._on_stall, self._on_pit_fault)
        self.access = AccessControl(config.limits)
        self.people = People(saved.people, self._store_person)
        self.names = self.people.names
        self.claims = PendingClaims(config.limits, clock, self.outbox)
        self.hints = Hints(config, offload)
        self.lobby = Lobby(config, saved, self.names, clock, self._new_room)
        self._heartbeat = clock.call_later(HEARTBEAT_SECONDS, self._beat)

    def leave_table(self, guest: Guest, keep_seat: bool = False) -> None:
        """Take a connection away from its table."""
        room, guest.room = guest.room, None
        if room and not self.stopping:  # a stopped table's last state still goes to its links
            room.links.pop(guest.person, None)
            leave = room.table.drop if keep_seat else room.table.leave
            room.act(lambda now: leave(guest.person, now))

    def give_up_seat(self, person: PersonId, unless_at: Room | None = None) -> None:
        """Free the seat that is being kept for somebody who is not at its table."""
        if (room := self.lobby.seat_of(person)) and room is not unless_at:
            room.act(lambda now: room.table.leave(person, now))

    def disconnect(self, guest: Guest, why: str, keep_seat: bool) -> None:
        """Stop listening to a connection."""
        if guest.gone:
            return
        guest.gone = True
        self.claims.unsubscribe(guest.link)
        if not keep_seat:
            self.claims.withdraw(guest.link)
        if guest.room:
            self.leave_table(guest, keep_seat)
        elif guest.person and not keep_seat:
            self.give_up_seat(guest.person)
        if guest.person:
            del self.guests[guest.person]
            log.info("%s (%s) went: %s", self.names[guest.person], guest.link.address, why)

    def dismiss(self, guest: Guest, code: Code, message: str, keep_seat: bool = False) -> None:
        """Say goodbye to a connection, and close it."""
        if guest.gone:
            return
        room = guest.room
        self.disconnect(guest, code, keep_seat)
        recent = room.recent_rounds(guest.person) if room else ()
        ending = room.pit.ending if room else None
        returns = self.stopping and self._will_return
        self.outbox.hang_up(guest.link, Goodbye(code, message, recent, returns, ending))

    def stop(self, message: str, close_tables: bool, done: Callable[[], None]) -> None:
        """Tell everyone, and call back when that is stored and sent.

        `close_tables` settles each round. Otherwise it is kept, to go on after a restart.
        """
        self._heartbeat.cancel()
        rooms = self.lobby.all_rooms
        for room in rooms.values():
            room.act(room.table.close if close_tables else room.table.suspend)
        for pit in self.lobby.pits.values() if close_tables else ():
            rooms[pit.name].act(pit.close)
        for room in rooms.values():
            room.stop()
        self.stopping, self._will_return = True, self.greeting.stores_rounds and not close_tables
        for guest in list(self.guests.values()):
            self.dismiss(guest, Code.CLOSED, message)
        self.outbox.when_drained(done)

    def _store_person(self, person: SavedPerson) -> None:
        self.outbox.batch.add_person(person)

    def _new_room(self, pit: Pit, table: Table, rooms: dict[str, Room]) -> Room:
        return Room(pit, table, rooms, self.clock, self.outbox, self._notice_sleep)

    def _on_pit_fault(self, pit: str, fault: Exception) -> list[str]:
        cause = printable(f"{type(fault).__name__}: {fault}")
        log.error("table %s cannot be saved (%s): closed until a restart", printable(pit), cause)
        rooms = self.lobby.take_out_of_order(pit)
        for room in rooms:
            room.stop()
        for guest in [guest for guest in self.guests.values() if guest.room in rooms]:
            guest.room = None  # so that the goodbye tells of no unsaved round
            self.dismiss(guest, Code.CLOSED, OUT_OF_ORDER)
        return [room.name for room in rooms]

    def _beat(self) -> None:
        self._heartbeat = self.clock.call_later(HEARTBEAT_SECONDS, self._beat)
        self._notice_sleep()
        if not self.outbox.stalled:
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
        notice = Notice(STALLED if stalled else "The server can save again. Play goes on.")
        Frame(notice).send(guest.link for guest in self.guests.values())
        if not stalled and not self.stopping:
            log.info("saving works again")
            self._renew_clocks()
