"""A server's hold on its database: one writer at a time, and what it loads at the start."""

import contextlib
import sqlite3
from dataclasses import dataclass, field
from pathlib import Path

import filelock
import msgspec

from upcard_protocol.record import RoundRecord
from upcard_server.store.batch import Batch
from upcard_server.store.database import (
    StoreError,
    check_pages,
    explained,
    open_for_reading,
    open_for_writing,
    read_server_id,
)
from upcard_server.store.schema import MIGRATIONS, version_of
from upcard_server.table.bank import Account
from upcard_server.table.saved import SavedTable, Snapshot

RECENT_ROUNDS = 4
"""How many of a player's rounds are kept at hand, for a client that missed their end."""


class StoreInUse(StoreError):
    """Another process is serving from this file."""


@dataclass
class Saved:
    """Everything that a server starts from. Its size does not depend on the history's."""

    server_id: str
    owners: dict[str, bytes | None] = field(default_factory=dict)
    """Each name's token hash; None if the host has released it."""
    tables: dict[str, SavedTable] = field(default_factory=dict)


class Store:
    """The open database. `commit` blocks, so it belongs on a thread of its own."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with contextlib.ExitStack() as undo, explained(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                lock = filelock.FileLock(f"{path.resolve()}.lock", thread_local=False)
                undo.enter_context(lock.acquire(blocking=False))
            except filelock.Timeout:
                raise StoreInUse(
                    f"Another server is already using {path.parent}.\n"
                    "Stop it, or give this one its own folder with --data."
                ) from None
            saved = _load_untouched(path)
            self._connection = open_for_writing(path)
            undo.callback(self._connection.close)
            self.saved = saved or load(self._connection)
            self._close = undo.pop_all()

    def commit(self, batch: Batch) -> None:
        """Make the batch durable. Raises `sqlite3.Error`, having stored none of it, otherwise."""
        batch.write(self._connection)

    def close(self) -> None:
        """Close the file, and let another server have it."""
        self._close.close()


def load(connection: sqlite3.Connection) -> Saved:
    """Read the players and the tables, and look for damage wherever a commit would meet it."""
    for table in ("sqlite_master", "players", "tables", "accounts"):
        check_pages(connection, f"quick_check({table})")
    # These two only grow at the end, so that is all that start-up needs to look at.
    for history in ("ledger", "rounds"):
        connection.execute(f"SELECT * FROM {history} ORDER BY id DESC LIMIT 1").fetchall()
    owners = msgspec.convert(
        dict(connection.execute("SELECT name, token_hash FROM players")),
        dict[str, bytes | None],
        builtin_types=(bytes,),
    )
    snapshots = connection.execute(
        "SELECT CAST(name AS TEXT), CAST(snapshot AS BLOB) FROM tables ORDER BY rowid"
    )
    tables = {name: _load_table(connection, name, blob) for name, blob in snapshots.fetchall()}
    return Saved(read_server_id(connection), owners, tables)


def _load_untouched(path: Path) -> Saved | None:
    """Load a file that needs no upgrade. Even closing a writable connection could change it."""
    if not path.exists():
        return None
    with contextlib.closing(open_for_reading(path)) as connection:
        return load(connection) if version_of(connection) == len(MIGRATIONS) else None


def _load_table(connection: sqlite3.Connection, name: str, blob: bytes) -> SavedTable:
    snapshot = msgspec.msgpack.decode(blob, type=Snapshot)
    accounts = msgspec.convert(read_accounts(connection, name), dict[str, Account])
    rows = connection.execute(
        "SELECT round, CAST(record AS BLOB) FROM rounds WHERE table_name = ? "
        "ORDER BY round DESC LIMIT ?",
        (name, RECENT_ROUNDS),
    ).fetchall()
    if snapshot.rounds_played != (rows[0][0] if rows else 0):
        raise sqlite3.DatabaseError(f"table {name} has the wrong number of rounds")
    balanced = not snapshot.house + sum(account.chips for account in accounts.values())
    if not balanced or any(p.seat and p.name not in accounts for p in snapshot.players):
        raise sqlite3.DatabaseError(f"the chips at table {name} do not add up")
    recent = [msgspec.msgpack.decode(record, type=RoundRecord) for _, record in reversed(rows)]
    return SavedTable(snapshot, accounts, recent)


def read_accounts(connection: sqlite3.Connection, table: str) -> dict[str, dict[str, object]]:
    """One table's accounts by player, as the unchecked fields of an `Account`."""
    fields = ("chips", "set_aside", "net", "lead", "rebuys")
    rows = connection.execute(
        f"SELECT player, {', '.join(fields)} FROM accounts WHERE table_name = ?", (table,)
    )
    return {player: dict(zip(fields, row, strict=True)) for player, *row in rows}
