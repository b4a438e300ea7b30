"""Rows waiting to be committed together."""

import itertools
import sqlite3
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from upcard_protocol.codec import encode
from upcard_server.table.saved import Changes

_MAX_ROWS_PER_STATEMENT = 128
_FAULTS_OF_A_ROW = (
    sqlite3.IntegrityError,
    sqlite3.DataError,
    sqlite3.ProgrammingError,
    OverflowError,
    UnicodeError,
)
"""What is wrong with the data itself, and so will not get better by waiting for the disk."""

Row = tuple[object, ...]
TableFaults = dict[str, Exception]
"""The tables whose rows could not be stored, and why."""


class TableRows(NamedTuple):
    """What one table adds to a commit. Every row begins with the table's name."""

    snapshot: Row
    accounts: Sequence[Row] = ()
    ledger: Sequence[Row] = ()
    rounds: Sequence[Row] = ()
    matches: Sequence[Row] = ()


@dataclass(slots=True)
class Batch:
    """Plain rows, which share nothing with the live tables and so are safe in another thread."""

    players: list[tuple[str, bytes | None]] = field(default_factory=list)
    renames: list[tuple[str, str]] = field(default_factory=list)
    tables: dict[str, TableRows] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.tables or self.players)

    def add_player(self, name: str, token_hash: bytes | None) -> None:
        """Record who owns a name; None is nobody."""
        self.players.append((name, token_hash))

    def add_rename(self, old: str, new: str, token_hash: bytes | None) -> None:
        """Record that a player has a new name. Past rounds keep the old one, as an alias."""
        self.renames.append((old, new))
        self.players = [row for row in self.players if row[0] != old]
        self.add_player(new, token_hash)

    def add_table(self, table: str, changes: Changes, stored: bytes = b"") -> bytes:
        """Record a table's changes, if it has any, and return its snapshot as stored.

        A table is added to a batch only once. `stored` is what the last call returned.
        """
        snapshot = encode(changes.snapshot)
        if changes.accounts:  # a round, a match's end and a movement each change an account
            self.tables[table] = _rows_of(table, snapshot, changes)
        elif snapshot != stored:
            self.tables[table] = TableRows((table, snapshot))
        return snapshot

    def write(self, connection: sqlite3.Connection) -> TableFaults:
        """Commit every row, but for the tables returned. If this raises, nothing was stored."""
        try:
            return self._commit(connection, one_by_one=False)
        except _FAULTS_OF_A_ROW:
            return self._commit(connection, one_by_one=True)

    def _commit(self, connection: sqlite3.Connection, one_by_one: bool) -> TableFaults:
        connection.execute("BEGIN IMMEDIATE")
        with connection:
            for old, new in self.renames:
                _rename(connection, old, new)
            _insert(connection, "REPLACE INTO players", self.players)
            if one_by_one:
                return self._write_each_table(connection)
            _write_tables(connection, self.tables.values())
        return {}

    def _write_each_table(self, connection: sqlite3.Connection) -> TableFaults:
        faults: TableFaults = {}
        for table, rows in self.tables.items():
            connection.execute("SAVEPOINT one_table")
            try:
                _write_tables(connection, [rows])
            except _FAULTS_OF_A_ROW as fault:
                connection.execute("ROLLBACK TO one_table")
                faults[table] = fault
            connection.execute("RELEASE one_table")
        return faults


def _rows_of(table: str, snapshot: bytes, changes: Changes) -> TableRows:
    now = time.time()
    accounts = [
        (table, name, a.chips, a.set_aside, a.net, a.lead, a.rebuys, a.lent, encode(a.evening))
        for name, a in changes.accounts.items()
    ]
    ledger = [(table, m.name, m.kind, m.round, m.staked, m.paid) for m in changes.movements]
    rounds = [
        (table, record.round, now, encode(record), encode(replay))
        for record, replay in changes.rounds
    ]
    matches = [(table, now, encode(match)) for match in changes.matches]
    return TableRows((table, snapshot), accounts, ledger, rounds, matches)


def _write_tables(connection: sqlite3.Connection, tables: Collection[TableRows]) -> None:
    upsert = "ON CONFLICT (name) DO UPDATE SET snapshot = excluded.snapshot"
    _insert(connection, "INSERT INTO tables", [each.snapshot for each in tables], upsert)
    _insert(connection, "REPLACE INTO accounts", [row for each in tables for row in each.accounts])
    ledger = "INSERT INTO ledger (table_name, player, kind, round, staked, paid)"
    _insert(connection, ledger, [row for each in tables for row in each.ledger])
    rounds = "INSERT INTO rounds (table_name, round, time, record, replay)"
    _insert(connection, rounds, [row for each in tables for row in each.rounds])
    matches = "INSERT INTO matches (table_name, time, result)"
    _insert(connection, matches, [row for each in tables for row in each.matches])


def _rename(connection: sqlite3.Connection, old: str, new: str) -> None:
    names = {"old": old, "new": new}
    connection.execute("DELETE FROM players WHERE name = :old", names)
    connection.execute("UPDATE accounts SET player = :new WHERE player = :old", names)
    connection.execute("DELETE FROM aliases WHERE alias = :new", names)
    connection.execute("UPDATE aliases SET name = :new WHERE name = :old", names)
    connection.execute("REPLACE INTO aliases VALUES (:old, :new)", names)


def _insert(connection: sqlite3.Connection, head: str, rows: Sequence[Row], tail: str = "") -> None:
    # Many rows a statement: `executemany` would wait for the GIL again after each row.
    for start in range(0, len(rows), _MAX_ROWS_PER_STATEMENT):
        some = rows[start : start + _MAX_ROWS_PER_STATEMENT]
        values = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
        connection.execute(f"{head} VALUES {values} {tail}", [*itertools.chain.from_iterable(some)])
