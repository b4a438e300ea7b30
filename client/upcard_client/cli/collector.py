"""Collects cyclic garbage when the heap has grown, instead of by Python's own schedule.

That schedule delays the first screen, and with thousands of connections it stops every table for
0.1 to 0.6 s at a time. It also finds nothing: play leaves no cycles, and only closed sockets do.
"""

import gc
import sys
import threading
import time
from typing import NoReturn

GROWTH = 1.5
CHECK_SECONDS = 1.0


def collect_on_growth() -> None:
    """Take over the collector for the rest of the process's life."""
    gc.disable()
    threading.Thread(target=_watch_the_heap, daemon=True).start()


def _watch_the_heap() -> NoReturn:
    time.sleep(CHECK_SECONDS)  # the imports are not garbage
    live = sys.getallocatedblocks()
    while True:
        time.sleep(CHECK_SECONDS)
        # With another allocator the count is always 0, and so this collects every time.
        if sys.getallocatedblocks() >= live * GROWTH:
            gc.collect()
            live = sys.getallocatedblocks()
