"""Commits on a thread of their own, so that the event loop never waits for the disk."""

import asyncio
import queue
import threading
from collections.abc import Callable
from typing import Self

from upcard_server.store.batch import Batch, PitFaults
from upcard_server.store.store import Store

IDLE_CHECK_SECONDS = 1.0

Done = Callable[[PitFaults | Exception], None]


class Writer:
    """Runs for the length of a `with` block, inside an event loop."""

    def __init__(self, store: Store) -> None:
        self.on_trouble: Callable[[], None] = lambda: None
        """Called on the loop when there is nothing to commit, but a commit would fail."""
        self._store = store
        self._loop = asyncio.get_running_loop()
        self._jobs: queue.SimpleQueue[tuple[Batch, Done] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._work, name="store")

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._jobs.put(None)
        self._thread.join()

    def commit(self, batch: Batch, done: Done) -> None:
        """Start a commit. `done` is called on the loop, with its result or what went wrong."""
        self._jobs.put((batch, done))

    def _work(self) -> None:
        while job := self._next_job():
            batch, done = job
            try:
                faults = self._store.commit(batch)
            except Exception as error:
                self._loop.call_soon_threadsafe(done, error)
            else:
                self._loop.call_soon_threadsafe(done, faults)

    def _next_job(self) -> tuple[Batch, Done] | None:
        while True:
            try:
                return self._jobs.get(timeout=IDLE_CHECK_SECONDS)
            except queue.Empty:
                try:
                    self._store.check()
                except OSError:
                    self._loop.call_soon_threadsafe(self.on_trouble)
