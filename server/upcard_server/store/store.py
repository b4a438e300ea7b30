"""A server's hold on its database: one writer at a time, on a file that is still there."""

import contextlib
import time
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import filelock

from upcard_server.pit.saved import SavedPit
from upcard_server.store.batch import Batch, PitFaults
from upcard_server.store.database import StoreError, explained, open_as_current, open_for_writing
from upcard_server.store.loading import Saved, load, load_pit
from upcard_server.store.schema import version_of

SECONDS_BETWEEN_CHECKS = 0.1
"""A busy server checks its files this often, which is sooner than another server can start."""


class StoreInUse(StoreError):
    """Another process is serving from this file."""


class Store:
    """The open database. `commit` blocks, so it belongs on a thread of its own.

    If some tables are `wanted`, `saved` has only their pits and the ones that are in use.
    """

    def __init__(self, path: Path, wanted: Collection[str] | None = None) -> None:
        self.path = path
        self._next_check = 0.0
        self._lock_path = Path(f"{path.resolve()}.lock")
        with contextlib.ExitStack() as undo, explained(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            self._take_lock()
            undo.callback(lambda: self._lock.release())
            saved = _load_untouched(path, None if wanted is None else set(wanted))
            self._connection = open_for_writing(path)
            undo.callback(self._connection.close)
            self._file_id, self._taken_over = _identity(path), False
            self.saved = replace(saved or load(self._connection), load_pit=self._load_pit)
            self._close = undo.pop_all()

    def check(self) -> None:
        """Raise `OSError` if a commit would be lost. SQLite goes on writing to a deleted file."""
        if _identity(self.path) != self._file_id:
            raise OSError(f"{self.path} was deleted or moved; put it back, or restart")
        if not self._taken_over and _identity(self._lock_path) != self._lock_id:
            lost = self._lock
            try:
                self._take_lock()
                lost.release()
            except StoreInUse:
                self._taken_over = True  # what it writes makes our tables out of date for good
        if self._taken_over:
            raise OSError(f"another server has taken {self.path} over")

    def commit(self, batch: Batch) -> PitFaults:
        """Make the batch durable, but for the pits returned. If this raises, none of it is."""
        if (now := time.monotonic()) >= self._next_check:
            self.check()
            self._next_check = now + SECONDS_BETWEEN_CHECKS
        return batch.write(self._connection)

    def close(self) -> None:
        self._close.close()

    def _take_lock(self) -> None:
        lock = filelock.FileLock(self._lock_path, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise StoreInUse(
                f"Another server is already using {self.path.parent}.\n"
                "Stop it, or give this one its own folder with --data."
            ) from None
        self._lock, self._lock_id = lock, _identity(self._lock_path)

    def _load_pit(self, name: str) -> SavedPit | None:
        # The writing connection belongs to another thread.
        with contextlib.closing(open_as_current(self.path)) as connection, explained(self.path):
            return load_pit(connection, name)


def _identity(path: Path) -> tuple[int, ...]:
    """What tells one file from another that has taken its name; empty if there is none."""
    try:
        found = path.stat()
    except FileNotFoundError:
        return ()
    return found.st_dev, found.st_ino


def _load_untouched(path: Path, wanted: Collection[str] | None) -> Saved | None:
    """Load a file before opening it to write. Even closing a writable connection changes it."""
    if not path.exists():
        return None
    with contextlib.closing(open_as_current(path)) as connection:
        return load(connection, wanted) if version_of(connection) else None
