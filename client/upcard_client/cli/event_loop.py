"""Runs a command's coroutine on the event loop that suits this system."""

import asyncio
import sys
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from upcard_client.output.errors import Failure
from upcard_client.session.updates import TableError

_Result = TypeVar("_Result")


def run(main: Coroutine[Any, Any, _Result], fast_loop: bool = False) -> _Result:
    """Run to the end. `fast_loop` uses uvloop, where there is one."""
    factory: Callable[[], asyncio.AbstractEventLoop] | None = None
    if sys.platform == "win32":
        from upcard_server.net.windows_loop import new_event_loop

        factory = new_event_loop
    elif fast_loop:
        import uvloop

        factory = uvloop.new_event_loop
    try:
        with asyncio.Runner(loop_factory=factory) as runner:
            return runner.run(main)
    except TableError as error:
        raise Failure(str(error)) from error
