"""A server's tables: finding one, opening one, and putting away those that stand empty."""

import contextlib
import itertools
import logging
import re
from collections.abc import Callable, Mapping

from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.rule_checks import RulesError, preset
from upcard_protocol.text import name_key
from upcard_server.game.round import PersonId
from upcard_server.hub.config import Config
from upcard_server.hub.guest import Guest
from upcard_server.hub.interfaces import Clock
from upcard_server.hub.merging import Merges
from upcard_server.hub.room import Room
from upcard_server.pit import copies
from upcard_server.pit.pit import Pit
from upcard_server.pit.saved import SavedPit, Setup
from upcard_server.store.database import StoreError
from upcard_server.store.loading import Saved
from upcard_server.table.names import Names
from upcard_server.table.settings import Environment, Pacing
from upcard_server.table.table import Table

MAX_REFRESHED_A_SECOND = 30
"""In a larger party the tables take turns, or frames to them all would hold up play."""

log = logging.getLogger(__name__)


class Lobby:
    """The pits and their tables. A table that is put away keeps its chips for next time."""

    def __init__(
        self,
        config: Config,
        saved: Saved,
        names: Names,
        clock: Clock,
        guests: Mapping[PersonId, Guest],
        new_room: Callable[[Pit, Table, Callable[[Pit], None]], Room],
    ) -> None:
        self.rooms: dict[str, Room] = {}
        """The tables that are open."""
        self.all_rooms: dict[str, Room] = {}
        """Those, and the ones that have been put away."""
        self.pits: dict[str, Pit] = {}
        self._out_of_order: set[str] = set()
        self._openers: dict[str, bytes] = {}
        """Each open table that is not the host's, and its opener's token hash if that is known."""
        self._merges = Merges()
        self._spellings: dict[str, str] = {}
        self._last_tables: dict[PersonId, str] = {}
        """Where each person last went. Nobody has a place anywhere else."""
        self._empty_since: dict[str, float] = {}
        self._to_refresh: list[Room] = []
        self._guests = guests
        self._config = config
        self._saved = saved
        self._names = names
        self._clock = clock
        self._new_room = new_room
        self._open_hosts_tables()
        for name, stored in saved.pits.items():
            if name not in self.pits:
                self._open_pit(name, stored.snapshot.configured, stored, for_guests=True)
        self._merge_copies()
        for name, room in list(self.all_rooms.items()):
            room.act(room.table.tick)
            if name not in self.rooms and _is_in_use(room):
                self._open_room(room)
                room.table.wait_for = 0
                if room.pit not in self.hosts_pits:
                    self._openers[name] = b""

    @property
    def hosts_pits(self) -> list[Pit]:
        """Those of the tables that the server was started with."""
        rooms = (self.rooms.get(name) for name in self._config.tables)
        return list(dict.fromkeys(room.pit for room in rooms if room))

    def catch_up(self, pit: Pit) -> None:
        """Follow what a pit has done: open its new tables, move links, and tick those it woke."""
        woken = pit.take_woken()
        for table in woken:
            if table.name not in self.rooms and table.name not in pit.closed:
                self._open_room(self.all_rooms.get(table.name) or self._add_room(pit, table))
        moved, pit.moved = pit.moved, []
        for person, table in moved:
            room, guest = self.all_rooms[table.name], self._guests.get(person)
            self.note_arrival(person, room)
            if guest and guest.room and guest.room is not room and person in table.present:
                del guest.room.links[person]
                guest.room = room
                room.connect(person, guest.link)
        for table in woken:
            self.all_rooms[table.name].act(table.tick)

    def named(self, name: str) -> Room:
        """The open table of this name, in any letter case."""
        if room := self.find(name):
            return room
        some = ", ".join(itertools.islice(self.rooms, 8))
        raise Refusal(Code.NOT_FOUND, f"There is no table {name[:40]} here. Try: {some}.")

    def find(self, name: str) -> Room | None:
        return self.rooms.get(name) or self.rooms.get(self._spellings.get(name_key(name), name))

    def in_place_of(self, name: str | None) -> Room | None:
        """For a table that has closed, an open copy of it."""
        closed = self.all_rooms.get(name or "")
        return next((self.rooms[t.name] for t in closed.pit.open_tables), None) if closed else None

    def seat_of(self, person: PersonId) -> Room | None:
        """The table that is keeping a place for this player."""
        room = self.rooms.get(self._last_tables.get(person, ""))
        if room is None or (player := room.table.players.get(person)) is None:
            return None
        return room if not player.leaving or room.table.format.holds(person) else None

    def note_arrival(self, person: PersonId, room: Room) -> None:
        """Remember where this player has gone, having given up any other place."""
        self._last_tables[person] = room.name

    def default_for(self, watch: bool) -> Room:
        """For a spectator, the first table with anyone to watch. For a player, one with room."""
        if not self.rooms:
            raise Refusal(Code.NOT_FOUND, "No table is open here. Tell the host.")
        first = next(iter(self.rooms.values()))
        if watch:
            return next((room for room in self.rooms.values() if room.table.players), first)
        pits = self.hosts_pits or [first.pit]
        suitable = (pit for pit in pits if pit.is_gathering or copies.table_with_room(pit))
        return self.room_in(next(suitable, pits[0]))

    def room_in(self, pit: Pit) -> Room:
        """Where a newcomer goes in this pit, which may open a table for them."""
        table = copies.table_for_newcomer(pit)
        self.catch_up(pit)
        return self.rooms[table.name]

    def open(self, preset_name: str, opener: bytes) -> Room:
        """Open a table for the guest with this token hash. One of the same rules is reused."""
        limits = self._config.limits
        if not self._config.guests_open_tables:
            raise Refusal(Code.FORBIDDEN, "The host does not let guests open tables.")
        if len(self._openers) >= limits.guest_tables:
            raise Refusal(Code.LIMIT, "No more tables can be opened. Join one that is open.")
        try:
            setup = Setup(preset(preset_name))
        except RulesError as error:
            raise Refusal(Code.NOT_FOUND, str(error)) from None
        own = [name for name, opened_by in self._openers.items() if opened_by == opener]
        if len(own) >= limits.tables_per_guest:
            unused = next((name for name in own if not _is_in_use(self.rooms[name])), None)
            if unused is None:
                raise Refusal(Code.LIMIT, f"You have opened {' and '.join(own)}. Join one of them.")
            self._put_away(unused)
        room = self._unused_room(preset_name.strip().lower(), setup)
        room.act(lambda _: room.pit.reopen())
        self._open_room(room)
        self._openers[room.name] = opener
        return room

    def tidy(self, now: float) -> None:
        """Once a second: put away unused tables, seat queues, and bring standings up to date."""
        for name in list(self._openers):
            room = self.rooms[name]
            idle = now - room.last_used >= self._config.limits.empty_table_seconds
            if idle and not _is_in_use(room):
                self._put_away(name)
        self._close_empty_copies(now)
        self._merge_copies()
        for pit in self.pits.values():
            copies.seat_those_queueing(pit)
            self.catch_up(pit)
        self._to_refresh = self._to_refresh or [r for r in self.rooms.values() if r.pit.copies > 1]
        for room in self._to_refresh[:MAX_REFRESHED_A_SECOND]:
            room.refresh()
        del self._to_refresh[:MAX_REFRESHED_A_SECOND]

    def take_out_of_order(self, pit: str) -> list[Room]:
        """Keep a pit's tables closed until the server restarts. Returns their rooms."""
        tables = list(self.pits.pop(pit).tables) if pit in self.pits else []
        self._out_of_order.update(tables)
        self._merges.cancel(pit)
        for name in tables:
            self._openers.pop(name, None)
            self.rooms.pop(name, None)
        return [self.all_rooms.pop(name) for name in tables]

    def relabel(self, person: PersonId, old_name: str) -> None:
        """Show somebody's new name, wherever they appear."""
        for pit in self.pits.values():
            pit.relabel(person, old_name)
            self.catch_up(pit)

    def _open_hosts_tables(self) -> None:
        config, saved = self._config, self._saved
        pit_names = config.pit_names(saved.pit_of)
        for name, setup in config.tables.items():
            own = pit_names[name]
            pit = self.pits.get(own) or self._open_pit(own, setup, saved.pits.get(own))
            self._open_room(self.all_rooms.get(name) or self._add_room(pit, pit.table(name)))
            if (first := pit_names[config.copies.get(name, name)]) != own:
                self._merges.plan(pit, self.pits[first])
        for name in sorted(saved.pit_of.keys() - config.tables.keys() - self.pits.keys()):
            first = re.sub("-[0-9]+$", "", name)
            if saved.pit_of[name] == name and first in config.tables and first in saved.pits:
                self._merge_old_copy(name, saved.pits[first], self.pits[pit_names[first]])

    def _merge_old_copy(self, name: str, first: SavedPit, into: Pit) -> None:
        """Release 1.1 gave each copy its own chips. They come along, whatever `--tables` is now."""
        with contextlib.suppress(Refusal):  # the log says that it cannot be read
            stored = self._saved.pits.get(name) or self._load_pit(name)
            is_copy = stored and stored.snapshot.configured == first.snapshot.configured
            if stored and is_copy and not stored.snapshot.opened_by_guest:
                self._merges.plan(self._open_pit(name, into.configured, stored), into)

    def _close_empty_copies(self, now: float) -> None:
        """Close each copy that the party opened, once nobody has had a place at it for a while."""
        grown = self.rooms.keys() - self._config.tables.keys() - self._openers.keys()
        tables = (self.rooms[name].table for name in sorted(grown))
        empty = (table for table in tables if not (table.has_people or table.format.is_tournament))
        self._empty_since = {table.name: self._empty_since.get(table.name, now) for table in empty}
        for name, since in self._empty_since.items():
            room = self.rooms[name]
            is_due = now - since >= self._config.limits.empty_table_seconds
            if is_due and room.table.phase != "playing" and room.pit.copies > 1:
                del self.rooms[name]
                copies.close_copy(room.pit, room.table)
                room.act(room.table.tick)

    def _merge_copies(self) -> None:
        for other, pit in self._merges.carry_out(self._clock.wall()):
            del self.pits[other.name]
            for name in other.tables:
                self.all_rooms[name].pit = pit
            self.catch_up(pit)

    def _open_room(self, room: Room) -> None:
        self.rooms[room.name] = room
        room.pit.closed.discard(room.name)

    def _put_away(self, name: str) -> None:
        self.rooms.pop(name).pit.closed.add(name)
        del self._openers[name]

    def _is_free_name(self, name: str) -> bool:
        taken = (*self._saved.pit_of, *self._config.tables, *self.all_rooms, *self._out_of_order)
        return name_key(name) not in map(name_key, taken)

    def _unused_room(self, stem: str, setup: Setup) -> Room:
        """A table with these rules that is not open, and shares its chips with none that is."""
        for number in itertools.count(1):
            name = stem if number == 1 else f"{stem}-{number}"
            if self.find(name) or name in self._out_of_order:
                continue
            if room := self.all_rooms.get(name):
                if room.pit.configured == setup and not self.rooms.keys() & room.pit.tables:
                    return room
            elif self._saved.pit_of.get(name, name) == name:
                saved = self._load_pit(name)
                if saved is None or saved.snapshot.configured == setup:
                    break
        self._open_pit(name, setup, saved, for_guests=True)
        return self.all_rooms[name]

    def _load_pit(self, name: str) -> SavedPit | None:
        try:
            return self._saved.load_pit(name)
        except StoreError as error:
            log.error("table %s cannot be opened: %s", name, str(error).partition("\n")[0])
            raise Refusal(Code.NOT_FOUND, "That table cannot be read. Tell the host.") from None

    def _open_pit(
        self, name: str, setup: Setup, saved: SavedPit | None, for_guests: bool = False
    ) -> Pit:
        config = self._config
        pacing = Pacing(config.pacing.pace) if for_guests else config.pacing
        environment = Environment(
            names=self._names,
            pacing=pacing,
            chance=config.chance,
            robots=config.robots,
            private=config.private,
            max_tables=1 if for_guests else config.max_tables,
            is_free_name=self._is_free_name,
        )
        self.pits[name] = pit = Pit(name, setup, environment, self._clock.now(), saved)
        pit.table(name)
        pit.closed.update(pit.tables)
        for table in pit.tables.values():
            room = self._add_room(pit, table)
            room.remember(saved.recent.get(table.name, []) if saved else [])
        return pit

    def _add_room(self, pit: Pit, table: Table) -> Room:
        self._spellings.setdefault(name_key(table.name), table.name)
        self.all_rooms[table.name] = room = self._new_room(pit, table, self.catch_up)
        for player in table.players.values():
            if not player.leaving or table.format.holds(player.person):
                self.note_arrival(player.person, room)
        return room


def _is_in_use(room: Room) -> bool:
    return bool(room.links) or room.table.has_people or room.table.format.is_tournament
