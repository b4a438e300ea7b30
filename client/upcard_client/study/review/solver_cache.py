"""Positions that have been solved before, kept in the data folder so that a review is quick."""

import contextlib
import hashlib
import sqlite3
from collections.abc import Callable, Iterator

import msgspec

from upcard_client.storage.folders import private_path
from upcard_client.study.coach.chart_cache import METHOD_VERSION
from upcard_protocol.strategy import View

FILE = "solved.db"

Values = dict[str, float]
Solver = Callable[[str, View], Values]
"""What each answer to a question of this kind is worth, in first bets."""


def solve(kind: str, view: View) -> Values:
    """A `Solver` with no cache. Numpy is imported only when it is first called."""
    from upcard_client.study.coach.odds import answer_values

    return answer_values(kind, view)


@contextlib.contextmanager
def caching_solver() -> Iterator[Solver]:
    """A solver that keeps its answers. A file that cannot be used only makes it slower."""
    store = sqlite3.connect(":memory:")  # this stands in until the file is open

    @contextlib.contextmanager
    def closing_on_fault() -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            store.close()
            # This exact class means damage. A full disk or a lock raises a subclass.
            if type(error) is sqlite3.DatabaseError:
                with contextlib.suppress(OSError):
                    private_path("charts", FILE).unlink()

    def solve_once(kind: str, view: View) -> Values:
        position = msgspec.msgpack.encode((METHOD_VERSION, kind, view))
        key = hashlib.blake2b(position, digest_size=16).digest()
        with closing_on_fault(), contextlib.suppress(msgspec.DecodeError, TypeError):
            for (saved,) in store.execute("SELECT answers FROM solved WHERE key = ?", (key,)):
                return msgspec.msgpack.decode(saved, type=Values)
        values = solve(kind, view)
        with closing_on_fault():
            row = (key, msgspec.msgpack.encode(values))
            store.execute("REPLACE INTO solved VALUES (?, ?)", row)
        return values

    with closing_on_fault(), contextlib.closing(store):
        (path := private_path("charts", FILE)).touch(0o600)
        store = sqlite3.connect(path, timeout=1, isolation_level=None)
        # Each answer is its own commit, and a cache is not worth waiting for the disk.
        store.execute("PRAGMA synchronous = OFF")
        store.execute("PRAGMA journal_mode = MEMORY")
        store.execute(
            "CREATE TABLE IF NOT EXISTS solved (key BLOB PRIMARY KEY, answers BLOB) WITHOUT ROWID"
        )
    with contextlib.closing(store):
        yield solve_once
