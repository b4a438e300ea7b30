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
from upcard_protocol.text import printable

VERSION = 1
APPLICATION_ID = 0x55504347
"""`UPCG`, which tells a journal from other programs' files."""

# A read that stayed open for a slow pager would keep the write-ahead log from being emptied.
_ROUNDS_PER_READ = 200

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
                connection.execute("BEGIN IMMEDIATE")
                with connection:
                    connection.execute(_SCHEMA)
                    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                    connection.execute(f"PRAGMA user_version = {VERSION}")
            # A power cut may cost this copy its last rounds, but no game waits for the disk.
            connection.execute("PRAGMA synchronous = NORMAL")
            undo.pop_all()
        return connection


def journalled_rounds(path: Path) -> Iterator[tuple[str, float, RoundRecord, Rules]]:
    """The server id, time, record and rules of each round kept by now, oldest first."""
    with _explained(path), contextlib.closing(_open_read_only(path)) as connection:
        if not _version(connection, path):
            return
        (newest,) = connection.execute("SELECT max(id) FROM rounds").fetchone()
        after = 0
        while rows := connection.execute(
            "SELECT id, CAST(server AS TEXT), CAST(time AS REAL), CAST(record AS BLOB), "
            "CAST(rules AS BLOB) FROM rounds WHERE id > ? AND id <= ? ORDER BY id LIMIT ?",
            (after, newest, _ROUNDS_PER_READ),
        ).fetchall():
            after = rows[-1][0]
            for _, server_id, when, record, rules in rows:
                yield (
                    server_id,
                    when,
                    msgspec.msgpack.decode(record, type=RoundRecord),
                    msgspec.msgpack.decode(rules, type=Rules),
                )


def _open_read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def _version(connection: sqlite3.Connection, path: Path) -> int:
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
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError, OverflowError, UnicodeError, msgspec.DecodeError) as error:
        reason = printable(str(error))[:200]
        raise JournalError(f"Cannot use {path} ({reason}). Restore it, or move it away.") from None
