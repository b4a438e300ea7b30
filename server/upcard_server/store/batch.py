"""Rows waiting to be committed together."""

import itertools
import sqlite3
import time
from dataclasses import dataclass, field

from upcard_protocol.codec import encode
from upcard_server.table.saved import Changes

_MOST_ROWS_PER_STATEMENT = 128

Row = tuple[object, ...]


@dataclass(slots=True)
class Batch:
    """Plain rows, which share nothing with the live tables and so are safe in another thread."""

    players: list[Row] = field(default_factory=list)
    tables: list[Row] = field(default_factory=list)
    accounts: list[Row] = field(default_factory=list)
    ledger: list[Row] = field(default_factory=list)
    rounds: list[Row] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.tables or self.players)

    def add_player(self, name: str, token_hash: bytes | None) -> None:
        """Record who owns a name; None is nobody."""
        self.players.append((name, token_hash))

    def add_table(self, table: str, changes: Changes) -> None:
        """Record a table's latest changes."""
        self.tables.append((table, encode(changes.snapshot)))
        for name, account in changes.accounts.items():
            score = (account.net, account.lead, account.rebuys)
            self.accounts.append((table, name, account.chips, account.set_aside, *score))
        for moved in changes.movements:
            self.ledger.append(
                (None, table, moved.name, moved.kind, moved.round, moved.staked, moved.paid)
            )
        for record, replay in changes.rounds:
            self.rounds.append(
                (None, table, record.round, time.time(), encode(record), encode(replay))
            )

    def write(self, connection: sqlite3.Connection) -> None:
        """Commit every row, or none."""
        connection.execute("BEGIN IMMEDIATE")
        with connection:
            _insert(connection, "REPLACE INTO players", self.players)
            _insert(
                connection,
                "INSERT INTO tables",
                self.tables,
                "ON CONFLICT (name) DO UPDATE SET snapshot = excluded.snapshot",
            )
            _insert(connection, "REPLACE INTO accounts", self.accounts)
            _insert(connection, "INSERT INTO ledger", self.ledger)
            _insert(connection, "INSERT INTO rounds", self.rounds)


def _insert(connection: sqlite3.Connection, head: str, rows: list[Row], tail: str = "") -> None:
    # Many rows a statement: `executemany` would wait for the GIL again after each row.
    for start in range(0, len(rows), _MOST_ROWS_PER_STATEMENT):
        some = rows[start : start + _MOST_ROWS_PER_STATEMENT]
        values = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
        connection.execute(f"{head} VALUES {values} {tail}", [*itertools.chain.from_iterable(some)])
