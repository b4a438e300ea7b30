"""QR codes, for a terminal and for a page. Each includes its quiet zone."""

import functools
import io
import itertools
from typing import TYPE_CHECKING, TextIO

import click

from upcard_client.output.glyphs import is_dumb_terminal

if TYPE_CHECKING:
    from segno import QRCode

_HALF_BLOCKS = {(False, False): " ", (True, False): "▀", (False, True): "▄", (True, True): "█"}
# The 16 named colours follow the terminal's theme; these two of the 256 do not.
_BLACK, _WHITE = 16, 231


@functools.lru_cache(maxsize=8)
def qr_modules(text: str) -> tuple[tuple[bool, ...], ...]:
    """The code's rows of squares, true where dark. A LAN's address takes 33 by 33."""
    return tuple(tuple(map(bool, row)) for row in _code(text).matrix_iter())


def qr_rows(text: str) -> list[str]:
    """The code in half blocks, 33 by 17 for a LAN's address. Paint them black on white."""
    modules = qr_modules(text)
    return [
        "".join(_HALF_BLOCKS[pair] for pair in itertools.zip_longest(upper, lower, fillvalue=False))
        for upper, lower in itertools.zip_longest(modules[::2], modules[1::2], fillvalue=())
    ]


def print_qr(text: str, stream: TextIO, ascii_only: bool = False) -> None:
    """Print the code in black on white, if this is a terminal that can: nobody can scan a log."""
    if not stream.isatty() or is_dumb_terminal():
        return
    if ascii_only or not stream.encoding.lower().startswith("utf"):
        rows = [
            "".join(click.style("  ", bg=_BLACK if dark else _WHITE) for dark in row)
            for row in qr_modules(text)
        ]
    else:
        rows = [click.style(row, fg=_BLACK, bg=_WHITE) for row in qr_rows(text)]
    click.echo("\n".join(rows), stream)


def qr_svg(text: str) -> bytes:
    """The code as a picture that scales to any size."""
    picture = io.BytesIO()
    _code(text).save(picture, "svg", dark="#000", light="#fff", omitsize=True, xmldecl=False)
    return picture.getvalue()


def _code(text: str) -> "QRCode":
    import segno

    return segno.make_qr(text)
