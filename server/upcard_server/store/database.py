"""Opens the database, and refuses one that it would be unsafe to touch."""

import contextlib
import os
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path, PurePath
from urllib.parse import quote

import msgspec

from upcard_protocol.text import printable
from upcard_server.store.schema import APPLICATION_ID, MIGRATIONS, Migrations, migrate, version_of

_NO_SHARED_MEMORY = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)


class StoreError(Exception):
    """The database cannot be used. The message says why, and what to do."""


@contextlib.contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure to read this file into a `StoreError`."""
    try:
        yield
    except (OSError, sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError) as error:
        reason = printable(str(error))[:200]
        if _is_outside_the_file(error):
            raise StoreError(
                f"Cannot use {path}: {reason}.\nCheck the folder, or choose another with --data."
            ) from None
        raise StoreError(
            f"{path} is damaged ({reason}), and was left untouched.\n"
            "Restore it from a backup, or move it away to start afresh."
        ) from None


def connect_read_only(path: Path) -> sqlite3.Connection:
    """Any SQLite file, also on a network share or a read-only disk."""
    uri = file_uri(path.resolve())
    connection = sqlite3.connect(f"{uri}?mode=ro", uri=True)
    try:
        connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        connection.close()
        log = Path(f"{path}-wal")
        if error.sqlite_errorcode & 0xFF not in _NO_SHARED_MEMORY or (
            log.exists() and log.stat().st_size
        ):
            raise
        # A reader makes an index beside the file, and here it cannot. With no commits in a log,
        # no server has been writing, and the file can be read alone.
        return sqlite3.connect(f"{uri}?immutable=1", uri=True)
    return connection


def file_uri(path: PurePath) -> str:
    """SQLite refuses a URI with a host, so a network share's name goes into the path."""
    return "file:///" + quote(os.fsencode(path.as_posix().removeprefix("/")), safe="/:")


def open_for_reading(path: Path, migrations: Migrations = MIGRATIONS) -> sqlite3.Connection:
    """Open a file without changing it. This works beside a running server."""
    with explained(path):
        connection = connect_read_only(path)
        try:
            _check(connection, path, migrations)
        except BaseException:
            connection.close()
            raise
        return connection


def open_as_current(path: Path) -> sqlite3.Connection:
    """Open a file without changing it. For one of an older version, this is an upgraded copy."""
    connection = open_for_reading(path)
    if version_of(connection) in (0, len(MIGRATIONS)):
        return connection
    with explained(path), contextlib.closing(connection):
        copy = sqlite3.connect("", isolation_level=None)  # SQLite deletes it when it is closed
        connection.backup(copy)
        migrate(copy, MIGRATIONS)
        return copy


def open_for_writing(path: Path, migrations: Migrations = MIGRATIONS) -> sqlite3.Connection:
    """Open a file, creating or upgrading it. The caller must hold the file's lock."""
    with explained(path):
        if path.exists():
            open_for_reading(path, migrations).close()
        else:
            path.touch(mode=0o600)  # it holds the secret of each shoe in play
        connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        try:
            if not path.stat().st_size:
                # A kill must not leave a rollback journal, which a read-only open cannot get past.
                connection.execute("PRAGMA journal_mode = OFF")
            (mode,) = connection.execute("PRAGMA journal_mode = WAL").fetchone()
            if mode != "wal":
                raise OSError("this file system cannot hold a write-ahead log")
            connection.execute("PRAGMA synchronous = FULL")
            # On macOS a plain sync stops at the drive's cache.
            connection.execute("PRAGMA fullfsync = ON")
            migrate(connection, migrations)
        except BaseException:
            connection.close()
            raise
        return connection


def read_server_id(connection: sqlite3.Connection) -> str:
    """The random id under which clients file their tokens."""
    row = connection.execute("SELECT id FROM server").fetchone()
    if row is None or not re.fullmatch("[0-9a-f]{32}", str(row[0])):
        raise sqlite3.DatabaseError("it has no server id")
    return str(row[0])


def _is_outside_the_file(error: Exception) -> bool:
    if isinstance(error, sqlite3.OperationalError):
        # SQLite's catch-all code is for such things as a missing table or column.
        return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) != sqlite3.SQLITE_ERROR
    return isinstance(error, OSError)


def check_pages(connection: sqlite3.Connection, pragma: str) -> None:
    """Run one of SQLite's own checks, and raise what it finds."""
    verdict = connection.execute(f"PRAGMA {pragma}").fetchone()[0]
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])


def _check(connection: sqlite3.Connection, path: Path, migrations: Migrations) -> None:
    has_tables = connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
    if has_tables and connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise sqlite3.DatabaseError("it is not an Upcard database")
    if version_of(connection) > len(migrations):
        raise StoreError(
            f"{path} was written by a newer Upcard, and was left untouched.\n"
            "Upgrade this one, or choose another folder with --data."
        )
