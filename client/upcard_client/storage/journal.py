"""A guest's own copy of what they played on other people's servers. `host/history/` reads it."""

import contextlib
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec

from upcard_client.storage.folders import JOURNAL_FILE, data_folder, private_path
from upcard_protocol.codec import encode
from upcard_protocol.events import MatchEnded, Renamed
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.text import printable
from upcard_protocol.tournament import TournamentResult
from upcard_protocol.view import TableView

VERSION = 1
APPLICATION_ID = 0x55504347
"""`UPCG`, which tells a journal from other programs' files."""

# Release 1.0 made only `rounds`. It ignores the other tables, so they need no new version.
_SET_UP = f"""
-- A power cut may cost this copy its last rounds, but no game waits for the disk.
PRAGMA synchronous = NORMAL;
PRAGMA fullfsync = ON;  -- on macOS a plain sync stops at the drive's cache
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS rounds (
    id INTEGER PRIMARY KEY,
    server TEXT NOT NULL,
    table_name TEXT NOT NULL,
    round INTEGER NOT NULL,
    time REAL NOT NULL,
    record BLOB NOT NULL,
    rules BLOB NOT NULL,
    UNIQUE (server, table_name, round)
);
CREATE TABLE IF NOT EXISTS matches (
    server TEXT NOT NULL,
    table_name TEXT NOT NULL,
    round INTEGER NOT NULL,
    time REAL NOT NULL,
    standings BLOB NOT NULL,
    UNIQUE (server, table_name, round)
);
CREATE TABLE IF NOT EXISTS tournaments (
    server TEXT NOT NULL,
    time REAL NOT NULL,
    result BLOB NOT NULL,
    UNIQUE (server, result)
);
CREATE TABLE IF NOT EXISTS aliases (
    server TEXT NOT NULL,
    alias TEXT NOT NULL,
    name TEXT NOT NULL,
    UNIQUE (server, alias)
);
CREATE TABLE IF NOT EXISTS freed_aliases (server TEXT, alias TEXT, name TEXT, until REAL);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""


class JournalError(Exception):
    """The journal cannot be used."""


class Journal:
    """Writes `guest.db`, which terminals may share. A failure sets `problem` and never raises."""

    def __init__(self) -> None:
        self.problem: str | None = None
        """Why something could not be kept, to be told when the game is over."""
        self._path = data_folder() / JOURNAL_FILE
        self._connection: sqlite3.Connection | None = None

    def keep(self, server_id: str, record: RoundRecord, rules: Rules) -> None:
        """Store a round, unless it is there already."""
        now = time.time()
        key = (server_id, record.table, record.round)
        names = tuple(seat.name for seat in record.seats)
        # A former name in a new round is somebody else's: the host has released it.
        reused = f"""FROM aliases WHERE server = ? AND alias IN ({",".join("?" * len(names))})
            AND NOT EXISTS (SELECT 1 FROM rounds WHERE (server, table_name, round) = (?, ?, ?))"""
        which = (server_id, *names, *key)
        row = (*key, now, encode(record), encode(rules))
        self._write(
            (f"INSERT INTO freed_aliases SELECT *, ? {reused}", (now, *which)),
            (f"DELETE {reused}", which),
            ("INSERT OR IGNORE INTO rounds VALUES (NULL, ?, ?, ?, ?, ?, ?)", row),
        )

    def keep_event(
        self, server_id: str, view: TableView, event: MatchEnded | TournamentResult | Renamed
    ) -> None:
        """Store a contest's result or a change of name, which came with this view."""
        if isinstance(event, TournamentResult):
            result = (server_id, time.time(), encode(event))
            self._write(("INSERT OR IGNORE INTO tournaments VALUES (?, ?, ?)", result))
            return
        if isinstance(event, MatchEnded):
            row = (server_id, view.name, view.round, time.time(), encode(event.standings))
            self._write(("INSERT OR IGNORE INTO matches VALUES (?, ?, ?, ?, ?)", row))
            return
        old, new = event.old, event.new
        follow = "SET name = ? WHERE server = ? AND name = ?"
        self._write(
            (f"UPDATE aliases {follow}", (new, server_id, old)),
            (f"UPDATE freed_aliases {follow}", (new, server_id, old)),
            ("REPLACE INTO aliases VALUES (?, ?, ?)", (server_id, old, new)),
            ("DELETE FROM aliases WHERE server = ? AND alias = ?", (server_id, new)),
        )

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _write(self, *statements: tuple[str, tuple[object, ...]]) -> None:
        """Run these as one transaction."""
        try:
            with as_journal_error(self._path), self._connection or self._open() as connection:
                for statement in statements:
                    connection.execute(*statement)
        except JournalError as error:
            self.problem = f"Some rounds were not added to your history. {error}"
            self.close()

    def _open(self) -> sqlite3.Connection:
        private_path(JOURNAL_FILE).touch(0o600)
        connection = self._connection = sqlite3.connect(self._path, isolation_level="IMMEDIATE")
        if not version_of(connection, self._path):
            # This fails only if another terminal is doing the same at this moment.
            with contextlib.suppress(sqlite3.OperationalError):
                connection.execute("PRAGMA journal_mode = WAL")
        connection.executescript(_SET_UP)
        return connection


def version_of(connection: sqlite3.Connection, path: Path) -> int:
    """0 for a file that has only just been created. Raises if it is not one that we can read."""
    # One statement, so that another terminal cannot create the file between two of them.
    version, application, has_tables = connection.execute(
        "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if has_tables and application != APPLICATION_ID:
        raise sqlite3.DatabaseError("it is not an Upcard journal")
    if version > VERSION:
        raise JournalError(f"{path} was written by a newer Upcard. Upgrade this one.")
    return int(version)


@contextlib.contextmanager
def as_journal_error(path: Path) -> Iterator[None]:
    """Turn a failure to use this file into a `JournalError`."""
    try:
        yield
    except (sqlite3.Error, OSError, OverflowError, UnicodeError, msgspec.DecodeError) as error:
        reason = printable(str(error))[:200]
        raise JournalError(f"Cannot use {path} ({reason}). Restore it, or move it away.") from None
