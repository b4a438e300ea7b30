"""Cycles are collected once the heap has grown, and not before."""

import gc
import sys
import weakref
from types import SimpleNamespace

import pytest

from upcard_client.cli import collector


class Cycle:
    def __init__(self):
        self.itself = self


def test_garbage_waits_until_the_heap_has_grown_by_half(monkeypatch):
    def seconds():
        yield
        first = weakref.ref(Cycle())
        yield from range(10)
        assert first() is not None
        for _ in range(sys.getallocatedblocks()):
            Cycle()
        yield
        assert first() is None

    def on_this_thread(target, daemon):
        return SimpleNamespace(start=target)

    ticks = seconds()
    monkeypatch.setattr(collector, "time", SimpleNamespace(sleep=lambda _: next(ticks)))
    monkeypatch.setattr(collector, "threading", SimpleNamespace(Thread=on_this_thread))
    try:
        with pytest.raises(StopIteration):
            collector.collect_on_growth()
    finally:
        gc.enable()
