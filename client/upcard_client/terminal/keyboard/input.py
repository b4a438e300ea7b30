"""Cleans up what a terminal sends, so that only keys which somebody pressed come through.

prompt_toolkit spells out an escape sequence that it does not know as Escape and some letters,
and here letters are moves.
"""

import asyncio
import contextlib
import itertools
import re
import signal
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from upcard_protocol.text import from_keyboard

ESCAPE = "\x1b"
_SEQUENCE_SECONDS = 0.5
"""How long the rest of a sequence may take, over a slow link."""

_FINISHED = re.compile(r"\x1b(\[[ -?]*[@-~]|[ON][\d;]*[^\d;]|[]PX^_].*(\x07|\x1b\\))", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b(\[[ -?]*|[ON][\d;]*|[]PX^_].*)", re.DOTALL)
LINE_ENDS = (Keys.ControlM, Keys.ControlJ)
_NUMBERS = itertools.count()
_KEYPAD = dict(zip("jklmnopqrstuvwxyX", "*+,-./0123456789=", strict=True))
_MEANINGS = {
    **{f"\x1bO{sent}": KeyPress(meant) for sent, meant in _KEYPAD.items()},
    "\x1bOM": KeyPress(Keys.Enter, "\r"),
}


class Keyboard:
    """A terminal's input, with each escape sequence and surrogate pair taken whole.

    Alt with a key comes as one Escape, whose data ends in that key.
    """

    def __init__(self, source: Input) -> None:
        self.burst = ""
        """The printable keys and line ends that arrived together in the latest read."""
        self._source = source
        self._name = f"keyboard {next(_NUMBERS)}"
        self._sequence = ""
        self._high_surrogate = ""
        self._escaped_alone = False
        self._read_at = 0.0

    @contextlib.contextmanager
    def resuming(self, redraw: Callable[[], object]) -> Iterator[None]:
        """Take the terminal back after Ctrl-Z or any other stop, during which a shell resets it."""
        with contextlib.ExitStack() as undo:

            def take_back() -> None:
                # A window that closes sends this signal too, and can no longer be written on.
                with contextlib.suppress(OSError):
                    undo.enter_context(self.raw_mode())
                    redraw()

            if sys.platform != "win32":
                loop = asyncio.get_running_loop()
                loop.add_signal_handler(signal.SIGCONT, take_back)
                undo.callback(loop.remove_signal_handler, signal.SIGCONT)
            yield

    def read_keys(self) -> list[KeyPress]:
        presses, now = self._source.read_keys(), time.monotonic()
        if now - self._read_at > _SEQUENCE_SECONDS:
            self._sequence = ""
        elif self._escaped_alone and _FINISHED.fullmatch(ESCAPE + _text_of(presses)):
            self._sequence = ESCAPE
        self._read_at, self._escaped_alone = now, False
        return self._cleaned(presses)

    def flush_keys(self) -> list[KeyPress]:
        """The keys that were held back in case more followed. Escape is one."""
        presses = self._cleaned(self._source.flush_keys())
        if self._sequence == ESCAPE:
            self._sequence, self._escaped_alone = "", True
            presses.append(KeyPress(Keys.Escape, ESCAPE))
        return presses

    def _cleaned(self, presses: list[KeyPress]) -> list[KeyPress]:
        cleaned = [clean for press in presses for clean in self._clean(press)]
        self.burst = _text_of([p for p in cleaned if p.key in LINE_ENDS or len(p.key) == 1])
        return cleaned

    def _clean(self, press: KeyPress) -> Iterator[KeyPress]:
        if press.key == Keys.BracketedPaste:
            self._sequence = ""
            yield KeyPress(press.key, from_keyboard(press.data))
        elif len(press.data) != 1:
            self._sequence = ""
            # The library gives some keys, such as Alt with an arrow, as an Escape and a blank.
            if press.data and press.key != Keys.Escape:
                yield press
        elif self._sequence:
            yield from self._continue_sequence(press.data)
        elif press.data == ESCAPE:
            self._sequence = ESCAPE
        elif isinstance(press.key, Keys):
            yield press
        elif "\ud800" <= press.data <= "\udbff":
            self._high_surrogate = press.data
        else:
            text, self._high_surrogate = self._high_surrogate + press.data, ""
            yield from map(KeyPress, from_keyboard(text))

    def _continue_sequence(self, letter: str) -> Iterator[KeyPress]:
        sequence, self._sequence = self._sequence + letter, ""
        if _FINISHED.fullmatch(sequence):
            if sequence in _MEANINGS:
                yield _MEANINGS[sequence]
        elif _UNFINISHED.fullmatch(sequence):
            self._sequence = sequence
        elif letter == ESCAPE:
            self._sequence = ESCAPE
        elif sequence == ESCAPE + letter:
            yield KeyPress(Keys.Escape, sequence)

    def typeahead_hash(self) -> str:
        """Unique to this keyboard, so that keys left over from one screen never reach the next."""
        return self._name

    def __getattr__(self, name: str) -> Any:
        """The rest of prompt_toolkit's `Input` is the source's own."""
        return getattr(self._source, name)


def _text_of(presses: list[KeyPress]) -> str:
    return "".join(press.data for press in presses)
