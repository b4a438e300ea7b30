"""Cycles are collected once the heap has grown, and not before."""

import gc
import sys
import weakref

from tests.fake_clock import FakeClock
from upcard_server.net.collector import collecting_on_growth


class Cycle:
    def __init__(self):
        self.itself = self


def test_garbage_waits_until_the_heap_has_grown_by_half():
    clock = FakeClock()
    with collecting_on_growth(clock):
        first = weakref.ref(Cycle())
        clock.advance(10)
        assert first() is not None
        for _ in range(sys.getallocatedblocks()):
            Cycle()
        clock.advance(1)
        assert first() is None
    assert gc.isenabled()
