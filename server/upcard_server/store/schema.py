"""The database's layout, and the steps that bring an older file up to date."""

import sqlite3
from collections.abc import Callable, Sequence

from upcard_server.store.version_3 import migrate_to_version_3

APPLICATION_ID = 0x55504344
"""`UPCD`, which tells our files from other programs'."""

Migrations = Sequence[Sequence[str | Callable[[sqlite3.Connection], None]]]

MIGRATIONS: Migrations = (
    (
        f"PRAGMA application_id = {APPLICATION_ID}",
        "CREATE TABLE server (id TEXT NOT NULL)",
        "INSERT INTO server VALUES (lower(hex(randomblob(16))))",
        "CREATE TABLE players (name TEXT PRIMARY KEY, token_hash BLOB) WITHOUT ROWID",
        "CREATE TABLE tables (name TEXT PRIMARY KEY, snapshot BLOB NOT NULL)",
        """CREATE TABLE accounts (
            table_name TEXT NOT NULL,
            player TEXT NOT NULL,
            chips INTEGER NOT NULL,
            set_aside INTEGER NOT NULL,
            net INTEGER NOT NULL,
            lead INTEGER NOT NULL,
            rebuys INTEGER NOT NULL,
            PRIMARY KEY (table_name, player)
        ) WITHOUT ROWID""",
        """CREATE TABLE ledger (
            id INTEGER PRIMARY KEY,
            table_name TEXT NOT NULL,
            player TEXT NOT NULL,
            kind TEXT NOT NULL,
            round INTEGER NOT NULL,
            staked INTEGER NOT NULL,
            paid INTEGER NOT NULL
        )""",
        """CREATE TABLE rounds (
            id INTEGER PRIMARY KEY,
            table_name TEXT NOT NULL,
            round INTEGER NOT NULL,
            time REAL NOT NULL,
            record BLOB NOT NULL,
            replay BLOB NOT NULL,
            UNIQUE (table_name, round)
        )""",
    ),
    (
        "ALTER TABLE accounts ADD COLUMN lent INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE accounts ADD COLUMN evening BLOB",
        "CREATE TABLE aliases (alias TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID",
        """CREATE TABLE matches (
            id INTEGER PRIMARY KEY,
            table_name TEXT NOT NULL,
            time REAL NOT NULL,
            result BLOB NOT NULL
        )""",
    ),
    (migrate_to_version_3,),
    (
        """CREATE TABLE tournaments (
            id INTEGER PRIMARY KEY,
            pit TEXT NOT NULL,
            time REAL NOT NULL,
            result BLOB NOT NULL
        )""",
    ),
)
"""Entry N takes a file from version N to N + 1. Add to the end; never edit an entry.

Amounts are in tenths of a chip. Blobs are msgpack: `PitSnapshot`, `TableSnapshot`, `RoundRecord`,
`SavedRound`, `EveningScore`, `MatchScore`, `MatchResult`, `Tournament` and a list of names.
Rounds and matches keep the names that players had at the time, beside their ids.
"""


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection, migrations: Migrations) -> None:
    """Bring the file up to date in one transaction, so that a failure leaves it as it was."""
    if version_of(connection) == len(migrations):
        return
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        for steps in migrations[version_of(connection) :]:
            for step in steps:
                if callable(step):
                    step(connection)
                else:
                    connection.execute(step)
        connection.execute(f"PRAGMA user_version = {len(migrations)}")
