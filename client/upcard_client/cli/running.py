"""Runs a command's coroutine, and lets a game or a server hear Ctrl-C and SIGTERM."""

import asyncio
import contextlib
import signal
import sys
from collections.abc import Callable, Coroutine, Iterator
from typing import Any, TypeVar

from upcard_client.cli.base import Failure
from upcard_client.dialing import TableError

_Result = TypeVar("_Result")
_STOP_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


def run(main: Coroutine[Any, Any, _Result], fast_loop: bool = False) -> _Result:
    """Run to the end. `fast_loop` uses uvloop, where there is one."""
    factory: Callable[[], asyncio.AbstractEventLoop] | None = None
    if fast_loop and sys.platform != "win32":
        import uvloop

        factory = uvloop.new_event_loop
    try:
        with asyncio.Runner(loop_factory=factory) as runner:
            return runner.run(main)
    except TableError as error:
        raise Failure(str(error)) from error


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
            try:
                loop.add_signal_handler(number, stop, number)
                undo.callback(loop.remove_signal_handler, number)
            except NotImplementedError:  # Windows
                before = signal.signal(number, lambda n, _: loop.call_soon_threadsafe(stop, n))
                undo.callback(signal.signal, number, before)
        yield stopped


async def until(stopped: "asyncio.Future[int]") -> None:
    """Wait for a signal. Cancelling this leaves the future as it is."""
    await asyncio.shield(stopped)
