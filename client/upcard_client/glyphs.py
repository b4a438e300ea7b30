"""Text on a terminal: how wide it is, where it wraps, and what to show without Unicode."""

import codecs
import locale
import sys
from collections.abc import Iterator

from upcard_protocol.text import printable

TO_ASCII = str.maketrans("♠♥♦♣┌┐└┘╭╮╰╯─│┬┤░█▶▰▱·…↑↓★×", "shdc++++..''-|++.#>#.-~^v*x")


def terminal_has_unicode() -> bool:
    """Whether standard output, and the locale where there is one, can carry suits and boxes."""
    encodings = [sys.stdout.encoding, *[locale.getencoding()] * (sys.platform != "win32")]
    return all(codecs.lookup(encoding).name == "utf-8" for encoding in encodings)


def cells_in(text: str) -> int:
    """How many cells this text takes."""
    if text.isascii():
        return len(text)
    from prompt_toolkit.utils import get_cwidth

    # By the letter, because the library remembers each text that it has measured.
    return sum(map(get_cwidth, text))


def wrap(text: str, width: int) -> Iterator[str]:
    """Break text into lines of at most this many cells, indenting all but the first."""
    line = ""
    for word in printable(text).split(" "):
        if line.strip() and cells_in(line + word) > width:
            yield line.rstrip()
            line = "  "
        for letter in word:
            if cells_in(line + letter) > width and line.strip():
                yield line
                line = "  "
            line += letter
        line += " "
    yield line.rstrip()
