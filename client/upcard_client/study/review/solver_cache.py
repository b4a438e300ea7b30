"""Positions that have been solved before, kept in the data folder so that a review is quick."""

import contextlib
import hashlib
import sqlite3
from collections.abc import Callable, Iterator

import msgspec

from upcard_client.storage.folders import data_folder, private_path
from upcard_client.study.coach.chart_cache import METHOD_VERSION
from upcard_protocol.strategy import View

FILE = "solved.db"
_POSITIONS_IN_A_COMMIT = 200

Values = dict[str, float]
Solver = Callable[[str, View], Values]
"""What each answer to a question of this kind is worth, in first bets."""


def solve(kind: str, view: View) -> Values:
    """The solver that keeps nothing."""
    from upcard_client.study.coach.odds import answer_values

    return answer_values(kind, view)


@contextlib.contextmanager
def caching_solver() -> Iterator[Solver]:
    """A solver that keeps its answers. A file that cannot be used only makes it slower."""
    store = _Store()
    try:
        yield store.solve
    finally:
        store.close()


class _Store:
    def __init__(self) -> None:
        self._path = data_folder() / "charts" / FILE
        self._unsaved: dict[bytes, bytes] = {}
        self._connection: sqlite3.Connection | None = None
        with self._giving_up_on_fault():
            private_path("charts", FILE).touch(0o600)
            self._connection = sqlite3.connect(self._path, timeout=1)
            self._connection.execute(
                "CREATE TABLE IF NOT EXISTS solved (key BLOB PRIMARY KEY, answers BLOB) "
                "WITHOUT ROWID"
            )

    def solve(self, kind: str, view: View) -> Values:
        position = msgspec.msgpack.encode((METHOD_VERSION, kind, view))
        key = hashlib.blake2b(position, digest_size=16).digest()
        if known := self._unsaved.get(key) or self._saved(key):
            with contextlib.suppress(msgspec.DecodeError, TypeError):
                return msgspec.msgpack.decode(known, type=Values)
        values = solve(kind, view)
        self._unsaved[key] = msgspec.msgpack.encode(values)
        if len(self._unsaved) >= _POSITIONS_IN_A_COMMIT:
            self._save()
        return values

    def close(self) -> None:
        self._save()
        if self._connection:
            self._connection.close()

    def _saved(self, key: bytes) -> bytes | None:
        if self._connection:
            with self._giving_up_on_fault():
                query = self._connection.execute("SELECT answers FROM solved WHERE key = ?", (key,))
                return next((answers for (answers,) in query), None)
        return None

    def _save(self) -> None:
        if connection := self._connection:
            with self._giving_up_on_fault(), connection:
                connection.executemany("REPLACE INTO solved VALUES (?, ?)", self._unsaved.items())
                self._unsaved = {}

    @contextlib.contextmanager
    def _giving_up_on_fault(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            if self._connection:
                self._connection.close()
            self._connection = None
            # A full disk or a lock is an OperationalError. Damage is not, and is cured by removal.
            if type(error) is sqlite3.DatabaseError:
                with contextlib.suppress(OSError):
                    self._path.unlink()
