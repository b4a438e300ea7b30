"""The whole server, short of its sockets: its tables, its people, and who is connected."""

import logging
from collections import deque
from collections.abc import Callable

from msgspec.structs import replace

from upcard_protocol.commands import Admin, Join
from upcard_protocol.messages import Goodbye, Greeting, Notice
from upcard_protocol.refusals import Code
from upcard_protocol.text import printable
from upcard_protocol.view import Ending
from upcard_protocol.words import REACTIONS
from upcard_server.game.round import PersonId
from upcard_server.hub.access import AccessControl
from upcard_server.hub.claims import PendingClaims
from upcard_server.hub.config import Config
from upcard_server.hub.following import Followers
from upcard_server.hub.forecasts import Forecasts
from upcard_server.hub.frame import Frame
from upcard_server.hub.guest import Guest
from upcard_server.hub.hints import Hints
from upcard_server.hub.interfaces import Clock, Commit, Offload
from upcard_server.hub.listings import Listings
from upcard_server.hub.lobby import Lobby
from upcard_server.hub.outbox import Outbox
from upcard_server.hub.passes import Passes
from upcard_server.hub.people import People
from upcard_server.hub.room import Hooks, Room
from upcard_server.pit.leaderboard import MAX_STANDINGS_SHOWN
from upcard_server.pit.pit import Pit
from upcard_server.store.loading import Saved, SavedPerson
from upcard_server.table.table import Table

HEARTBEAT_SECONDS = 1.0
SLEEP_SECONDS = 5.0
"""A gap this long between heartbeats means that the machine slept."""
MAX_STANDINGS_IN_ENDING = 500
"""Each guest is sent the ending, so a longer one has only the first places and their own."""

STALLED = "Play is paused: the server cannot save. It goes on once its disk is put right."
CLOSED = "The host has closed the table."
_KEPT = "Your chips are kept for next time."
_NOT_KEPT = "Nothing is kept: this server stores no chips or rounds."
OUT_OF_ORDER = "This table cannot be saved, and has closed. Your chips are as you last saw them."

log = logging.getLogger(__name__)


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
        self._awake_at = (clock.now(), clock.wall())
        self.outbox = Outbox(clock, commit, self._on_stall, self._on_pit_fault)
        self.access = AccessControl(config.limits)
        self.people = People(saved.people, self._store_person)
        self.names = self.people.names
        self.claims = PendingClaims(config.limits, clock, self.outbox)
        self.hints = Hints(config, offload)
        self.passes = Passes(config.admin_key, clock)
        self.forecasts = Forecasts(config, self.outbox, offload)
        self.endings: dict[PersonId, Ending] = {}
        """For everybody whose evening the host has closed, until they join again."""
        self.lobby = Lobby(config, saved, self.names, clock, self.guests, self._new_room)
        self.listings = Listings(self.lobby, config.guests_open_tables, clock)
        self.followers = Followers(self.lobby, self.listings, self.outbox, self.bring)
        self._heartbeat = clock.call_later(HEARTBEAT_SECONDS, self._beat)

    def bring(self, guest: Guest, room: Room, join: Join) -> None:
        """Take a connection to a table. It gives up any place at another."""
        if guest.room is not room:
            if guest.room:
                room.table.questions.skip_ids_of(guest.room.table.questions)
            self.leave_table(guest)
            self.give_up_seat(guest.person, unless_at=room)
        guest.room = room
        self.lobby.note_arrival(guest.person, room)
        room.join(guest.person, guest.link, join)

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
        self.followers.remove(guest)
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
        self._hang_up(guest, Goodbye(code, message), keep_seat)

    def say_goodnight(self, guest: Guest, message: str = CLOSED, returns: bool = False) -> None:
        """Dismiss somebody because play is over, with any ending of their evening."""
        message += f" {_KEPT if self.greeting.stores_rounds else _NOT_KEPT}"
        ending = self._ending_for(guest.person)
        self._hang_up(guest, Goodbye(Code.CLOSED, message, returns=returns, ending=ending))

    def _hang_up(self, guest: Guest, goodbye: Goodbye, keep_seat: bool = False) -> None:
        if not guest.gone:
            room = guest.room
            self.disconnect(guest, goodbye.code, keep_seat)
            recent = room.recent_rounds(guest.person) if room else ()
            self.outbox.hang_up(guest.link, replace(goodbye, recent=recent))

    def _ending_for(self, person: PersonId) -> Ending | None:
        ending = self.endings.get(person)
        if ending and len(ending.standings) > MAX_STANDINGS_IN_ENDING:
            name, rest = self.names[person], ending.standings[MAX_STANDINGS_SHOWN:]
            own = (standing for standing in rest if standing.name == name)
            shown = (*ending.standings[:MAX_STANDINGS_SHOWN], *own)
            return replace(ending, standings=shown, other_standings=())
        return ending

    def close_evening(self) -> None:
        """Settle every round, and say goodbye to everybody at a table once they have seen that."""
        guests = [guest for guest in self.guests.values() if guest.room]
        self._close_pits()

        def say_goodbye() -> None:
            for guest in guests:
                self.say_goodnight(guest)

        self.outbox.when_drained(say_goodbye)

    def stop(self, message: str, close_tables: bool, done: Callable[[], None]) -> None:
        """Tell everyone, and call back when that is stored and sent.

        `close_tables` settles each round. Otherwise it is kept, to go on after a restart.
        """
        self._heartbeat.cancel()
        rooms = self.lobby.all_rooms
        if close_tables:
            self._close_pits()
        else:
            for room in rooms.values():
                room.act(room.table.suspend)
        for room in rooms.values():
            room.stop()
        self.stopping, returns = True, self.greeting.stores_rounds and not close_tables
        for guest in list(self.guests.values()):
            self.say_goodnight(guest, message, returns)
        self.outbox.when_drained(done)

    def _close_pits(self) -> None:
        rooms = self.lobby.all_rooms
        for pit in self.lobby.pits.values():
            people = set(pit.evening.board.scores)
            for table in pit.tables.values():
                people.update(table.present, table.players)
            rooms[pit.name].act(pit.end_contests)
            for name, table in pit.tables.items():
                rooms[name].act(table.close)
            rooms[pit.name].act(pit.close)
            if pit.ending:
                self.endings |= dict.fromkeys(people, pit.ending)

    def _store_person(self, person: SavedPerson) -> None:
        self.outbox.batch.add_person(person)

    def _new_room(self, pit: Pit, table: Table, catch_up: Callable[[Pit], None]) -> Room:
        hooks = Hooks(catch_up, self._notice_sleep, self.forecasts.request)
        return Room(pit, table, self.clock, self.outbox, hooks)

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
            self.followers.beat(self.clock.now())

    def _notice_sleep(self) -> None:
        (then, wall_then), now, wall = self._awake_at, self.clock.now(), self.clock.wall()
        self._awake_at = now, wall
        if max(now - then, wall - wall_then) > SLEEP_SECONDS:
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
