"""Cleans up what a terminal sends, so that only keys which somebody pressed come through.

prompt_toolkit spells out an escape sequence that it does not know as Escape and some letters,
and here letters are moves.
"""

import itertools
import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager

from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from upcard_protocol.text import from_keyboard

ESCAPE = "\x1b"
_SEQUENCE_SECONDS = 0.5
"""How long the rest of a sequence may take, over a slow link."""

_FINISHED = re.compile(r"\x1b(\[[ -?]*[@-~]|[ON][\d;]*[^\d;]|[]PX^_].*(\x07|\x1b\\))", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b(\[[ -?]*|[ON][\d;]*|[]PX^_].*)", re.DOTALL)
_LINE_ENDS = (Keys.ControlM, Keys.ControlJ)
_NUMBERS = itertools.count()
_KEYPAD = dict(zip("jklmnopqrstuvwxyX", "*+,-./0123456789=", strict=True))
_MEANINGS = {
    **{f"\x1bO{sent}": KeyPress(meant) for sent, meant in _KEYPAD.items()},
    "\x1bOM": KeyPress(Keys.Enter, "\r"),
}


class Keyboard(Input):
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

    def read_keys(self) -> list[KeyPress]:
        """The keys that have arrived."""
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
        self.burst = _text_of([p for p in cleaned if p.key in _LINE_ENDS or len(p.key) == 1])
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

    # The rest is the source's own.

    @property
    def closed(self) -> bool:
        """Whether the terminal has gone."""
        return self._source.closed

    def fileno(self) -> int:
        """The terminal's file descriptor."""
        return self._source.fileno()

    def typeahead_hash(self) -> str:
        """A name of its own, so that keys left over from one screen never reach the next."""
        return self._name

    def raw_mode(self) -> AbstractContextManager[None]:
        """Have keys sent one by one."""
        return self._source.raw_mode()

    def cooked_mode(self) -> AbstractContextManager[None]:
        """Have keys sent by the line, as a shell expects."""
        return self._source.cooked_mode()

    def attach(self, input_ready_callback: Callable[[], None]) -> AbstractContextManager[None]:
        """Call back when there are keys to read."""
        return self._source.attach(input_ready_callback)

    def detach(self) -> AbstractContextManager[None]:
        """Stop reading for a while."""
        return self._source.detach()


def _text_of(presses: list[KeyPress]) -> str:
    return "".join(press.data for press in presses)
