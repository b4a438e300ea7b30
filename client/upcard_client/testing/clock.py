"""A clock for the server that stands still until a test moves it."""

import asyncio
import heapq
import itertools
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from upcard_server.hub.interfaces import Timer


@dataclass
class _Timer:
    callback: Callable[[], object] | None

    def cancel(self) -> None:
        self.callback = None


class ManualClock:
    """Calls with no delay run on the event loop, and the others when time is moved past them."""

    def __init__(self) -> None:
        self._now = 0.0
        self._started = time.time()
        self._order = itertools.count()
        self._timers: list[tuple[float, int, _Timer]] = []

    def now(self) -> float:
        return self._now

    def wall(self) -> float:
        return self._started + self._now

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        if seconds <= 0:
            return asyncio.get_running_loop().call_soon(callback)
        return self._call_at(self._now + seconds, callback)

    def steps(self, seconds: float) -> Iterator[None]:
        """Make each call that falls due, at its own time, and pause after each."""
        end = self._now + seconds
        while self._timers and self._timers[0][0] <= end:
            due, _, timer = heapq.heappop(self._timers)
            if timer.callback:
                self._now = max(self._now, due)
                timer.callback()
                yield
        self._now = end

    def _call_at(self, due: float, callback: Callable[[], object]) -> Timer:
        heapq.heappush(self._timers, (due, next(self._order), timer := _Timer(callback)))
        return timer
