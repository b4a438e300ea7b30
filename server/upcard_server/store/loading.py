"""Reads what a server starts from, out of a file of the current version."""

import sqlite3
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec.structs import replace

from upcard_protocol.record import RoundRecord
from upcard_server.game.catalogue import SavedRound
from upcard_server.game.round import NOBODY, PersonId
from upcard_server.pit.saved import PitSnapshot, SavedPit
from upcard_server.store.database import check_pages, read_server_id
from upcard_server.table.bank import Account
from upcard_server.table.saved import PlayedRound, TableSnapshot

RECENT_ROUNDS = 4
"""How many of a player's rounds are kept at hand, for a client that missed their end."""


class SavedPerson(msgspec.Struct, frozen=True, array_like=True):
    """Somebody who has had a name on this server."""

    id: PersonId
    name: str
    token_hash: bytes | None
    """None if the host has released the name."""
    former_names: tuple[str, ...] = ()
    """These stay theirs, so that a device that has not heard of the change still gets in."""


@dataclass
class Saved:
    """Everything that a server starts from. Its size does not depend on the history's."""

    server_id: str
    people: list[SavedPerson] = field(default_factory=list)
    pit_of: dict[str, str] = field(default_factory=dict)
    """The pit of each table that has ever been opened."""
    pits: dict[str, SavedPit] = field(default_factory=dict)
    load_pit: Callable[[str], SavedPit | None] = field(default=lambda _: None, compare=False)
    """Reads a pit that is not among `pits`."""


def load(connection: sqlite3.Connection, wanted: Collection[str] | None = None) -> Saved:
    """Read the people and the pits, and look for damage wherever a commit would meet it.

    If some tables are `wanted`, other pits are read only if somebody has a place in them.
    """
    for table in ("sqlite_master", "people", "pits", "tables", "accounts"):
        check_pages(connection, f"quick_check({table})")
    # These two only grow at the end, so that is all that start-up needs to look at.
    for history in ("ledger", "rounds"):
        connection.execute(f"SELECT * FROM {history} ORDER BY id DESC LIMIT 1").fetchall()
    saved = Saved(read_server_id(connection), read_people(connection), read_pit_of(connection))
    for pit, tables in _tables_by_pit(connection).items():
        in_use = any(not player.robot for table in tables.values() for player in table.players)
        if wanted is None or in_use or any(name in wanted for name in tables):
            saved.pits[pit] = _saved_pit(connection, pit, tables)
    return saved


def load_pit(connection: sqlite3.Connection, name: str) -> SavedPit | None:
    tables = _tables_by_pit(connection).get(name)
    return _saved_pit(connection, name, tables) if tables else None


def read_people(connection: sqlite3.Connection) -> list[SavedPerson]:
    rows = connection.execute("SELECT id, name, token_hash, CAST(former_names AS BLOB) FROM people")
    fields = [(*row, msgspec.msgpack.decode(former)) for *row, former in rows]
    return msgspec.convert(fields, list[SavedPerson], builtin_types=(bytes,))


def read_pit_of(connection: sqlite3.Connection) -> dict[str, str]:
    """The pit that each table is in now. `tables.pit` is the one in which it was first opened."""
    pit_of = dict(connection.execute("SELECT CAST(name AS TEXT), CAST(pit AS TEXT) FROM tables"))
    for pit, into in connection.execute(
        "SELECT name, merged_into FROM pits WHERE merged_into > ''"
    ):
        into = pit_of.get(into, into)  # a pit's first table has its name, and follows any merge
        pit_of = {table: into if own == pit else own for table, own in pit_of.items()}
    return pit_of


def read_accounts(connection: sqlite3.Connection, pit: str) -> dict[PersonId, dict[str, Any]]:
    """One pit's accounts, as the unchecked fields of an `Account`."""
    rows = connection.execute("SELECT * FROM accounts WHERE pit = ?", (pit,))
    fields = [column[0] for column in rows.description[2:]]
    return {person: dict(zip(fields, row, strict=True)) for _, person, *row in rows}


def with_people(connection: sqlite3.Connection, saved: SavedRound) -> SavedRound:
    """A stored round with everybody's id, which releases 1.0 and 1.1 did not store."""
    if all(entry.person for entry in saved.entries):
        return saved
    entries = []
    for entry in saved.entries:
        query = "SELECT person FROM old_names WHERE name = ?"
        (person,) = connection.execute(query, (entry.name,)).fetchone() or (NOBODY,)
        entries.append(replace(entry, person=person))
    return replace(saved, entries=tuple(entries))


def _tables_by_pit(connection: sqlite3.Connection) -> dict[str, dict[str, TableSnapshot]]:
    pit_of = read_pit_of(connection)
    pits: dict[str, dict[str, TableSnapshot]] = {}
    for name, blob in connection.execute(
        "SELECT CAST(name AS TEXT), CAST(snapshot AS BLOB) FROM tables ORDER BY rowid"
    ):
        pits.setdefault(pit_of[name], {})[name] = msgspec.msgpack.decode(blob, type=TableSnapshot)
    return pits


def _saved_pit(
    connection: sqlite3.Connection, name: str, tables: dict[str, TableSnapshot]
) -> SavedPit:
    query = "SELECT CAST(snapshot AS BLOB) FROM pits WHERE name = ?"
    (blob,) = connection.execute(query, (name,)).fetchone() or (b"",)
    stored = read_accounts(connection, name)
    for fields in stored.values():
        fields["has_bet"] = bool(fields["has_bet"])
        for score in ("evening", "match"):
            if isinstance(fields[score], bytes):
                fields[score] = msgspec.msgpack.decode(fields[score])
    accounts = msgspec.convert(stored, dict[PersonId, Account])
    pit = SavedPit(msgspec.msgpack.decode(blob, type=PitSnapshot), accounts, tables)
    seated = {player.person for table in tables.values() for player in table.players if player.seat}
    if (
        pit.snapshot.house + sum(a.chips for a in accounts.values())
        or not seated <= accounts.keys()
    ):
        raise sqlite3.DatabaseError(f"the chips at table {name} do not add up")
    for table in tables:
        _read_recent_rounds(connection, table, pit)
    return pit


def _read_recent_rounds(connection: sqlite3.Connection, table: str, pit: SavedPit) -> None:
    rows = connection.execute(
        "SELECT round, CAST(time AS REAL), CAST(record AS BLOB), CAST(replay AS BLOB) FROM rounds "
        "WHERE table_name = ? ORDER BY round DESC LIMIT ?",
        (table, RECENT_ROUNDS),
    ).fetchall()
    if pit.tables[table].rounds_played != (rows[0][0] if rows else 0):
        raise sqlite3.DatabaseError(f"table {table} has the wrong number of rounds")
    for _, time, record, replay in reversed(rows):
        saved = with_people(connection, msgspec.msgpack.decode(replay, type=SavedRound))
        played = PlayedRound(msgspec.msgpack.decode(record, type=RoundRecord), saved)
        pit.recent.setdefault(table, []).append(played)
        pit.played_at = max(pit.played_at or time, time)
