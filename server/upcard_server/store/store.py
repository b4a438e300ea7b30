"""A server's hold on its database: one writer at a time, and what it loads at the start."""

import contextlib
import sqlite3
from dataclasses import dataclass, field
from pathlib import Path

import filelock
import msgspec

from upcard_protocol.record import RoundRecord
from upcard_server.store.batch import Batch
from upcard_server.store.database import StoreError, explained, open_for_writing, read_server_id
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
                undo.enter_context(filelock.FileLock(f"{path}.lock").acquire(blocking=False))
            except filelock.Timeout:
                raise StoreInUse(
                    f"Another server is already using {path.parent}.\n"
                    "Stop it, or give this one its own folder with --data."
                ) from None
            self._connection = open_for_writing(path)
            undo.callback(self._connection.close)
            self.saved = load(self._connection)
            self._close = undo.pop_all()

    def commit(self, batch: Batch) -> None:
        """Make the batch durable. Raises `sqlite3.Error`, having stored none of it, otherwise."""
        batch.write(self._connection)

    def close(self) -> None:
        """Close the file, and let another server have it."""
        self._close.close()


def load(connection: sqlite3.Connection) -> Saved:
    """Read the players, and each table with its accounts and its last few rounds."""
    owners = dict(connection.execute("SELECT name, token_hash FROM players"))
    saved = Saved(read_server_id(connection), owners)
    for name, snapshot in connection.execute("SELECT name, snapshot FROM tables ORDER BY rowid"):
        recent = connection.execute(
            "SELECT record FROM rounds WHERE table_name = ? ORDER BY round DESC LIMIT ?",
            (name, RECENT_ROUNDS),
        ).fetchall()
        saved.tables[name] = SavedTable(
            msgspec.msgpack.decode(snapshot, type=Snapshot),
            read_accounts(connection, name),
            [msgspec.msgpack.decode(record, type=RoundRecord) for (record,) in reversed(recent)],
        )
    return saved


def read_accounts(connection: sqlite3.Connection, table: str) -> dict[str, Account]:
    """One table's accounts, by player."""
    rows = connection.execute(
        "SELECT player, chips, set_aside, net, lead, rebuys FROM accounts WHERE table_name = ?",
        (table,),
    )
    return {
        player: Account(chips=chips, set_aside=aside, net=net, lead=lead, rebuys=rebuys)
        for player, chips, aside, net, lead, rebuys in rows
    }
