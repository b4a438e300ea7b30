"""An event loop for Windows whose listener outlives a client that resets.

asyncio's own closes the listening socket when one accept fails (cpython#93821), and then nobody can
ever join again. Its other loop does not, but is limited to 512 sockets.
"""

import asyncio
import socket
import sys
from collections.abc import Awaitable, Callable
from typing import Any

_Accepted = tuple[socket.socket, Any]
_FAILURES_BEFORE_PAUSING = 100
_PAUSE_SECONDS = 0.1


async def accept_next(
    accept: Callable[[socket.socket], Awaitable[_Accepted]], listener: socket.socket
) -> _Accepted:
    """The next client that is still there. It fails only once the listener has been closed."""
    while True:
        for _ in range(_FAILURES_BEFORE_PAUSING):
            try:
                return await accept(listener)
            except OSError:
                if listener.fileno() == -1:
                    raise
        await asyncio.sleep(_PAUSE_SECONDS)  # the fault may be ours, such as running out of sockets


if sys.platform == "win32":

    class _Proactor(asyncio.IocpProactor):
        def accept(self, listener: socket.socket) -> "asyncio.Future[_Accepted]":
            return asyncio.ensure_future(accept_next(super().accept, listener))

    class _Loop(asyncio.ProactorEventLoop):
        def call_exception_handler(self, context: dict[str, Any]) -> None:
            # asyncio also reports each failed accept from a task of its own, which nobody awaits.
            if "accept_coro" not in repr(context.get("future")):
                super().call_exception_handler(context)

    def new_event_loop() -> asyncio.AbstractEventLoop:
        """The usual loop, with that one change."""
        return _Loop(_Proactor())
