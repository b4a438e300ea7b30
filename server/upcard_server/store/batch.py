"""Rows waiting to be committed together."""

import itertools
import sqlite3
import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from upcard_protocol.codec import encode
from upcard_server.game.round import PersonId
from upcard_server.pit.saved import PitChanges
from upcard_server.store.loading import SavedPerson
from upcard_server.table.saved import PlayedRound

_MAX_ROWS_PER_STATEMENT = 128
_FAULTS_OF_A_ROW = (
    sqlite3.IntegrityError,
    sqlite3.DataError,
    sqlite3.ProgrammingError,
    OverflowError,
    UnicodeError,
)
"""What is wrong with the data itself, and so will not get better by waiting for the disk."""

_UPDATE_SNAPSHOT = "ON CONFLICT (name) DO UPDATE SET snapshot = excluded.snapshot"
_INSERTS = {
    "pits": f"INSERT INTO pits (name, snapshot) VALUES {{}} {_UPDATE_SNAPSHOT}",
    "tables": f"INSERT INTO tables VALUES {{}} {_UPDATE_SNAPSHOT}",
    "accounts": "REPLACE INTO accounts VALUES {}",
    "ledger": "INSERT INTO ledger (table_name, person, kind, round, staked, paid) VALUES {}",
    "rounds": "INSERT INTO rounds (table_name, round, time, record, replay) VALUES {}",
    "matches": "INSERT INTO matches (table_name, time, result) VALUES {}",
    "tournaments": "INSERT INTO tournaments (pit, time, result) VALUES {}",
}

Row = tuple[object, ...]
PitRows = dict[str, list[Row]]
"""What one pit adds to a commit, by SQL table. It is stored whole or not at all."""
PitFaults = dict[str, Exception]
"""The pits whose rows could not be stored, and why."""


@dataclass(slots=True)
class Batch:
    """Plain rows, which share nothing with the live tables and so are safe in another thread."""

    people: dict[PersonId, Row] = field(default_factory=dict)
    pits: dict[str, PitRows] = field(default_factory=lambda: defaultdict(lambda: defaultdict(list)))

    def __bool__(self) -> bool:
        return bool(self.pits or self.people)

    def add_person(self, saved: SavedPerson) -> None:
        self.people[saved.id] = (saved.id, saved.name, saved.token_hash, _blob(saved.former_names))

    def add_table(self, pit: str, table: str, snapshot: bytes, rounds: list[PlayedRound]) -> None:
        """Record a table's encoded `TableSnapshot`, and the rounds that it has finished."""
        rows = self.pits[pit]
        rows["tables"].append((table, pit, bytearray(snapshot)))
        for record, replay in rounds:
            rows["rounds"].append((table, record.round, time.time(), _blob(record), _blob(replay)))

    def add_pit(self, pit: str, changes: PitChanges) -> None:
        """Record a pit's changes. Those of its tables must go into the same batch."""
        rows = self.pits[pit]
        rows["pits"].append((pit, _blob(changes.snapshot)))
        for person, a in changes.accounts.items():
            amounts = (a.chips, a.set_aside, a.net, a.lead, a.rebuys, a.lent, int(a.has_bet))
            scores = (a.evening and _blob(a.evening), a.match and _blob(a.match))
            rows["accounts"].append((pit, person, *amounts, *scores))
        for m in changes.movements:
            rows["ledger"].append((m.table, m.person, m.kind, m.round, m.staked, m.paid))
            if m.kind == "merge":
                rows["merges"].append((pit, m.table))
        for match in changes.matches:
            rows["matches"].append((pit, time.time(), _blob(match)))
        for tournament in changes.tournaments:
            rows["tournaments"].append((pit, time.time(), _blob(tournament)))

    def write(self, connection: sqlite3.Connection) -> PitFaults:
        """Commit every row, but for the pits returned. If this raises, nothing was stored."""
        try:
            return self._commit(connection, one_by_one=False)
        except _FAULTS_OF_A_ROW:
            return self._commit(connection, one_by_one=True)

    def _commit(self, connection: sqlite3.Connection, one_by_one: bool) -> PitFaults:
        connection.execute("BEGIN IMMEDIATE")
        with connection:
            _insert(connection, "REPLACE INTO people VALUES {}", list(self.people.values()))
            if one_by_one:
                return self._write_each_pit(connection)
            _write_pits(connection, self.pits.values())
        return {}

    def _write_each_pit(self, connection: sqlite3.Connection) -> PitFaults:
        faults: PitFaults = {}
        for pit, rows in self.pits.items():
            connection.execute("SAVEPOINT one_pit")
            try:
                _write_pits(connection, [rows])
            except _FAULTS_OF_A_ROW as fault:
                connection.execute("ROLLBACK TO one_pit")
                faults[pit] = fault
            connection.execute("RELEASE one_pit")
        return faults


def _blob(value: object) -> bytearray:
    # sqlite3 looks for an adapter for each `bytes` or `bool`, which takes several times as long.
    return bytearray(encode(value))


def _write_pits(connection: sqlite3.Connection, pits: Collection[PitRows]) -> None:
    for table, statement in _INSERTS.items():
        _insert(connection, statement, [row for rows in pits for row in rows.get(table, ())])
    for into, merged in (row for rows in pits for row in rows.get("merges", ())):
        connection.execute("UPDATE pits SET merged_into = ? WHERE name = ?", (into, merged))
        connection.execute("DELETE FROM accounts WHERE pit = ?", (merged,))


def _insert(connection: sqlite3.Connection, statement: str, rows: Sequence[Row]) -> None:
    # Many rows a statement: `executemany` would wait for the GIL again after each row.
    for start in range(0, len(rows), _MAX_ROWS_PER_STATEMENT):
        some = rows[start : start + _MAX_ROWS_PER_STATEMENT]
        values = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
        connection.execute(statement.format(values), [*itertools.chain.from_iterable(some)])
