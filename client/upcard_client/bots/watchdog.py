"""Says where a strategy file is stuck, which its own thread is in no position to do."""

import contextlib
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from types import FrameType

STUCK_SECONDS = 3.0


@contextlib.contextmanager
def watched(filename: str | None, warn: Callable[[str], None]) -> Iterator[None]:
    """Within the block, warn once of each call into this file that is still running a while on."""
    thread, over = threading.get_ident(), threading.Event()

    def watch() -> None:
        earlier: FrameType | None = None
        reported: FrameType | None = None
        while not over.wait(STUCK_SECONDS):
            stack = traceback.walk_stack(sys._current_frames()[thread])  # noqa: SLF001
            calls = [(frame, line) for frame, line in stack if frame.f_code.co_filename == filename]
            call = calls[-1][0] if calls else None
            if call and call is earlier and call is not reported:
                reported = call
                warn(
                    f"{filename}, line {calls[0][1]}: {call.f_code.co_name}() has not returned, "
                    "and the table is waiting. Press Ctrl-C, and mend it."
                )
            earlier = call

    if filename:
        threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        over.set()
