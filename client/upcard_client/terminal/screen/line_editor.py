"""The line at the bottom on which a player types chat, a name or a command."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from prompt_toolkit.document import Document

from upcard_client.output.glyphs import cells_in, characters
from upcard_client.terminal.screen.canvas import Canvas
from upcard_client.terminal.screen.keys import key_row
from upcard_protocol.text import printable

_MIN_ROOM = 12


class Prompt(NamedTuple):
    """What a line is being typed for."""

    words: str
    on_line: Callable[[str], object]
    on_key: Callable[[str], object] | None = None
    """Gets the keys that do not edit: Tab, and those that scroll."""
    ends_on: Collection[str] = ()


def draw_line(canvas: Canvas, prompt: Prompt, typed: Document) -> None:
    """The prompt and the text, scrolled so that the cursor shows."""
    row = canvas.area.row(-1)
    canvas.fill(row, "bar")
    words = f" {prompt.words} "
    if cells_in(words) > row.width - _MIN_ROOM:
        canvas.fill(canvas.area.row(-2), "bar")
        canvas.write(canvas.area.row(-2), words, "key")
        words = " "
    canvas.write(row, words, "key")
    field = row.columns(cells_in(words))
    before, used = "", 0
    for character, cells in reversed(list(characters(printable(typed.text_before_cursor)))):
        if used + cells >= field.width - 1:
            break
        before, used = character + before, used + cells
    canvas.write(field, before + typed.text_after_cursor)
    if not typed.text and field.width > 2 * _MIN_ROOM:
        canvas.write_spans(field.inset(), key_row([("Esc", "cancel")]), "right")
    canvas.cursor = (field.x + used, row.y)
