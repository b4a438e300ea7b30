"""Text on a terminal: how wide it is, where it wraps, and what to show without Unicode."""

import codecs
import itertools
import locale
import os
import re
import sys
from collections.abc import Iterable, Iterator

from upcard_protocol.text import printable

_GLYPHS = "♠♥♦♣┌┐└┘╭╮╰╯─│┬┤├░█▀▁▂▃▄▅▆▇▶▰▱·…↑↓←→★×✓"
TO_ASCII = str.maketrans(_GLYPHS, "shdc++++..''-|+++.#^_.:-=+*>#.-~^v<>*x+")
_ONE_CELL_EACH = re.compile(f"[ -~{_GLYPHS}]*")


def is_dumb_terminal() -> bool:
    return os.environ.get("TERM", "").lower() in ("dumb", "unknown")


def terminal_has_unicode() -> bool:
    """Whether standard output, and the locale where there is one, can carry suits and boxes."""
    encodings = [sys.stdout.encoding, *[locale.getencoding()] * (sys.platform != "win32")]
    return all(codecs.lookup(encoding).name == "utf-8" for encoding in encodings)


def characters(text: str) -> Iterable[tuple[str, int]]:
    """Each visible character (a joined emoji is one), and its width in cells."""
    if _ONE_CELL_EACH.fullmatch(text):
        return zip(text, itertools.repeat(1))
    from wcwidth import iter_graphemes, wcswidth

    return [(character, max(wcswidth(character), 0)) for character in iter_graphemes(text)]


def cells_in(text: str) -> int:
    if _ONE_CELL_EACH.fullmatch(text):
        return len(text)
    return sum(cells for _, cells in characters(text))


def shortened(name: str, width: int) -> str:
    """The name, without its middle if need be: its end may be all that tells it from another."""
    if cells_in(name) <= width or width < 5:
        return name
    letters = [character for character, _ in characters(name)]
    start, end = letters[:-2][:width], "".join(letters[-2:])
    while start and cells_in(f"{''.join(start)}…{end}") > width:
        start.pop()
    return f"{''.join(start)}…{end}"


def wrap(text: str, width: int, indent: str = "  ") -> Iterator[str]:
    """Break text into lines of at most this many cells, indenting all but the first."""
    line, used = "", 0
    for word in printable(text).split(" "):
        if used + cells_in(word) > width and line.strip():
            yield line.rstrip()
            line, used = indent, len(indent)
        for character, cells in characters(word):
            if used + cells > width and line.strip():
                yield line
                line, used = indent, len(indent)
            line, used = line + character, used + cells
        line, used = line + " ", used + 1
    yield line.rstrip()
