"""Past rounds, read without changing the file or holding up a server that is using it."""

import contextlib
import sqlite3
from collections.abc import Callable, Iterator
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.tournament import TournamentResult
from upcard_protocol.view import Standing
from upcard_protocol.wire import Value
from upcard_server.game.round import NOBODY, Entry, PersonId
from upcard_server.pit.saved import MatchResult
from upcard_server.pit.tournament import Tournament
from upcard_server.store.database import (
    explained,
    open_as_current,
    open_for_reading,
    read_server_id,
)
from upcard_server.store.loading import read_people
from upcard_server.store.schema import version_of
from upcard_server.table.names import Names

# A read that stayed open for a slow pager would keep the server from emptying its write-ahead log.
_ROUNDS_PER_READ = 200


class PastRound(NamedTuple):
    """A finished round, with the id of the server that dealt it."""

    server: str
    time: float
    record: RoundRecord
    rules: Rules
    as_guest: bool = False
    """It is from a guest's journal, which holds only the rounds that its owner was dealt into."""


class PastMatch(NamedTuple):
    """A match that was played to its end."""

    time: float
    table: str
    standings: tuple[Standing, ...]
    guest_of: str | None = None
    """The id of the server, if it is somebody else's."""


class PastTournament(NamedTuple):
    """A tournament that was played to its end."""

    time: float
    table: str
    result: TournamentResult
    guest_of: str | None = None


class _Replay(Value, frozen=True):
    """A `SavedRound`, less its secret."""

    rules: Rules
    entries: tuple[Entry, ...]


_RECORDS, _REPLAYS = msgspec.msgpack.Decoder(RoundRecord), msgspec.msgpack.Decoder(_Replay)


class Archive:
    """The past in a store's file, of any version, under the names that the players have now.

    Opening it and reading from it raise `StoreError` if the file is damaged or too new.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        with _reading(path) as connection:
            self._version = version = version_of(connection)
            self.server_id = read_server_id(connection) if version else ""
            self.round_count = newest_round(connection) if version else 0
            people = read_people(connection) if version >= 3 else []
            self._name_by_id = {person.id: person.name for person in people}
            self._name_by_old_name: dict[str, str] = {}
            self.aliases = [(old, person.name) for person in people for old in person.former_names]
            """Each name that somebody has given up but still owns, with their name now."""
            pits = connection.execute("SELECT name, pit FROM tables") if version >= 3 else ()
            self.pit_of: dict[str, str] = dict(pits)
            """By each table's name. Releases 1.0 and 1.1 had no pits."""
            if version == 2:
                rows = connection.execute("SELECT alias, name FROM aliases").fetchall()
                self.aliases = msgspec.convert(rows, list[tuple[str, str]])
                self._name_by_old_name = dict(self.aliases)
            elif version >= 3:
                rows = connection.execute(
                    "SELECT old_names.name, people.name FROM old_names JOIN people ON id = person"
                ).fetchall()
                self._name_by_old_name = dict(rows)

    def rounds(
        self, on_damage: Callable[[], object] | None = None, last: int | None = None
    ) -> Iterator[PastRound]:
        """The rounds stored by now, oldest first. The arguments are those of `decoded_rounds`."""
        columns = "CAST(time AS REAL), CAST(record AS BLOB), CAST(replay AS BLOB)"
        if self._version:
            with _reading(self.path) as connection:
                yield from decoded_rounds(connection, columns, self._round, on_damage, last)

    def matches(self) -> list[PastMatch]:
        if self._version < 2:
            return []
        columns = "CAST(time AS REAL), CAST(table_name AS TEXT), CAST(result AS BLOB)"
        with _reading(self.path) as connection:
            rows = connection.execute(f"SELECT {columns} FROM matches ORDER BY id")
            return [self._match(*row) for row in rows]

    def tournaments(self) -> list[PastTournament]:
        if self._version < 4:
            return []
        columns = "CAST(time AS REAL), CAST(pit AS TEXT), CAST(result AS BLOB)"
        names, decode = Names(self._name_by_id), msgspec.msgpack.Decoder(Tournament).decode
        with _reading(self.path) as connection:
            rows = connection.execute(f"SELECT {columns} FROM tournaments ORDER BY id")
            return [PastTournament(t, pit, decode(blob).result(names)) for t, pit, blob in rows]

    def _round(self, time: float, stored: bytes, replay: bytes) -> PastRound:
        record, saved = _RECORDS.decode(stored), _REPLAYS.decode(replay)
        for entry in saved.entries:
            if (name := self._name_now(entry.name, entry.person)) != entry.name:
                record = record.with_name(entry.seat, name)
        return PastRound(self.server_id, time, record, saved.rules)

    def _match(self, time: float, table: str, stored: bytes) -> PastMatch:
        result = msgspec.msgpack.decode(stored, type=MatchResult)
        lines = zip(result.standings, chain(result.people, repeat(NOBODY)), strict=False)
        named = (replace(line, name=self._name_now(line.name, person)) for line, person in lines)
        return PastMatch(time, table, tuple(named))

    def _name_now(self, name: str, person: PersonId) -> str:
        """What was stored before version 3 has no id, only the name that somebody had then."""
        if person:
            return self._name_by_id.get(person, name)
        return self._name_by_old_name.get(name, name)


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    with contextlib.closing(open_for_reading(path)) as connection, explained(path):
        yield connection


def pits_with_chips(path: Path) -> list[str]:
    """The pits in which rounds have been played for chips, the most recently played first."""
    with contextlib.closing(open_as_current(path)) as connection, explained(path):
        rows = connection.execute(
            """SELECT CAST(pit AS TEXT), max((
                SELECT id FROM rounds WHERE table_name = tables.name ORDER BY round DESC LIMIT 1
            )) AS latest FROM tables
            WHERE EXISTS (SELECT 1 FROM accounts WHERE pit = tables.pit AND has_bet)
            GROUP BY pit ORDER BY latest DESC"""
        )
        return [name for name, _ in rows]


def newest_round(connection: sqlite3.Connection) -> int:
    """The last id in the table `rounds`, which only grows."""
    return int(connection.execute("SELECT coalesce(max(id), 0) FROM rounds").fetchone()[0])


def decoded_rounds(
    connection: sqlite3.Connection,
    columns: str,
    decode: Callable[..., PastRound],
    on_damage: Callable[[], object] | None,
    last: int | None = None,
) -> Iterator[PastRound]:
    """These columns of the table `rounds`, from all its rows or only the `last` so many.

    Given `on_damage`, a row that is damaged is skipped.
    """
    newest = newest_round(connection)
    after = newest - last if last else 0
    while rows := connection.execute(
        f"SELECT id, {columns} FROM rounds WHERE id > ? AND id <= ? ORDER BY id LIMIT ?",
        (after, newest, _ROUNDS_PER_READ),
    ).fetchall():
        after = rows[-1][0]
        for _, *row in rows:
            try:
                yield decode(*row)
            except (msgspec.DecodeError, UnicodeDecodeError):
                if on_damage is None:
                    raise
                on_damage()
