"""The simulation's network and disk."""

import sqlite3
from collections import deque
from collections.abc import Callable
from pathlib import Path

from upcard_protocol.messages import Message
from upcard_server.store.batch import Batch, PitFaults
from upcard_server.store.database import open_for_writing


class FakeLink:
    """A socket. `tap` sees each frame as it leaves the server, and the client some time later."""

    address = "127.0.0.1"
    is_json = False

    def __init__(self, tap: Callable[["FakeLink", bytes], Message], person: str = "") -> None:
        self.person = person
        self.to_client: deque[Message] = deque()
        self.to_server: deque[bytes] = deque()
        self.hung_up = False
        self.table = ""
        self.sequence = 0
        self._tap = tap

    def write(self, payload: bytes) -> None:
        if not self.hung_up:
            self.to_client.append(self._tap(self, payload))

    def hang_up(self) -> None:
        self.hung_up = True


class SlowDisk:
    """The real database, with each commit waiting until the simulation lets it through."""

    def __init__(self, path: Path, on_commit: Callable[[], None]) -> None:
        self._on_commit = on_commit
        self.connection = open_for_writing(path)
        self.connection.execute("PRAGMA synchronous = OFF")
        self.pending: tuple[Batch, Callable[[PitFaults | Exception], None]] | None = None
        self.connection.create_function("no_room", 0, lambda: 1 / 0)
        self.failures = 0

    def commit(self, batch: Batch, done: Callable[[PitFaults | Exception], None]) -> None:
        assert self.pending is None, "two commits at once"
        self.pending = batch, done

    def finish(self) -> None:
        if self.pending:
            (batch, done), self.pending = self.pending, None
            try:
                faults = batch.write(self.connection)
            except sqlite3.OperationalError as error:
                if str(error) != "user-defined function raised exception":
                    raise
                self.failures += 1
                done(error)
            else:
                assert not faults
                self._on_commit()
                done(faults)

    def finish_unheard(self) -> None:
        """The commit gets through, and the server dies before it learns of that."""
        self.pending = self.pending[0], lambda _: None
        self.finish()

    def fill_up(self, table: str) -> None:
        """Make commits fail part of the way through, on reaching this SQL table."""
        self.connection.execute(
            f"CREATE TEMP TRIGGER IF NOT EXISTS no_room BEFORE INSERT ON {table} "
            "BEGIN SELECT no_room(); END"
        )

    def make_room(self) -> None:
        self.connection.execute("DROP TRIGGER IF EXISTS no_room")
