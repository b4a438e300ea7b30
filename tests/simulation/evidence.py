"""What the referees go by, besides frames: the stored rows, and the commands that were sent."""

import functools
import math
import sqlite3
from collections import defaultdict
from fractions import Fraction

import msgspec

from upcard_protocol.commands import Command, Control
from upcard_protocol.record import RoundRecord
from upcard_server.game.catalogue import SavedRound
from upcard_server.pit.saved import PitSnapshot
from upcard_server.table.saved import TableSnapshot
from upcard_server.table.seating import Player

HOST = "the host"


def person(name: str) -> str:
    """In the simulation, every name that somebody goes by begins with the same word."""
    return name.split()[0]


@functools.cache
def tenths(chips: float) -> int:
    amount = Fraction(str(chips)) * 10
    assert amount.denominator == 1, "an amount is finer than a tenth of a chip"
    return int(amount)


@functools.lru_cache(maxsize=256)
def decoded(blob: bytes, kind: type):
    return msgspec.msgpack.decode(blob, type=kind)


class Stored:
    """The database as one commit left it. `rounds` are those that came after the `earlier` one."""

    def __init__(self, database: sqlite3.Connection, earlier: "Stored | None" = None) -> None:
        self.database = database
        rows = database.execute("SELECT id, name FROM people")
        self._people = {number: person(name) for number, name in rows}
        pits = database.execute("SELECT name, snapshot, merged_into FROM pits").fetchall()
        self.pits = {name: decoded(blob, PitSnapshot) for name, blob, into in pits if not into}
        self.merged = {name: into for name, _, into in pits if into}
        self.tables: dict[str, TableSnapshot] = {}
        self.pit_of: dict[str, str] = {}
        for name, pit, blob in database.execute("SELECT name, pit, snapshot FROM tables"):
            while pit in self.merged:
                pit = self.merged[pit]
            self.tables[name], self.pit_of[name] = decoded(blob, TableSnapshot), pit
        self.round_count = earlier.round_count if earlier else 0
        rows = database.execute(
            "SELECT record, replay FROM rounds WHERE id > ?", (self.round_count,)
        )
        self.rounds = [
            (decoded(one, RoundRecord), decoded(other, SavedRound)) for one, other in rows
        ]
        self.round_count += len(self.rounds)

    def who(self, number: int) -> str:
        return f"robot{number}" if number < 0 else self._people[number]

    def tables_in(self, pit: str) -> dict[str, TableSnapshot]:
        return {name: table for name, table in self.tables.items() if self.pit_of[name] == pit}

    def players_in(self, pit: str) -> dict[str, Player]:
        """Everybody who is seated or queueing there, and is not on their way out."""
        players = (player for table in self.tables_in(pit).values() for player in table.players)
        return {self.who(player.person): player for player in players if not player.leaving}


class Requests:
    """What each person and the host have asked for, and which commits may show the effect."""

    def __init__(self) -> None:
        self.commits = 0
        self._asked: defaultdict[str, dict[type, int]] = defaultdict(dict)

    def note(self, who: str, request: Command | Control) -> None:
        self._asked[who][type(request)] = self.commits

    def lately(self, who: str, *kinds: type, commits: int = 2) -> bool:
        """A request shows in the next commit or, if that one was under way, in the one after."""
        return any(
            self._asked[who].get(kind, -math.inf) >= self.commits - commits for kind in kinds
        )
