"""Lines in and out, without blocking the event loop or reading ahead."""

import asyncio
import sys
import threading
from concurrent.futures import Future
from typing import TextIO

from upcard_protocol.text import printable

MAX_LINE_LENGTH = 4096


def read_line() -> str | None:
    """Wait for one line of standard input; None at its end. Nothing past the line is consumed."""
    try:
        # Unbuffered, also because a daemon thread that holds the buffer's lock crashes the exit.
        raw = sys.stdin.buffer.raw  # type: ignore[union-attr]
        line: bytes = raw.readline(MAX_LINE_LENGTH)
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = raw.readline(MAX_LINE_LENGTH) if len(rest) == MAX_LINE_LENGTH else b""
    except (OSError, AttributeError, ValueError):
        return None
    return line.decode(sys.stdin.encoding, "replace").lstrip("\ufeff").strip() if line else None


class Console:
    """Prints on `out`, and keeps the open prompt as the last line there."""

    def __init__(self, out: TextIO) -> None:
        self.interactive = sys.stdin.isatty()
        self.prompt: str | None = None
        self.out = out
        self._line_is_open = False
        self._reading: Future[str | None] | None = None

    def say(self, *lines: str) -> None:
        """Print whole lines, as text whatever they hold."""
        for line in lines:
            self._end_open_line()
            self.out.write(printable(line) + "\n")

    def ask(self, prompt: str | None) -> None:
        """Make this the last line, unless it already is; None withdraws the prompt."""
        if prompt != self.prompt:
            self._end_open_line()
        self.prompt = prompt
        if prompt and not self._line_is_open:
            self.out.write(printable(prompt))
            self._line_is_open = True
        self.out.flush()

    def heard(self, line: str | None) -> None:
        """A line has been read. A pipe's is echoed, as a terminal would have done."""
        if self._line_is_open and (line is None or not self.interactive):
            self.out.write(printable(line or "") + "\n")
        self._line_is_open, self._reading = False, None

    @property
    def can_edit(self) -> bool:
        return self.interactive and self.out.isatty()

    def ring(self) -> None:
        if self.out.isatty():
            self.out.write("\a")

    def next_line(self) -> "asyncio.Future[str | None]":
        """The next line, until it is `heard`. A thread reads it, as that works on every system."""
        if self._reading is None:
            line = self._reading = Future()
            line.set_running_or_notify_cancel()  # so that giving up on it does not cancel it
            threading.Thread(target=lambda: line.set_result(read_line()), daemon=True).start()
        return asyncio.wrap_future(self._reading)

    def _end_open_line(self) -> None:
        if self._line_is_open:
            self.out.write("\n")
            self._line_is_open = False
