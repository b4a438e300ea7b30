"""A list to choose from with the arrows and Enter, or by each item's own key."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from upcard_client.output.glyphs import cells_in, wrap
from upcard_client.terminal.screen.canvas import Area, Canvas, Span, width_of
from upcard_client.terminal.screen.keys import Key, key_row
from upcard_protocol.rules import PRESET_BLURBS

Action = Callable[[], object]

TO_READ = (("↑↓", "scroll"), ("Esc", "back"))

_STEPS = {"up": -1, "down": 1, "pageup": -12, "pagedown": 12}
_MARGIN = 4
"""Columns before a choice's label, for the pointer and its key."""
_NARROWEST_BOX, _WIDEST_BOX = 56, 100


@dataclass(frozen=True)
class Item:
    """One row. Without an action it is only something to read."""

    label: str
    detail: str = ""
    action: Action | None = None
    key: str = ""
    more: Mapping[str, Action] = field(default_factory=dict)
    """What other keys do while this row is the chosen one."""
    style: str = "quiet"
    """The style of the detail."""


@dataclass
class Menu:
    """A titled list. `items` is called at each redraw, so a menu can follow a live list."""

    title: str
    items: Callable[[], Sequence[Item]]
    text: Sequence[str] = ()
    """Paragraphs above the rows."""
    keys: Sequence[Key] = (("Esc", "back"),)
    shortcuts: Mapping[str, Action] = field(default_factory=dict)
    """Keys that act without having a row."""
    notes: Callable[[], Sequence[Span]] = tuple
    """Paragraphs below the rows, each with its style."""
    width: int = 0
    """A fixed width for the box; with 0, it fits the rows."""
    from_the_end: bool = False
    """Whether a list with nothing to choose opens at its last rows, and follows new ones."""
    refresh: Action | None = None
    """Asks the server for what `items` shows. The screen calls it while the menu is open."""
    _chosen: tuple[str, int] = ("", 0)
    _scrolled: int = 0

    @property
    def chosen(self) -> Item | None:
        """The row that Enter would act on."""
        return self._chosen_of(self.items())

    def choose(self, label: str) -> None:
        self._chosen = (label, 0)

    def press(self, key: str, screen: Area) -> bool:
        """Act on a key. False if it means nothing here."""
        choices = [item for item in self.items() if item.action]
        if key in _STEPS:
            self._move(_STEPS[key], choices, screen)
            return True
        action = next((item.action for item in choices if item.key == key), self.shortcuts.get(key))
        if not action and (chosen := self._chosen_of(choices)):
            action = chosen.action if key == "enter" else chosen.more.get(key)
        if action:
            action()
        return action is not None

    def draw_rows(self, canvas: Canvas, area: Area) -> None:
        """Draw the items, scrolled so that the chosen one shows."""
        items = self.items()
        lines, chosen = list(_lines(items, area.width)), self._chosen_of(items)
        top, height = self._scrolled, area.height
        if len(lines) > height > 2:
            height -= 1  # the last row says which way there is more
        if self.from_the_end:
            top = len(lines) - height - self._scrolled
        if chosen:
            top = max(row for row, (item, _, _) in enumerate(lines) if item is chosen) - height + 2
        top = max(min(top, len(lines) - height), 0)
        label_width = _label_width(items, area.width)
        for index, (item, label, detail) in enumerate(lines[top:][: max(height, 0)]):
            row = area.row(index)
            if item.action:
                if label:
                    canvas.write(row, "▶" if item is chosen else "", "key")
                    canvas.write(row.columns(2), item.key, "key")
                row = row.columns(_MARGIN)
            style = "strong" if item.action or item.detail else "key"
            style = "active" if item is chosen else style
            canvas.write(row.columns(0, label_width if item.detail else None), label, style)
            canvas.write(row.columns(label_width + 2 if item.label else 0), detail, item.style)
        if height < area.height:
            ways = [way for way, on in (("↑", top), ("↓", top + height < len(lines))) if on]
            canvas.write(area.row(-1), f"{''.join(ways)} more", "key", "right")

    def draw_box(self, canvas: Canvas) -> None:
        """Draw the menu in a box, leaving the bottom rows in view where there is room."""
        box, rows, above, below = self._layout(canvas.area)
        canvas.fill(box, "menu")
        for row in range(box.height):
            left, fill, right = "┌─┐" if row == 0 else "└─┘" if row == box.height - 1 else "│ │"
            canvas.write(box.row(row), left + fill * (box.width - 2) + right, "quiet")
        inside = box.inset(2)
        canvas.write(inside, f" {self.title} ", "key")
        keys = list(self.keys)
        while width_of(key_row(keys)) > inside.width and keys:
            keys.pop()
        footer: list[Span] = [("plain", " "), *key_row(keys), ("plain", " ")]
        canvas.write_spans(box.inset().row(-1), footer, "right")
        canvas.write_lines(inside.rows(1), above)
        canvas.write_rows(inside.rows(inside.height - 1 - len(below)), ([span] for span in below))
        self.draw_rows(canvas, rows)

    def _layout(self, screen: Area) -> tuple[Area, Area, list[str], list[Span]]:
        """The box, the part of it for the rows, and the lines above and below them."""
        items = self.items()
        details = max((cells_in(item.detail) for item in items), default=0)
        wanted = max(_label_width(items, _WIDEST_BOX) + details + 10, _NARROWEST_BOX)
        wanted = max(min(wanted, _WIDEST_BOX), width_of(key_row(self.keys)) + 4)
        width = min(self.width or wanted, screen.width)
        above = [line for paragraph in self.text for line in wrap(paragraph, width - 4, "")]
        if above and items:
            above.append("")
        below = [(tone, line) for tone, note in self.notes() for line in wrap(note, width - 4, "")]
        room = screen.height - 2 if screen.height >= 14 else screen.height
        lines = len(list(_lines(items, width - 4)))
        height = min(len(above) + lines + len(below) + 2, room)
        spare = max(height - 2 - min(lines, 3), 0)
        below = below[:spare]
        above = above[: spare - len(below)]
        box = screen.rows((room - height) // 2, height).centred(width)
        rows = box.inset(2).rows(1 + len(above), height - 2 - len(above) - len(below))
        return box, rows, above, below

    def _move(self, step: int, choices: Sequence[Item], screen: Area) -> None:
        if choices:
            index = self._index(choices) + step
            index = index % len(choices) if abs(step) == 1 else max(index, 0)
            index = min(index, len(choices) - 1)
            self._chosen = (choices[index].label, index)
        else:
            rows = self._layout(screen)[1]
            hidden = len(list(_lines(self.items(), rows.width))) - rows.height + 1
            step = max(min(step, rows.height - 1), 1 - rows.height)
            scrolled = self._scrolled - step if self.from_the_end else self._scrolled + step
            self._scrolled = max(min(scrolled, hidden), 0)

    def _chosen_of(self, items: Sequence[Item]) -> Item | None:
        choices = [item for item in items if item.action]
        return choices[self._index(choices)] if choices else None

    def _index(self, choices: Sequence[Item]) -> int:
        """The chosen row's index. The pointer stays on its label when other rows come and go."""
        label, index = self._chosen
        labels = [item.label for item in choices]
        if labels[index : index + 1] != [label] and label in labels:
            return labels.index(label)
        return min(index, len(choices) - 1)


def preset_items(choose: Callable[[str], object]) -> list[Item]:
    """A numbered row for each preset. `choose` is given its name."""
    presets = enumerate(PRESET_BLURBS.items(), start=1)
    return [Item(name, blurb, partial(choose, name), str(n)) for n, (name, blurb) in presets]


def _label_width(items: Sequence[Item], width: int) -> int:
    widest = max((cells_in(item.label) for item in items if item.detail), default=0)
    return min(widest, max(width * 3 // 4 - _MARGIN, 12))


def _lines(items: Sequence[Item], width: int) -> Iterator[tuple[Item, str, str]]:
    """Each row's item, label and detail. A long detail is wrapped in its column."""
    label_width = _label_width(items, width)
    for item in items:
        room = width - (_MARGIN if item.action else 0) - (label_width + 2 if item.label else 0)
        first, *rest = wrap(item.detail, max(room, 8), "")
        yield item, item.label, first
        yield from ((item, "", detail) for detail in rest)
