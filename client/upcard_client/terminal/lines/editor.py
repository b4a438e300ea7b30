"""Line mode on a terminal: the line can be edited, and a paste is never taken for Enter.

prompt_toolkit reads the keys, but does not draw. Its prompt moves the cursor about, where a
screen reader, a dumb terminal and an `expect` script all need plain text and backspaces.
"""

import asyncio
import contextlib
import os
import shutil
import signal
import sys
import time
from collections.abc import Iterator
from typing import TextIO

from prompt_toolkit.input import create_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from upcard_client.output.glyphs import cells_in, is_dumb_terminal
from upcard_client.terminal.keyboard.input import LINE_ENDS, Keyboard
from upcard_client.terminal.lines.console import MAX_LINE_LENGTH, Console
from upcard_protocol.text import printable

_ESCAPE_SECONDS = 0.05
PASTE_SECONDS = 0.1
"""How soon the rest of a paste follows, if it comes in pieces."""
_MARK_PASTES, _UNMARK_PASTES = "\x1b[?2004h", "\x1b[?2004l"


def edited(text: str, cursor: int, key: Keys | str) -> tuple[str, int]:
    """The line and its cursor after a key, or after some text has been put in."""
    before, after = text[:cursor], text[cursor:]
    match key:
        case Keys.Left | Keys.ControlB:
            return text, max(cursor - 1, 0)
        case Keys.Right | Keys.ControlF:
            return text, min(cursor + 1, len(text))
        case Keys.Home | Keys.ControlA:
            return text, 0
        case Keys.End | Keys.ControlE:
            return text, len(text)
        case Keys.Backspace:
            before = before[:-1]
        case Keys.Delete | Keys.ControlD:
            after = after[1:]
        case Keys.ControlW:
            before = "".join(before.rstrip().rpartition(" ")[:2])
        case Keys.ControlU:
            before = ""
        case Keys.ControlK:
            after = ""
        case _ if not isinstance(key, Keys):
            before += key[: MAX_LINE_LENGTH - len(text)]
    return before + after, len(before)


class EditingConsole(Console):
    """A console that reads key by key. A half-typed line is printed again below any news."""

    def __init__(self, out: TextIO) -> None:
        super().__init__(out)
        self._keyboard = Keyboard(create_input())
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()
        self._text, self._cursor = "", 0
        self._pasting_until = 0.0

    @contextlib.contextmanager
    def reading(self) -> Iterator[None]:
        keyboard = self._keyboard
        with keyboard.raw_mode(), keyboard.attach(self._read_keys), keyboard.resuming(self._resume):
            self._mark_pastes(_MARK_PASTES)
            try:
                yield
            finally:
                self._mark_pastes(_UNMARK_PASTES)

    def ask(self, prompt: str | None) -> None:
        """Show the prompt, and after it whatever has been typed so far."""
        if prompt != self.prompt:
            self._end_open_line()
            # Half an answer is no answer to the next question, but chat may go on.
            if self.prompt and not self._text.startswith("/"):
                self._text, self._cursor = "", 0
        self.prompt = prompt
        if not self._line_is_open and (prompt or self._text):
            self._line_is_open = True
            self.out.write(printable(prompt or ""))
            self._echo("", 0)
        self.out.flush()

    def say(self, *lines: str) -> None:
        """News takes the place of the open prompt, which `ask` then puts below it."""
        width = cells_in(printable((self.prompt or "") + self._text))
        # A carriage return goes back over one row only.
        if lines and self._line_is_open and width < shutil.get_terminal_size().columns:
            self.out.write(f"\r{' ' * width}\r")
            self._line_is_open = False
        super().say(*lines)

    def heard(self, line: str | None) -> None:
        """Do nothing: the line was echoed as it was typed."""

    def next_line(self) -> "asyncio.Future[str | None]":
        return asyncio.ensure_future(self._lines.get())

    def _read_keys(self) -> None:
        presses = self._keyboard.read_keys()
        if [press.key for press in presses[-2:]] == list(LINE_ENDS):
            del presses[-1]
        # Keys that follow an Enter in the same read were pasted: nobody types that fast.
        now = time.monotonic()
        if now < self._pasting_until or any(press.key in LINE_ENDS for press in presses[:-1]):
            self._pasting_until = now + PASTE_SECONDS
        try:
            for press in presses:
                self._press(press, pasted=now < self._pasting_until)
        except OSError:  # the window has closed
            self._lines.put_nowait(None)
        if self._keyboard.closed:
            self._lines.put_nowait(None)
        asyncio.get_running_loop().call_later(_ESCAPE_SECONDS, self._keyboard.flush_keys)

    def _press(self, press: KeyPress, pasted: bool) -> None:
        key = press.key
        if key == Keys.BracketedPaste:
            self._edit(printable(" ".join(press.data.split())))
        elif key in LINE_ENDS and pasted:
            self._edit(" ")
        elif key in LINE_ENDS or (key == Keys.ControlD and not self._text):
            self._lines.put_nowait(self._text.strip() if key in LINE_ENDS else None)
            self._text, self._cursor, self._line_is_open = "", 0, False
            self.out.write("\n")
        elif key == Keys.ControlC:
            signal.raise_signal(signal.SIGINT)
        elif key == Keys.ControlZ and sys.platform != "win32":
            self._mark_pastes(_UNMARK_PASTES)
            with self._keyboard.cooked_mode():
                os.kill(0, signal.SIGTSTP)
        else:
            self._edit(key)
        self.out.flush()

    def _edit(self, key: Keys | str) -> None:
        self.ask(self.prompt)
        shown = self._text, self._cursor
        self._text, self._cursor = edited(*shown, key)
        self._line_is_open |= bool(self._text)
        self._echo(*shown)

    def _echo(self, shown: str, cursor: int) -> None:
        """Update the line on the terminal, which so far has this text and this cursor."""
        same = min(cursor, self._cursor)
        old, new = printable(shown), printable(self._text)
        blanks = " " * (cells_in(old) - cells_in(new))
        back_to_change = "\b" * (cells_in(old[:cursor]) - cells_in(old[:same]))
        back_to_cursor = "\b" * (cells_in(new) - cells_in(new[: self._cursor]) + len(blanks))
        self.out.write(back_to_change + new[same:] + blanks + back_to_cursor)

    def _resume(self) -> None:
        self._mark_pastes(_MARK_PASTES)
        self._end_open_line()
        self.ask(self.prompt)

    def _mark_pastes(self, escape: str) -> None:
        # On Windows the library tells a paste by its speed.
        if sys.platform != "win32" and not is_dumb_terminal():
            self.out.write(escape)
            self.out.flush()
