"""Past rounds, read without changing the file or holding up a server that is using it."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.wire import Value
from upcard_server.store.database import explained, open_for_reading, read_server_id
from upcard_server.store.schema import version_of

# A read that stayed open for a slow pager would keep the server from emptying its write-ahead log.
_ROUNDS_PER_READ = 200


class _RulesOnly(Value, frozen=True):
    """A `SavedRound`, less its secret."""

    rules: Rules


def server_id(path: Path) -> str:
    """The id of the server that this file belongs to; empty if it has only just been created."""
    with contextlib.closing(open_for_reading(path)) as connection, explained(path):
        return read_server_id(connection) if version_of(connection) else ""


def stored_rounds(path: Path) -> Iterator[tuple[float, RoundRecord, Rules]]:
    """The time, record and rules of each round stored by now, oldest first.

    Raises `StoreError`, while it is being iterated, if the file is damaged or too new.
    """
    records, replays = msgspec.msgpack.Decoder(RoundRecord), msgspec.msgpack.Decoder(_RulesOnly)
    with contextlib.closing(open_for_reading(path)) as connection, explained(path):
        if not version_of(connection):
            return
        (newest,) = connection.execute("SELECT max(id) FROM rounds").fetchone()
        after = 0
        while rows := connection.execute(
            "SELECT id, CAST(time AS REAL), CAST(record AS BLOB), CAST(replay AS BLOB) "
            "FROM rounds WHERE id > ? AND id <= ? ORDER BY id LIMIT ?",
            (after, newest, _ROUNDS_PER_READ),
        ).fetchall():
            after = rows[-1][0]
            for _, time, record, replay in rows:
                yield time, records.decode(record), replays.decode(replay).rules
