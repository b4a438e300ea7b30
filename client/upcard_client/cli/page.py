"""Reports on standard output, in colour and Unicode where those are welcome.

Colour only ever repeats what a letter, a sign or a word already says.
"""

import os
import shutil
import sys

import click

from upcard_client.glyphs import TO_ASCII, cells_in, terminal_has_unicode, wrap
from upcard_client.preferences import Preferences
from upcard_protocol.text import printable

WIDTH = 79

# The terminal's own colours for text, so that it reads on light and dark alike.
_STYLES = {
    "strong": "1",
    "quiet": "2",
    "good": "32",
    "bad": "31",
    "red": "31",
    "hit": "38;5;16;48;5;255",
    "stand": "38;5;16;48;5;221",
    "double": "38;5;16;48;5;114",
    "split": "38;5;16;48;5;117",
    "surrender": "38;5;16;48;5;210",
}


class Page:
    """Pass all text from users and files through `paint`, which makes it safe to show."""

    def __init__(self) -> None:
        on_terminal = sys.stdout.isatty()
        self.width = min(shutil.get_terminal_size().columns - 1, WIDTH) if on_terminal else WIDTH
        wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self._colour = on_terminal and wanted
        self._unicode = terminal_has_unicode() and not Preferences.load().ascii

    def paint(self, text: str, style: str = "") -> str:
        """The text, made harmless, in a style if there is colour."""
        text = printable(text)
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self._colour and style else text

    def gain(self, text: str, amount: float) -> str:
        """The text, coloured by the sign of an amount."""
        return self.paint(text, "good" if amount > 0 else "bad" if amount < 0 else "")

    def paragraph(self, text: str, style: str = "") -> list[str]:
        """The text as painted lines that fit the page."""
        return [self.paint(line, style) for line in wrap(text, max(self.width, 20))]

    def show(self, *lines: str) -> None:
        """Print lines that were put together from painted text."""
        text = "\n".join(line.rstrip() for line in lines)
        if not self._unicode:
            encoding = sys.stdout.encoding
            text = text.translate(TO_ASCII).encode(encoding, "replace").decode(encoding)
        click.echo(text)


def width_of(painted: str) -> int:
    """How many cells this takes on a terminal."""
    return cells_in(click.unstyle(painted) if "\x1b" in painted else painted)


def padded(painted: str, width: int) -> str:
    """The text with spaces after it, up to this many cells."""
    return painted + " " * (width - width_of(painted))
