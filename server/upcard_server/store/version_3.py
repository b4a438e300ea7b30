"""The migration to version 3, which gave each person an id and put a pit above each table.

It reads and writes plain maps, so that later changes to the stored structs cannot alter it.
Rounds and matches are not rewritten: `old_names` says whom their names meant.
"""

import re
import sqlite3
from typing import Any

from msgspec.msgpack import decode, encode

_NEW_TABLES = (
    """CREATE TABLE people (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        token_hash BLOB,
        former_names BLOB NOT NULL
    )""",
    "CREATE TABLE old_names (name TEXT PRIMARY KEY, person INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE TABLE pits (name TEXT PRIMARY KEY, snapshot BLOB NOT NULL, merged_into TEXT)",
    "CREATE TABLE tables (name TEXT PRIMARY KEY, pit TEXT NOT NULL, snapshot BLOB NOT NULL)",
    """CREATE TABLE accounts (
        pit TEXT NOT NULL,
        person INTEGER NOT NULL,
        chips INTEGER NOT NULL,
        set_aside INTEGER NOT NULL,
        net INTEGER NOT NULL,
        lead INTEGER NOT NULL,
        rebuys INTEGER NOT NULL,
        lent INTEGER NOT NULL,
        has_bet INTEGER NOT NULL,
        evening BLOB,
        match BLOB,
        PRIMARY KEY (pit, person)
    ) WITHOUT ROWID""",
    """CREATE TABLE ledger (
        id INTEGER PRIMARY KEY,
        table_name TEXT NOT NULL,
        person INTEGER NOT NULL,
        kind TEXT NOT NULL,
        round INTEGER NOT NULL,
        staked INTEGER NOT NULL,
        paid INTEGER NOT NULL
    )""",
)
_COPIES = (
    """INSERT INTO ledger SELECT id, table_name, person(player), kind, round, staked, paid
        FROM old_ledger""",
    """INSERT INTO accounts SELECT
        table_name, person(player), chips, set_aside, net, lead, rebuys, lent, 0, evening, NULL
        FROM old_accounts""",
    """UPDATE accounts SET has_bet = 1
        WHERE (pit, person) IN (SELECT table_name, person FROM ledger WHERE kind = 'round')""",
)
_ROBOTS = {f"robot-{number}": -number for number in range(1, 8)}


def migrate_to_version_3(connection: sqlite3.Connection) -> None:
    """Run inside the caller's transaction. Raises `sqlite3.DatabaseError` for a damaged file."""
    for table in ("tables", "accounts", "ledger"):
        connection.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    for statement in _NEW_TABLES:
        connection.execute(statement)
    people = _OldNames(connection)
    connection.create_function("person", 1, people.id_of)
    for statement in _COPIES:
        connection.execute(statement)
    try:
        query = "SELECT name, snapshot FROM old_tables ORDER BY rowid"
        for name, snapshot in connection.execute(query).fetchall():
            _split_snapshot(connection, name, decode(snapshot), people)
        people.store(connection)
    except (LookupError, TypeError, AttributeError) as error:
        raise sqlite3.DatabaseError(f"a table's state cannot be read: {error!r}") from None
    for table in ("old_tables", "old_accounts", "old_ledger", "players", "aliases"):
        connection.execute(f"DROP TABLE {table}")


class _OldNames:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._tokens = dict(connection.execute("SELECT name, token_hash FROM players"))
        self._aliases = dict(connection.execute("SELECT alias, name FROM aliases"))
        self._ids = {name: number for number, name in enumerate(self._tokens, start=1)}

    def id_of(self, name: str) -> int:
        name = self._aliases.get(name, name)
        return _ROBOTS.get(name) or self._ids.setdefault(name, len(self._ids) + 1)

    def store(self, connection: sqlite3.Connection) -> None:
        names = [(name, self.id_of(name)) for name in {*self._ids, *self._aliases, *_ROBOTS}]
        connection.executemany("INSERT INTO old_names VALUES (?, ?)", names)
        for name, person in self._ids.items():
            former = [alias for alias, now in self._aliases.items() if now == name]
            token_hash = self._tokens.get(name)
            if re.fullmatch("robot-[1-9][0-9]{0,4}", name):  # a further copy's bot may need it
                name, former = f"{name} (guest)", [*former, name]
            row = (person, name, token_hash, encode(former))
            connection.execute("INSERT INTO people VALUES (?, ?, ?, ?)", row)


def _split_snapshot(
    connection: sqlite3.Connection, name: str, table: Any, people: _OldNames
) -> None:
    """Give the table a pit of its own, of the same name, and move what the pit owns there."""
    owned = ("configured", "setup", "house", "evening", "matches_declined")
    pit = {key: table.pop(key) for key in owned if key in table}
    table["robots"] = pit["setup"].get("robots", 0)
    for player in table.get("players", ()):
        player["person"] = people.id_of(player.pop("name"))
    for entry in (table.get("round") or {}).get("entries", ()):
        entry += [0] * (5 - len(entry)) + [people.id_of(entry[1])]
    if match := table.get("match"):
        rounds, played = match["rounds"], match.get("played", 0)
        finished, dismissed = played >= rounds, match.get("dismissed", False)
        pit["match"] = {
            "number": 1,
            "rounds": rounds,
            "finished": finished,
            "called_off": dismissed,
        }
        table["match"] = {"match": 1, "played": played, "left_podium": dismissed}
        for entrant, score in match.get("scores", {}).items():
            own_rounds = 0 if entrant in match.get("yet_to_play", ()) else played
            fields = [*(score.get(key, 0) for key in ("net", "lead", "rebuys")), 1, own_rounds]
            fields += [False, 0, False, name]  # not done, none missed, placed, and at this table
            row = (encode(fields), name, people.id_of(entrant))
            connection.execute("UPDATE accounts SET match = ? WHERE pit = ? AND person = ?", row)
    connection.execute("INSERT INTO pits VALUES (?, ?, NULL)", (name, encode(pit)))
    connection.execute("INSERT INTO tables VALUES (?, ?, ?)", (name, name, encode(table)))
