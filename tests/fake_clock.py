"""A clock for `run_server` and `Hub` that moves only when a test moves it."""

import asyncio
import heapq
import itertools
from collections.abc import Callable


class FakeTimer:
    def __init__(self, callback: Callable[[], object]) -> None:
        self._callback: Callable[[], object] | None = callback

    def cancel(self) -> None:
        self._callback = None

    def ring(self) -> None:
        if self._callback:
            self._callback()


class FakeClock:
    """Calls with no delay run on the event loop or, with `on_loop` false, at the next `advance`.

    A server pings a link that has been silent for 5 s and drops it at 10 s. To pass more time
    than that with real sockets open, advance in shorter steps and let the clients speak between.
    """

    def __init__(self, on_loop: bool = True) -> None:
        self._on_loop = on_loop
        self._now = 0.0
        self._slept = 0.0
        self._order = itertools.count()
        self._timers: list[tuple[float, int, FakeTimer]] = []

    def now(self) -> float:
        return self._now

    def wall(self) -> float:
        return self._now + self._slept

    def call_later(self, seconds: float, callback: Callable[[], object]):
        if seconds <= 0 and self._on_loop:
            return asyncio.get_running_loop().call_soon(callback)
        timer = FakeTimer(callback)
        heapq.heappush(self._timers, (self._now + max(seconds, 0), next(self._order), timer))
        return timer

    def advance(self, seconds: float) -> None:
        """Make each call that falls due, at its own time, so that no heartbeat is missed."""
        end = self._now + seconds
        while self._timers and self._timers[0][0] <= end:
            due, _, timer = heapq.heappop(self._timers)
            self._now = max(self._now, due)
            timer.ring()
        self._now = end

    def sleep_machine(self, seconds: float, monotonic_runs: bool = False) -> None:
        """Close the lid. The monotonic clock runs on under Windows, and stops elsewhere."""
        if monotonic_runs:
            self._now += seconds
        else:
            self._slept += seconds
