"""A server's tables: finding one, opening one, and tidying away those that stand empty."""

import itertools
import logging
from collections.abc import Callable, Mapping

from upcard_protocol.messages import Tables
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.rule_checks import RulesError, preset
from upcard_protocol.rules import PRESET_BLURBS
from upcard_protocol.text import name_key
from upcard_server.hub.config import Config
from upcard_server.hub.frame import Frame
from upcard_server.hub.interfaces import Clock
from upcard_server.hub.room import Room
from upcard_server.store.database import StoreError
from upcard_server.store.loading import Saved
from upcard_server.table.saved import SavedTable
from upcard_server.table.settings import Pacing, Setup
from upcard_server.table.table import Table

MAX_TABLES_LISTED_AFRESH = 100
LISTING_SECONDS = 1.0
"""A longer lobby is listed at most this often, so that asking for it cannot hold up play."""

log = logging.getLogger(__name__)


class Lobby:
    """The open tables. One that is tidied away keeps its chips for when it is opened again."""

    def __init__(
        self,
        config: Config,
        saved: Saved,
        aliases: Mapping[str, str],
        clock: Clock,
        new_room: Callable[[Table, SavedTable | None], Room],
    ) -> None:
        self.rooms: dict[str, Room] = {}
        self._tidied: dict[str, Room] = {}
        self._out_of_order: set[str] = set()
        self._openers: dict[str, bytes] = {}
        """Each open table that is not the host's, and its opener's token hash if that is known."""
        self._spellings: dict[str, str] = {}
        self._last_tables: dict[str, str] = {}
        """Where each name last went. Nobody has a place anywhere else."""
        self._listing: tuple[float, Frame | None] = (0.0, None)
        self._config = config
        self._load_table = saved.load_table
        self._aliases = aliases
        self._clock = clock
        self._new_room = new_room
        for name, setup in config.tables.items():
            stored = self._load_table(name) if name in saved.unread else saved.tables.get(name)
            self.rooms[name] = self._room(name, setup, config.pacing, stored)
        for name, table in saved.tables.items():
            if name not in self.rooms and not all(p.robot for p in table.snapshot.players):
                self.rooms[name] = self._guests_room(name, table.snapshot.configured, table)
                self._openers[name] = b""

    def listing(self) -> Frame:
        """The open tables, as a `Tables` message."""
        now = self._clock.now()
        made_at, frame = self._listing
        is_short = len(self.rooms) <= MAX_TABLES_LISTED_AFRESH
        if frame is None or is_short or now - made_at >= LISTING_SECONDS:
            summaries = tuple(room.table.summary() for room in self.rooms.values())
            may_open = self._config.guests_open_tables
            frame = Frame(Tables(summaries, may_open, PRESET_BLURBS if may_open else {}))
            self._listing = now, frame
        return frame

    def named(self, name: str) -> Room:
        """The open table of this name, in any letter case."""
        if room := self._find(name):
            return room
        some = ", ".join(itertools.islice(self.rooms, 8))
        raise Refusal(Code.NOT_FOUND, f"There is no table {name[:40]} here. Try: {some}.")

    def seat_of(self, name: str) -> Room | None:
        """The table that is keeping a place for this player."""
        room = self.rooms.get(self._last_tables.get(name, ""))
        player = room.table.players.get(name) if room else None
        return room if player and not player.leaving else None

    def note_arrival(self, name: str, room: Room) -> None:
        """Remember where this player has gone, having given up any other place."""
        self._last_tables[name] = room.name

    def default_for(self, watch: bool) -> Room:
        """The first table with a free seat or, for a spectator, with anyone to watch."""
        for room in self.rooms.values():
            players = room.table.players.values()
            people = sum(not (player.robot or player.leaving) for player in players)
            if bool(players) if watch else people < room.table.rules.seats:
                return room
        if not self.rooms:
            raise Refusal(Code.NOT_FOUND, "No table is open here. Tell the host.")
        return next(iter(self.rooms.values()))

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
        room.act(room.table.reopen)
        self.rooms[room.name], self._openers[room.name] = room, opener
        return room

    def tidy(self, now: float) -> None:
        """Put away the guests' tables that nobody has used for a while."""
        for name in list(self._openers):
            room = self.rooms[name]
            idle = now - room.last_used >= self._config.limits.empty_table_seconds
            if idle and not _is_in_use(room):
                self._put_away(name)

    def take_out_of_order(self, name: str) -> Room | None:
        """Keep a table closed until the server restarts. Returns its room."""
        self._out_of_order.add(name)
        self._openers.pop(name, None)
        return self.rooms.pop(name, None) or self._tidied.pop(name, None)

    def rename(self, old: str, new: str) -> None:
        """Put a player's chips and place under a new name, at every table that knows them."""
        if old in self._last_tables:
            self._last_tables[new] = self._last_tables.pop(old)
        for room in [*self.rooms.values(), *self._tidied.values()]:
            if old in room.table.bank.accounts or old in room.table.players or old in room.links:
                room.rename(old, new)

    def _find(self, name: str) -> Room | None:
        return self.rooms.get(name) or self.rooms.get(self._spellings.get(name_key(name), name))

    def _put_away(self, name: str) -> None:
        self._tidied[name] = self.rooms.pop(name)
        del self._openers[name]

    def _unused_room(self, stem: str, setup: Setup) -> Room:
        for number in itertools.count(1):
            name = stem if number == 1 else f"{stem}-{number}"
            if self._find(name) or name in self._out_of_order:
                continue
            if name in self._tidied:
                if self._tidied[name].table.configured == setup:
                    return self._tidied.pop(name)
                continue
            try:
                saved = self._load_table(name)
            except StoreError as error:
                log.error("table %s cannot be opened: %s", name, str(error).partition("\n")[0])
                raise Refusal(Code.NOT_FOUND, "That table cannot be read. Tell the host.") from None
            if saved is None or saved.snapshot.configured == setup:
                break
        return self._guests_room(name, setup, saved)

    def _guests_room(self, name: str, setup: Setup, saved: SavedTable | None) -> Room:
        return self._room(name, setup, Pacing(self._config.pacing.pace), saved)

    def _room(self, name: str, setup: Setup, pacing: Pacing, saved: SavedTable | None) -> Room:
        config = self._config
        chance = config.chance(setup.rules)
        if saved:
            saved.follow_renames(self._aliases)  # the latest may not have been committed yet
        table = Table(name, setup, pacing, chance, config.robots, self._clock.now(), saved)
        self._spellings.setdefault(name_key(name), name)
        room = self._new_room(table, saved)
        for player in table.players.values():
            if not player.leaving:
                self.note_arrival(player.name, room)
        room.act(table.tick)
        return room


def _is_in_use(room: Room) -> bool:
    return bool(room.links) or any(not player.robot for player in room.table.players.values())
