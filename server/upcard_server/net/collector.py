"""Collects cyclic garbage when the heap has grown, instead of by Python's own schedule.

With thousands of connections that schedule stops every table for 0.1 to 0.6 s at a time, and finds
nothing: play leaves no cycles. Only closed connections do.
"""

import contextlib
import gc
import sys
from collections.abc import Iterator

from upcard_server.hub.interfaces import Clock, Timer

GROWTH = 1.5
CHECK_SECONDS = 1.0


@contextlib.contextmanager
def collecting_on_growth(clock: Clock) -> Iterator[None]:
    """Take over the whole process's collector for the length of the block."""
    live = sys.getallocatedblocks()
    timer: Timer

    def check() -> None:
        nonlocal live, timer
        timer = clock.call_later(CHECK_SECONDS, check)
        # With another allocator the count is always 0, and so this collects every time.
        if sys.getallocatedblocks() >= live * GROWTH:
            gc.collect()
            live = sys.getallocatedblocks()

    timer = clock.call_later(CHECK_SECONDS, check)
    gc.disable()
    try:
        yield
    finally:
        timer.cancel()
        gc.enable()
