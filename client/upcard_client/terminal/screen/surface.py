"""Puts a canvas on prompt_toolkit's screen, cell for cell.

A `Window` would wrap and measure every letter again, which takes longer than all the drawing.
"""

import functools
import itertools
from collections.abc import Callable, Sequence

from prompt_toolkit.application import get_app
from prompt_toolkit.data_structures import Point
from prompt_toolkit.layout import HSplit, Window
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.output.vt100 import Vt100_Output

from upcard_client.terminal.screen.canvas import Canvas, Span


@functools.lru_cache(maxsize=4096)
def _char(style: str, letter: str) -> Char:
    return Char(letter, f"class:{style}")


class Surface(HSplit):
    """Fills the whole screen with whatever `paint` makes of its width and height.

    Only a window can have the focus, so `windows` are here to take it. They are never drawn.
    """

    def __init__(self, paint: Callable[[int, int], Canvas], windows: Sequence[Window]) -> None:
        super().__init__(windows)
        self._paint = paint

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        app, canvas = get_app(), self._paint(write_position.width, write_position.height)
        takes_escapes = isinstance(getattr(app.output, "vt100_output", app.output), Vt100_Output)
        for y, cells in enumerate(canvas.rows()):
            if takes_escapes and y in canvas.uneven_rows:
                _pin_row(screen, y, list(cells), f"frame{app.render_counter % 2}")
            else:
                screen.data_buffer[y].update(enumerate(itertools.starmap(_char, cells)))
        screen.height, screen.show_cursor = write_position.height, canvas.cursor is not None
        if canvas.cursor:
            screen.set_cursor_position(app.layout.current_window, Point(*canvas.cursor))


def _pin_row(screen: Screen, y: int, cells: list[Span], frame: str) -> None:
    """Keep a row's columns in line, however wide this terminal thinks that an emoji is.

    Blanks stand in for the emoji, and the next cell starts by going back to write over them.
    That needs the row written whole, so `frame` is a style that differs from the last frame's.
    """
    row, escapes, x = screen.data_buffer[y], screen.zero_width_escapes[y], 0
    while x < len(cells):
        style, letter = cells[x]
        after = next((n for n in range(x + 1, len(cells)) if cells[n][1]), len(cells))
        if letter.isascii() or after == len(cells):
            row[x] = _char(f"{style},{frame}", letter)
        else:
            row.update(dict.fromkeys(range(x, after), _char(f"{style},{frame}", " ")))
            escapes[after] = f"\x1b[{x + 1}G{letter}\x1b[{after + 1}G"
        x = after
