"""Reports a strategy file that hangs at a live table, and lets Ctrl-C stop it."""

import contextlib
import io
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from types import FrameType

from upcard_client.bots.workspace import Workspace

STUCK_SECONDS = 3.0


class Interrupted(Exception):
    """Raised inside a strategy file's code when the command is told to stop."""


@contextlib.contextmanager
def guarded(
    workspace: Workspace, warn: Callable[[str], None], on_signal: Callable[[], None]
) -> Iterator[None]:
    """Within the block, this file cannot wait for the keyboard, hang unseen or ignore Ctrl-C."""
    thread, over = threading.get_ident(), threading.Event()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def watch() -> None:
        """From another thread, warn once of each call that has run for `STUCK_SECONDS`."""
        earlier = reported = None
        while not over.wait(STUCK_SECONDS):
            calls = _calls_into(workspace, sys._current_frames()[thread])  # noqa: SLF001
            call = calls[-1][1] if calls else None
            if call and call is earlier and call is not reported:
                reported, (file, innermost) = call, calls[0]
                warn(
                    f"{file}, line {innermost.f_lineno}: {call.f_code.co_name}() has not returned, "
                    "and the table is waiting. Is there an endless loop? Press Ctrl-C, and mend it."
                )
            earlier = call

    def interrupt(number: int, frame: FrameType | None) -> None:
        """The event loop cannot hear Ctrl-C while a strategy hangs, so break into its code."""
        on_signal()
        if callable(handler := handlers[signal.Signals(number)]):
            handler(number, frame)
        if _calls_into(workspace, frame):
            raise Interrupted

    with contextlib.ExitStack() as undo:
        undo.callback(setattr, sys, "stdin", sys.stdin)
        sys.stdin = io.StringIO()
        threading.Thread(target=watch, daemon=True).start()
        undo.callback(over.set)
        for number, handler in handlers.items():
            if callable(handler):
                undo.callback(signal.signal, number, signal.signal(number, interrupt))
        yield


def _calls_into(workspace: Workspace, frame: FrameType | None) -> list[tuple[str, FrameType]]:
    """The calls in a stack that are to the author's own files, the innermost first."""
    frames = [caller for caller, _ in traceback.walk_stack(frame)] if frame else []
    return [(name, each) for each in frames if (name := workspace.name_of(each.f_code.co_filename))]
