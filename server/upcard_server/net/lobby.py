"""A server's tables: finding one, opening one, and tidying away those that stand empty."""

import itertools
from collections.abc import Callable

from upcard_protocol.messages import Tables
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.rule_file import RulesError, preset
from upcard_protocol.text import name_key
from upcard_server.net.config import Config
from upcard_server.net.outbox import Outbox
from upcard_server.net.ports import Clock
from upcard_server.net.room import Room
from upcard_server.table.saved import SavedTable
from upcard_server.table.settings import Pacing, Setup
from upcard_server.table.table import Table


class Lobby:
    """The open tables. One that is tidied away keeps its chips for when it is opened again."""

    def __init__(
        self,
        config: Config,
        saved: dict[str, SavedTable],
        clock: Clock,
        outbox: Outbox,
        notice_sleep: Callable[[], None],
    ) -> None:
        self.rooms: dict[str, Room] = {}
        self._tidied: dict[str, Room] = {}
        self._config = config
        self._clock = clock
        self._outbox = outbox
        self._notice_sleep = notice_sleep
        for name, setup in config.tables.items():
            self.rooms[name] = self._room(name, setup, config.pacing, saved.get(name))
        for name, table in saved.items():
            if name not in self.rooms:
                room = self._room(name, table.snapshot.configured, self._guest_pacing, table)
                (self.rooms if _is_in_use(room) else self._tidied)[name] = room

    def listing(self) -> Tables:
        """What the lobby shows."""
        summaries = tuple(room.table.summary() for room in self.rooms.values())
        return Tables(summaries, self._config.guests_open_tables)

    def named(self, name: str) -> Room:
        """The open table of this name, in any letter case."""
        if name in self.rooms:
            return self.rooms[name]
        for known, room in self.rooms.items():
            if name_key(known) == name_key(name):
                return room
        some = ", ".join(itertools.islice(self.rooms, 8))
        raise Refusal(Code.NOT_FOUND, f"There is no table {name[:40]} here. Try: {some}.")

    def seat_of(self, name: str) -> Room | None:
        """The table that is keeping a place for this player."""
        for room in self.rooms.values():
            if (player := room.table.players.get(name)) and not player.leaving:
                return room
        return None

    def default_for(self, watch: bool) -> Room:
        """The first table with a free seat or, for a spectator, with anyone to watch."""
        for room in self.rooms.values():
            players = room.table.players.values()
            people = sum(not (player.robot or player.leaving) for player in players)
            if bool(players) if watch else people < room.table.rules.seats:
                return room
        return next(iter(self.rooms.values()))

    def open(self, preset_name: str) -> Room:
        """Open a guest's table, reusing a tidied one of the same rules with its chips."""
        if not self._config.guests_open_tables:
            raise Refusal(Code.FORBIDDEN, "The host does not let guests open tables.")
        if len(self.rooms) - len(self._config.tables) >= self._config.limits.guest_tables:
            raise Refusal(Code.LIMIT, "No more tables can be opened. Join one that is open.")
        try:
            setup = Setup(preset(preset_name))
        except RulesError as error:
            raise Refusal(Code.NOT_FOUND, str(error)) from None
        stem = preset_name.strip().lower()
        for name in itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2))):
            tidied = self._tidied.get(name)
            if name not in self.rooms and (not tidied or tidied.table.configured == setup):
                break
        room = self._tidied.pop(name, None) or self._room(name, setup, self._guest_pacing, None)
        room.table.paused = False  # the host's `resume` does not reach a tidied table
        self.rooms[name] = room
        return room

    def tidy(self, now: float) -> None:
        """Put away the guests' tables that nobody has used for a while."""
        for name in self.rooms.keys() - self._config.tables.keys():
            room = self.rooms[name]
            idle = now - room.last_used >= self._config.limits.empty_table_seconds
            if idle and not _is_in_use(room):
                self._tidied[name] = self.rooms.pop(name)

    @property
    def _guest_pacing(self) -> Pacing:
        return Pacing(self._config.pacing.pace)

    def _room(self, name: str, setup: Setup, pacing: Pacing, saved: SavedTable | None) -> Room:
        config = self._config
        chance = config.chance(setup.rules)
        table = Table(name, setup, pacing, chance, config.robots, self._clock.now(), saved)
        room = Room(table, self._clock, self._outbox, self._notice_sleep)
        for record in saved.recent if saved else ():
            room.remember(record)
        room.act(table.tick)
        return room


def _is_in_use(room: Room) -> bool:
    return bool(room.links) or any(not player.robot for player in room.table.players.values())
