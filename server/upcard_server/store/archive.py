"""Past rounds, read without changing the file or holding up a server that is using it."""

import contextlib
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.view import MatchView
from upcard_protocol.wire import Value
from upcard_server.store.database import explained, open_for_reading, read_server_id
from upcard_server.store.loading import read_aliases
from upcard_server.store.schema import version_of

# A read that stayed open for a slow pager would keep the server from emptying its write-ahead log.
_ROUNDS_PER_READ = 200

_Round = TypeVar("_Round")


class _RulesOnly(Value, frozen=True):
    """A `SavedRound`, less its secret."""

    rules: Rules


def server_id(path: Path) -> str:
    """The id of the server that this file belongs to; empty if it has only just been created."""
    with contextlib.closing(open_for_reading(path)) as connection, explained(path):
        return read_server_id(connection) if version_of(connection) else ""


def tables_with_chips(path: Path) -> list[str]:
    """The tables at which rounds have been played for chips, the most recently played first."""
    with contextlib.closing(open_for_reading(path)) as connection, explained(path):
        rows = connection.execute(
            """SELECT CAST(name AS TEXT), (
                SELECT id FROM rounds WHERE table_name = tables.name ORDER BY round DESC LIMIT 1
            ) AS latest FROM tables
            WHERE latest
                AND EXISTS (SELECT 1 FROM accounts WHERE table_name = tables.name AND chips)
            ORDER BY latest DESC"""
        )
        return [name for name, _ in rows]


def aliases(path: Path) -> dict[str, str]:
    """Names that players have had, which past rounds still bear, and their names now."""
    with contextlib.closing(open_for_reading(path)) as connection, explained(path):
        return read_aliases(connection)


def stored_matches(path: Path) -> list[tuple[float, str, MatchView]]:
    """The time, table and result of each match that was played to its end, oldest first."""
    with contextlib.closing(open_for_reading(path)) as connection, explained(path):
        if version_of(connection) < 2:
            return []
        rows = connection.execute(
            "SELECT CAST(time AS REAL), CAST(table_name AS TEXT), CAST(result AS BLOB) "
            "FROM matches ORDER BY id"
        )
        decode = msgspec.msgpack.Decoder(MatchView).decode
        return [(time, table, decode(result)) for time, table, result in rows]


def round_count(path: Path) -> int:
    """How many rounds are stored."""
    with contextlib.closing(open_for_reading(path)) as connection, explained(path):
        return newest_round(connection) if version_of(connection) else 0


def stored_rounds(
    path: Path, on_damage: Callable[[], object] | None = None, last: int | None = None
) -> Iterator[tuple[float, RoundRecord, Rules]]:
    """The time, record and rules of each round stored by now, or the `last` few, oldest first.

    Raises `StoreError`, while it is being iterated, if the file is damaged or too new.
    """
    records, replays = msgspec.msgpack.Decoder(RoundRecord), msgspec.msgpack.Decoder(_RulesOnly)

    def decode(time: float, record: bytes, replay: bytes) -> tuple[float, RoundRecord, Rules]:
        return time, records.decode(record), replays.decode(replay).rules

    columns = "CAST(time AS REAL), CAST(record AS BLOB), CAST(replay AS BLOB)"
    with contextlib.closing(open_for_reading(path)) as connection, explained(path):
        if version_of(connection):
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
