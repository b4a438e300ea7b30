"""Reads a guest's journal, without changing it or holding up a game that is adding to it."""

import contextlib
import math
import sqlite3
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from upcard_client.storage.journal import as_journal_error, version_of
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.tournament import StageResult, TableResult, TournamentResult
from upcard_protocol.view import Standing
from upcard_server.store.archive import (
    PastMatch,
    PastRound,
    PastTournament,
    decoded_rounds,
    newest_round,
)
from upcard_server.store.database import connect_read_only

_RECORDS, _RULES = msgspec.msgpack.Decoder(RoundRecord), msgspec.msgpack.Decoder(Rules)
_SECONDS_TO_HEAR_OF_A_MATCH = 60
_ROUND_COLUMNS = (
    "CAST(server AS TEXT), CAST(time AS REAL), CAST(record AS BLOB), CAST(rules AS BLOB)"
)


class JournalReader:
    """Reads as `Archive` does, but raises `JournalError`. Names are the latest that it heard.

    `skipped_servers` are the ids of those whose own files are being read, and hold the same rounds.
    """

    def __init__(self, path: Path, skipped_servers: Collection[str] = ()) -> None:
        self.path = path
        self._skipped = skipped_servers
        columns = "server, CAST(alias AS TEXT), CAST(name AS TEXT)"
        with _reading(path) as connection:
            self._version = version_of(connection, path)
            self.round_count = newest_round(connection) if self._version else 0
            held = _rows(connection, columns, "aliases")
            freed = _rows(connection, f"{columns}, CAST(until AS REAL)", "freed_aliases", "until")
        self.aliases = [(old, new) for server, old, new in held if server not in self._skipped]
        self._owners: dict[tuple[str, str], list[tuple[float, str]]] = {}
        """For each server and former name, its owners in order: until when, and their name now."""
        for server, old, new, until in freed + [(*row, math.inf) for row in held]:
            self._owners.setdefault((server, old), []).append((until, new))

    def rounds(
        self, on_damage: Callable[[], object] | None = None, last: int | None = None
    ) -> Iterator[PastRound]:
        if self._version:
            with _reading(self.path) as connection:
                found = decoded_rounds(connection, _ROUND_COLUMNS, self._round, on_damage, last)
                yield from (past for past in found if past.server not in self._skipped)

    def matches(self) -> list[PastMatch]:
        """Each match once, even if bots that share this folder stored it from several tables."""
        columns = "server, CAST(time AS REAL), CAST(table_name AS TEXT), CAST(standings AS BLOB)"
        with _reading(self.path) as connection:
            heard = [self._match(*row) for row in _rows(connection, columns, "matches")]
        found: list[PastMatch] = []
        for match in (match for match in heard if match.guest_of not in self._skipped):
            if found and _is_same_match(found[-1], match):
                # In a large party, each table is told of only the leaders and its own seats.
                lines = dict.fromkeys(found[-1].standings + match.standings)
                in_order = sorted(lines, key=lambda line: line.place or math.inf)
                found[-1] = found[-1]._replace(standings=tuple(in_order))
            else:
                found.append(match)
        return found

    def tournaments(self) -> list[PastTournament]:
        columns = "server, CAST(time AS REAL), CAST(result AS BLOB)"
        with _reading(self.path) as connection:
            found = [self._tournament(*row) for row in _rows(connection, columns, "tournaments")]
        return [each for each in found if each.guest_of not in self._skipped]

    def _round(self, server: str, time: float, stored: bytes, rules: bytes) -> PastRound:
        record = _RECORDS.decode(stored)
        for seat in record.seats:
            if (name := self._name_now(server, seat.name, time)) != seat.name:
                record = record.with_name(seat.seat, name)
        return PastRound(server, time, record, _RULES.decode(rules), as_guest=True)

    def _match(self, server: str, time: float, table: str, stored: bytes) -> PastMatch:
        lines = msgspec.msgpack.decode(stored, type=tuple[Standing, ...])
        named = (replace(line, name=self._name_now(server, line.name, time)) for line in lines)
        return PastMatch(time, table, tuple(named), guest_of=server)

    def _tournament(self, server: str, time: float, stored: bytes) -> PastTournament:
        result = msgspec.msgpack.decode(stored, type=TournamentResult)
        named = with_names(result, lambda name: self._name_now(server, name, time))
        tables = [table.table for stage in result.stages for table in stage.tables]
        return PastTournament(time, tables[-1] if tables else "", named, guest_of=server)

    def _name_now(self, server: str, name: str, time: float) -> str:
        owners = self._owners.get((server, name), ())
        return next((now for until, now in owners if time < until), name)


def with_names(result: TournamentResult, name_for: Callable[[str], str]) -> TournamentResult:
    def at_table(table: TableResult) -> TableResult:
        players = (replace(player, name=name_for(player.name)) for player in table.players)
        return replace(table, players=tuple(players))

    standings = (replace(each, name=name_for(each.name)) for each in result.standings)
    stages = (StageResult(tuple(map(at_table, stage.tables))) for stage in result.stages)
    return replace(result, standings=tuple(standings), stages=tuple(stages))


def _is_same_match(first: PastMatch, second: PastMatch) -> bool:
    return (
        (first.guest_of, first.standings[:1]) == (second.guest_of, second.standings[:1])
        and first.table != second.table
        and second.time - first.time < _SECONDS_TO_HEAR_OF_A_MATCH
    )


def _rows(db: sqlite3.Connection, columns: str, table: str, order: str = "rowid") -> list[Any]:
    """A table's rows, or none if the file is too old to have it."""
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchone():
        return []
    return db.execute(f"SELECT {columns} FROM {table} ORDER BY {order}").fetchall()


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    with as_journal_error(path), contextlib.closing(connect_read_only(path)) as connection:
        yield connection
