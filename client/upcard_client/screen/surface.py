"""Puts a canvas on prompt_toolkit's screen, cell for cell.

A `Window` would wrap and measure every letter again, which takes longer than all the drawing.
"""

import functools
import itertools
from collections.abc import Callable

from prompt_toolkit.layout import Container, Dimension, FormattedTextControl, Window
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition

from upcard_client.screen.canvas import Canvas


@functools.lru_cache(maxsize=4096)
def _char(style: str, letter: str) -> Char:
    return Char(letter, f"class:{style}")


class Surface(Container):
    """Fills the whole screen with whatever `paint` makes of its width and height."""

    def __init__(self, paint: Callable[[int, int], Canvas]) -> None:
        self.focus_target = Window(FormattedTextControl(focusable=True))
        """Only a window can have the focus. This one is never drawn."""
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
        """Paint the canvas, and copy it over."""
        canvas = self._paint(write_position.width, write_position.height)
        for y, cells in enumerate(canvas.rows()):
            screen.data_buffer[y].update(enumerate(itertools.starmap(_char, cells)))
        screen.height, screen.show_cursor = write_position.height, False

    def preferred_width(self, max_available_width: int) -> Dimension:
        """Any."""
        return Dimension()

    def preferred_height(self, width: int, max_available_height: int) -> Dimension:
        """Any."""
        return Dimension()

    def get_children(self) -> list[Container]:
        """The window that holds the focus."""
        return [self.focus_target]

    def reset(self) -> None:
        """There is nothing to forget."""
