"""An event loop on a thread of its own, which can tell when it has nothing left to do."""

import asyncio
import contextlib
import selectors
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

BUSY_SECONDS = 1
"""Clients that never pause would keep the loop from being idle, so the wait ends after this."""

_Result = TypeVar("_Result")


class _IdleSelector(selectors.DefaultSelector):
    """Sets `idle` when the loop is about to sleep."""

    idle: asyncio.Event | None = None

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if self.idle is None or timeout == 0:
            return super().select(timeout)
        if not (ready := super().select(0)):
            self.idle.set()
            self.idle = None
        return ready


class LoopThread:
    """Runs coroutines for other threads, until it is closed."""

    def __init__(self) -> None:
        self._selector = _IdleSelector()
        self._runner = asyncio.Runner(
            loop_factory=lambda: asyncio.SelectorEventLoop(self._selector)
        )
        self._loop = self._runner.get_loop()
        self._thread = threading.Thread(target=self._run, name="upcard", daemon=True)
        self._thread.start()

    def call(self, coroutine: Coroutine[Any, Any, _Result]) -> _Result:
        """Run a coroutine on the loop, and wait for its result."""
        if self._loop.is_closed():
            coroutine.close()
            raise RuntimeError("This server has been closed.")
        future = asyncio.run_coroutine_threadsafe(coroutine, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()  # after Ctrl-C

    async def until_idle(self) -> None:
        """Wait until all that has reached the loop's sockets has been dealt with."""
        idle = self._selector.idle = self._selector.idle or asyncio.Event()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(BUSY_SECONDS):
                await idle.wait()

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    def _run(self) -> None:
        with self._runner:
            self._loop.run_forever()
