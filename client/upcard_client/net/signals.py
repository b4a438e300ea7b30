"""Lets a game or a server hear Ctrl-C, SIGTERM and a closing window."""

import asyncio
import contextlib
import signal
from collections.abc import Coroutine, Iterator
from typing import Any

from upcard_client.net.tasks import first_of

_STOP_SIGNALS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
]


@contextlib.contextmanager
def stop_signals() -> Iterator["asyncio.Future[int]"]:
    """Within the block, the first signal to stop resolves this future instead of raising."""
    loop = asyncio.get_running_loop()
    stopped: asyncio.Future[int] = loop.create_future()

    def stop(number: int) -> None:
        if not stopped.done():
            stopped.set_result(number)

    # One that is being ignored, as under nohup, stays ignored.
    numbers = [
        n for n in _STOP_SIGNALS if n == signal.SIGINT or signal.getsignal(n) != signal.SIG_IGN
    ]
    with contextlib.ExitStack() as undo:
        for number in numbers:
            if number.name == "SIGHUP":
                # A closing window sends it twice, and the second must not cut the goodbyes short.
                undo.callback(signal.signal, number, lambda *_: None)
            try:
                loop.add_signal_handler(number, stop, number)
                undo.callback(loop.remove_signal_handler, number)
            except NotImplementedError:  # Windows
                before = signal.signal(number, lambda n, _: loop.call_soon_threadsafe(stop, n))
                undo.callback(signal.signal, number, before)
        yield stopped


async def until_signal(job: Coroutine[Any, Any, None]) -> int | None:
    """Run the job, and return the signal that cut it short, if one did."""
    with stop_signals() as stopped:
        await first_of(job, asyncio.wait([stopped]))
    return stopped.result() if stopped.done() else None
