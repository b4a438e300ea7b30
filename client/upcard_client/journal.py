"""A guest's own copy of the rounds that they played on other people's servers."""

import contextlib
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec

from upcard_protocol.codec import encode
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules

VERSION = 1

_SCHEMA = """CREATE TABLE IF NOT EXISTS rounds (
    id INTEGER PRIMARY KEY,
    server TEXT NOT NULL,
    table_name TEXT NOT NULL,
    round INTEGER NOT NULL,
    time REAL NOT NULL,
    record BLOB NOT NULL,
    rules BLOB NOT NULL,
    UNIQUE (server, table_name, round)
)"""


class JournalError(Exception):
    """The journal cannot be used."""


class Journal:
    """Writes each round once, however many terminals share the file. It never stops a game."""

    def __init__(self, path: Path) -> None:
        self.problem: str | None = None
        """Why some round could not be kept, to be told when the game is over."""
        self._path = path
        self._connection: sqlite3.Connection | None = None

    def keep(self, server_id: str, record: RoundRecord, rules: Rules) -> None:
        """Store a round, unless it is there already."""
        row = (server_id, record.table, record.round, time.time(), encode(record), encode(rules))
        try:
            with _explained(self._path):
                self._connection = self._connection or self._open()
                self._connection.execute(
                    "INSERT OR IGNORE INTO rounds VALUES (NULL, ?, ?, ?, ?, ?, ?)", row
                )
        except JournalError as error:
            self.problem = f"Some rounds were not added to your history. {error}"

    def close(self) -> None:
        """Close the file."""
        if self._connection:
            self._connection.close()

    def _open(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as undo:
            connection = sqlite3.connect(self._path, isolation_level=None)
            undo.callback(connection.close)
            if not _version(connection, self._path):
                # This fails at once if another terminal is doing the same, which is as good.
                with contextlib.suppress(sqlite3.OperationalError):
                    connection.execute("PRAGMA journal_mode = WAL")
                connection.execute(_SCHEMA)
                connection.execute(f"PRAGMA user_version = {VERSION}")
            # A power cut may cost this copy its last rounds, but no game waits for the disk.
            connection.execute("PRAGMA synchronous = NORMAL")
            undo.pop_all()
        return connection


def journalled_rounds(path: Path) -> Iterator[tuple[str, float, RoundRecord, Rules]]:
    """Each round's server id, time, record and rules, oldest first, one at a time."""
    with _explained(path), contextlib.closing(_open_read_only(path)) as connection:
        if _version(connection, path):
            query = "SELECT server, time, record, rules FROM rounds ORDER BY id"
            for server_id, when, record, rules in connection.execute(query):
                yield (
                    server_id,
                    when,
                    msgspec.msgpack.decode(record, type=RoundRecord),
                    msgspec.msgpack.decode(rules, type=Rules),
                )


def _open_read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def _version(connection: sqlite3.Connection, path: Path) -> int:
    version = int(connection.execute("PRAGMA user_version").fetchone()[0])
    if version > VERSION:
        raise JournalError(f"{path} was written by a newer Upcard. Upgrade this one.")
    return version


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError, OverflowError, msgspec.DecodeError) as error:
        raise JournalError(f"Cannot use {path} ({error}). Mend it, or move it away.") from None
