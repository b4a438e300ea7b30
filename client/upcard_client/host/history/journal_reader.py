"""Reads a guest's journal, without changing it or holding up a game that is adding to it."""

import contextlib
import math
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from upcard_client.storage.journal import as_journal_error, version_of
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.view import Standing
from upcard_server.store.archive import decoded_rounds, newest_round
from upcard_server.store.database import connect_read_only

_RECORDS, _RULES = msgspec.msgpack.Decoder(RoundRecord), msgspec.msgpack.Decoder(Rules)
_STANDINGS = msgspec.msgpack.Decoder(tuple[Standing, ...])


def journalled_rounds(
    path: Path, on_damage: Callable[[], object] | None = None, last: int | None = None
) -> Iterator[tuple[str, float, RoundRecord, Rules]]:
    """The server id, time, record and rules of each round kept by now, oldest first.

    Raises `JournalError` as it goes; with `on_damage`, not for a damaged round, which is skipped.
    """

    def decode(server: str, time: float, record: bytes, rules: bytes) -> Any:
        return server, time, _RECORDS.decode(record), _RULES.decode(rules)

    columns = "CAST(server AS TEXT), CAST(time AS REAL), CAST(record AS BLOB), CAST(rules AS BLOB)"
    with _reading(path) as connection:
        if version_of(connection, path):
            yield from decoded_rounds(connection, columns, decode, on_damage, last)


def journalled_count(path: Path) -> int:
    """How many rounds there are."""
    with _reading(path) as connection:
        return newest_round(connection) if version_of(connection, path) else 0


def journalled_matches(path: Path) -> list[tuple[str, float, str, tuple[Standing, ...]]]:
    """The server id, time, table and final standings of each match."""
    columns = "CAST(time AS REAL), CAST(table_name AS TEXT), CAST(standings AS BLOB)"
    rows = _rows(f"SELECT server, {columns} FROM matches", path, "matches")
    with as_journal_error(path):
        return [
            (server, time, table, _STANDINGS.decode(blob)) for server, time, table, blob in rows
        ]


def journalled_aliases(path: Path) -> list[tuple[str, str, str, float]]:
    """A server's id, a name that somebody had there, their name now, and when it was freed."""
    columns = "server, CAST(alias AS TEXT), CAST(name AS TEXT)"
    query = f"SELECT {columns}, CAST(until AS REAL) FROM freed_aliases ORDER BY until"
    held = _rows(f"SELECT {columns} FROM aliases", path, "aliases")
    return _rows(query, path, "freed_aliases") + [(*row, math.inf) for row in held]


def _rows(query: str, path: Path, table: str) -> list[Any]:
    """The query's rows, or none if the file is empty, or too old to have this table."""
    with _reading(path) as connection:
        version_of(connection, path)
        exists = connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,))
        return connection.execute(query).fetchall() if exists.fetchone() else []


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    with as_journal_error(path), contextlib.closing(connect_read_only(path)) as connection:
        yield connection
