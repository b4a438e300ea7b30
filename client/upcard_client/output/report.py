"""Reports on standard output, in colour and Unicode where the terminal and the user allow.

Colour only ever repeats what a letter, a sign or a word already says.
"""

import io
import os
import shutil
import sys
from collections.abc import Collection, Iterable, Sequence

import click

from upcard_client.output.glyphs import (
    TO_ASCII,
    cells_in,
    is_dumb_terminal,
    terminal_has_unicode,
    wrap,
)
from upcard_client.storage.preferences import Preferences
from upcard_protocol.text import printable

WIDTH = 79
WINDOWS = sys.platform == "win32"

# The terminal's own colours for text, so that it reads on light and dark alike.
_STYLES = {
    "strong": "1",
    "quiet": "2",
    "good": "32",
    "bad": "31",
    "red": "31",
    "cyan": "36",
    "magenta": "35",
    "yellow": "33",
    "blue": "34",
    "hit": "38;5;16;48;5;255",
    "stand": "38;5;16;48;5;221",
    "double": "38;5;16;48;5;114",
    "split": "38;5;16;48;5;117",
    "surrender": "38;5;16;48;5;210",
}


class Report:
    """A page of output. Pass users' text through `paint`, which makes it safe to show."""

    def __init__(self) -> None:
        on_terminal = sys.stdout.isatty()
        self.width = min(shutil.get_terminal_size().columns - 1, WIDTH) if on_terminal else WIDTH
        wanted = not (os.environ.get("NO_COLOR") or is_dumb_terminal())
        self._colour = on_terminal and wanted
        self._unicode = terminal_has_unicode() and not Preferences.load().ascii

    def paint(self, text: str, style: str = "") -> str:
        """The text without control characters, in a style if there is colour."""
        text = printable(text)
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self._colour and style else text

    def gain(self, text: str, amount: float) -> str:
        """The text, coloured by the sign of an amount."""
        return self.paint(text, "good" if amount > 0 else "bad" if amount < 0 else "")

    def paragraph(self, text: str, style: str = "") -> list[str]:
        """The text as painted lines that fit the page."""
        return [self.paint(line, style) for line in wrap(text, max(self.width, 20))]

    def paragraphs(self, texts: Iterable[str], style: str = "") -> list[str]:
        return [line for text in texts for line in self.paragraph(text, style)]

    def table(
        self, headings: Sequence[str], rows: Iterable[Sequence[str]], left: Collection[int] = (0,)
    ) -> list[str]:
        """Painted cells in columns. Those numbered in `left` are text, and wrap to fit the page."""
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        table = Table(box=None, pad_edge=False)
        for index, heading in enumerate(headings):
            is_text = index in left
            table.add_column(
                Text(printable(heading)),
                justify="left" if is_text else "right",
                no_wrap=not is_text,
                overflow="fold",
            )
        for row in rows:
            table.add_row(*map(Text.from_ansi, row))
        Console(
            file=(drawn := io.StringIO()),
            width=self.width,
            height=1,
            color_system="256" if self._colour else None,
            legacy_windows=False,
        ).print(table)
        return drawn.getvalue().splitlines()

    def show_paragraphs(self, *texts: str) -> None:
        if texts:
            self.show(*self.paragraphs(texts))

    def show(self, *lines: str) -> None:
        """Print lines that were put together from painted text."""
        text = "\n".join(line.rstrip() for line in lines)
        if not self._unicode:
            encoding = sys.stdout.encoding
            text = text.translate(TO_ASCII).encode(encoding, "replace").decode(encoding)
        if self._colour and WINDOWS:
            # The classic console prints escapes as they are. Rich colours it by system calls.
            import rich
            from rich.text import Text

            rich.get_console().print(Text.from_ansi(text), soft_wrap=True)
        else:
            click.echo(text)


def width_of(painted: str) -> int:
    return cells_in(click.unstyle(painted) if "\x1b" in painted else painted)


def padded(painted: str, width: int) -> str:
    return painted + " " * (width - width_of(painted))
