"""Reads what a server starts from. Files of every version are read as they are."""

import functools
import sqlite3
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import msgspec

from upcard_protocol.record import RoundRecord
from upcard_server.store.database import check_pages, read_server_id
from upcard_server.store.schema import version_of
from upcard_server.table.bank import Account
from upcard_server.table.saved import SavedTable, Snapshot

RECENT_ROUNDS = 4
"""How many of a player's rounds are kept at hand, for a client that missed their end."""


class _Seat(msgspec.Struct):
    robot: bool = False


class _Seats(msgspec.Struct):
    """As much of a `Snapshot` as tells whether the table is in use."""

    players: tuple[_Seat, ...] = ()


@dataclass
class Saved:
    """Everything that a server starts from. Its size does not depend on the history's."""

    server_id: str
    owners: dict[str, bytes | None] = field(default_factory=dict)
    """Each name's token hash; None if the host has released it."""
    tables: dict[str, SavedTable] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    """Names that players have had, and the names that they have now."""
    unread: set[str] = field(default_factory=set)
    """The names of the stored tables that are not among `tables`."""
    load_table: Callable[[str], SavedTable | None] = field(default=lambda _: None, compare=False)
    """Reads one table as it is stored now."""


def load(connection: sqlite3.Connection, wanted: Collection[str] | None = None) -> Saved:
    """Read the players and the tables, and look for damage wherever a commit would meet it.

    If some tables are `wanted`, the others are read only if somebody has a place at them.
    """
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
    saved = Saved(
        read_server_id(connection),
        owners,
        aliases=read_aliases(connection),
        load_table=functools.partial(load_table, connection),
    )
    for name, blob in snapshots:
        if wanted is None or name in wanted or _has_people(blob):
            saved.tables[name] = _saved_table(connection, name, blob, saved.aliases)
        else:
            saved.unread.add(name)
    return saved


def load_table(connection: sqlite3.Connection, name: str) -> SavedTable | None:
    """One table; None if it has never been opened."""
    query = "SELECT CAST(snapshot AS BLOB) FROM tables WHERE name = ?"
    row = connection.execute(query, (name,)).fetchone()
    return _saved_table(connection, name, row[0], read_aliases(connection)) if row else None


def read_aliases(connection: sqlite3.Connection) -> dict[str, str]:
    """Names that players have had, and the names that they have now."""
    if version_of(connection) < 2:
        return {}
    rows = connection.execute("SELECT alias, name FROM aliases")
    return msgspec.convert(dict(rows), dict[str, str])


def read_accounts(connection: sqlite3.Connection, table: str) -> dict[str, dict[str, Any]]:
    """One table's accounts by player, as the unchecked fields of an `Account`."""
    rows = connection.execute("SELECT * FROM accounts WHERE table_name = ?", (table,))
    fields = [column[0] for column in rows.description[2:]]
    return {
        player: {"lent": 0, "evening": None} | dict(zip(fields, row, strict=True))
        for _, player, *row in rows
    }


def _has_people(snapshot: bytes) -> bool:
    return not all(seat.robot for seat in msgspec.msgpack.decode(snapshot, type=_Seats).players)


def _saved_table(
    connection: sqlite3.Connection, name: str, blob: bytes, aliases: dict[str, str]
) -> SavedTable:
    snapshot = msgspec.msgpack.decode(blob, type=Snapshot)
    stored = read_accounts(connection, name)
    for fields in stored.values():
        if isinstance(fields["evening"], bytes):
            fields["evening"] = msgspec.msgpack.decode(fields["evening"])
    accounts = msgspec.convert(stored, dict[str, Account])
    rows = connection.execute(
        "SELECT round, CAST(time AS REAL), CAST(record AS BLOB) FROM rounds WHERE table_name = ? "
        "ORDER BY round DESC LIMIT ?",
        (name, RECENT_ROUNDS),
    ).fetchall()
    last_round, played_at, _ = rows[0] if rows else (0, None, None)
    if snapshot.rounds_played != last_round:
        raise sqlite3.DatabaseError(f"table {name} has the wrong number of rounds")
    recent = [msgspec.msgpack.decode(row[2], type=RoundRecord) for row in reversed(rows)]
    table = SavedTable(snapshot, accounts, recent, played_at)
    table.follow_renames(aliases)
    balanced = snapshot.house + sum(account.chips for account in table.accounts.values()) == 0
    if not balanced or any(p.seat and p.name not in table.accounts for p in snapshot.players):
        raise sqlite3.DatabaseError(f"the chips at table {name} do not add up")
    return table
