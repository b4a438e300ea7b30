"""What the server needs from the outside world. Tests supply a fake clock and network."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol

from upcard_server.store.batch import Batch, PitFaults


class Timer(Protocol):
    """A call that has been scheduled."""

    def cancel(self) -> None:
        """Do not make the call."""


class Clock(Protocol):
    """The time, and calls at a later one."""

    def now(self) -> float:
        """Seconds on a clock that never goes back."""

    def wall(self) -> float:
        """Seconds on a clock that also runs while the machine sleeps."""

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        """Make the call after this long; with 0, at the end of this turn of the loop."""


class Link(Protocol):
    """One client's socket."""

    @property
    def address(self) -> str:
        """The client's IP address."""

    @property
    def is_json(self) -> bool:
        """Whether its frames are JSON text, and not msgpack."""

    def write(self, payload: bytes) -> None:
        """Send a message without waiting. A link that has fallen too far behind is dropped."""

    def hang_up(self) -> None:
        """Close, after what has been written."""


Commit = Callable[[Batch, Callable[[PitFaults | Exception], None]], None]
"""Starts to store a batch, and later calls back with the result or what went wrong."""

Offload = Callable[[Callable[[], object], Callable[[], None]], None]
"""Runs slow work away from the tables, then calls back."""


class LoopClock:
    """The running event loop's clock, counted from the server's start."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._start = time.monotonic()

    def now(self) -> float:
        return time.monotonic() - self._start

    def wall(self) -> float:
        return time.time()

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        if seconds <= 0:
            return self._loop.call_soon(callback)
        return self._loop.call_later(seconds, callback)
