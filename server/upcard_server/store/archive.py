"""Past rounds, read without changing the file or holding up a server that is using it."""

import contextlib
import sqlite3
from collections.abc import Callable, Iterator
from itertools import chain, repeat
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.view import Standing
from upcard_protocol.wire import Value
from upcard_server.game.round import NOBODY, Entry, PersonId
from upcard_server.pit.saved import MatchResult
from upcard_server.store.database import (
    explained,
    open_as_current,
    open_for_reading,
    read_server_id,
)
from upcard_server.store.loading import read_people
from upcard_server.store.schema import version_of

# A read that stayed open for a slow pager would keep the server from emptying its write-ahead log.
_ROUNDS_PER_READ = 200

_Round = TypeVar("_Round")


class _Replay(Value, frozen=True):
    """A `SavedRound`, less its secret."""

    rules: Rules
    entries: tuple[Entry, ...]


class _NamesNow:
    """What the people in past rounds and matches are called today, in a file of any version."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        version = version_of(connection)
        people = read_people(connection) if version >= 3 else []
        self._by_id = {person.id: person.name for person in people}
        self.aliases = {old: person.name for person in people for old in person.former_names}
        """The names that people have given up but still own, and their names now."""
        if version == 2:
            rows = connection.execute("SELECT alias, name FROM aliases")
            self.aliases = msgspec.convert(dict(rows), dict[str, str])
        self._by_old_name = self.aliases
        if version >= 3:
            query = "SELECT old_names.name, people.name FROM old_names JOIN people ON id = person"
            self._by_old_name = dict(connection.execute(query))

    def of(self, name: str, person: PersonId) -> str:
        """The name now of somebody who was stored under this one, with or without an id."""
        return self._by_id.get(person, name) if person else self._by_old_name.get(name, name)


def server_id(path: Path) -> str:
    """The id of the server that this file belongs to; empty if it has only just been created."""
    with contextlib.closing(open_for_reading(path)) as connection, explained(path):
        return read_server_id(connection) if version_of(connection) else ""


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


def aliases(path: Path) -> dict[str, str]:
    """The names that people have given up but still own, and their names now."""
    with contextlib.closing(open_for_reading(path)) as connection, explained(path):
        return _NamesNow(connection).aliases


def stored_matches(path: Path) -> list[tuple[float, str, tuple[Standing, ...]]]:
    """The time, table and final standings of each match, oldest first, under today's names."""
    with contextlib.closing(open_for_reading(path)) as connection, explained(path):
        if version_of(connection) < 2:
            return []
        names, matches = _NamesNow(connection), []
        for time, table, blob in connection.execute(
            "SELECT CAST(time AS REAL), CAST(table_name AS TEXT), CAST(result AS BLOB) "
            "FROM matches ORDER BY id"
        ):
            result = msgspec.msgpack.decode(blob, type=MatchResult)
            lines = zip(result.standings, chain(result.people, repeat(NOBODY)), strict=False)
            standings = (replace(line, name=names.of(line.name, person)) for line, person in lines)
            matches.append((time, table, tuple(standings)))
        return matches


def round_count(path: Path) -> int:
    with contextlib.closing(open_for_reading(path)) as connection, explained(path):
        return newest_round(connection) if version_of(connection) else 0


def stored_rounds(
    path: Path, on_damage: Callable[[], object] | None = None, last: int | None = None
) -> Iterator[tuple[float, RoundRecord, Rules]]:
    """The time, record and rules of each round stored by now, or the `last` few, oldest first.

    Players have today's names. Raises `StoreError`, while it is being iterated, if the file is
    damaged or too new.
    """
    records, replays = msgspec.msgpack.Decoder(RoundRecord), msgspec.msgpack.Decoder(_Replay)

    def decode(time: float, stored: bytes, replay: bytes) -> tuple[float, RoundRecord, Rules]:
        record, saved = records.decode(stored), replays.decode(replay)
        for entry in saved.entries:
            if (name := names.of(entry.name, entry.person)) != entry.name:
                record = record.with_name(entry.seat, name)
        return time, record, saved.rules

    columns = "CAST(time AS REAL), CAST(record AS BLOB), CAST(replay AS BLOB)"
    with contextlib.closing(open_for_reading(path)) as connection, explained(path):
        if version_of(connection):
            names = _NamesNow(connection)
            yield from decoded_rounds(connection, columns, decode, on_damage, last)


def newest_round(connection: sqlite3.Connection) -> int:
    """The last id in the table `rounds`, which only grows."""
    return int(connection.execute("SELECT coalesce(max(id), 0) FROM rounds").fetchone()[0])


def decoded_rounds(
    connection: sqlite3.Connection,
    columns: str,
    decode: Callable[..., _Round],
    on_damage: Callable[[], object] | None,
    last: int | None = None,
) -> Iterator[_Round]:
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
