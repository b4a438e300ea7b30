"""A list to choose from with the arrows and Enter, or by each item's own key."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from upcard_client.glyphs import wrap
from upcard_client.screen.canvas import Area, Canvas, Span, width_of
from upcard_client.screen.status import key_row

Action = Callable[[], object]


@dataclass(frozen=True)
class Item:
    """One row. Without an action it is only something to read."""

    label: str
    detail: str = ""
    action: Action | None = None
    key: str = ""
    watch: Action | None = None
    """What `w` does, for a row that is a table."""


@dataclass
class Menu:
    """`items` is asked afresh at each redraw, so a menu can follow a live list."""

    title: str
    items: Callable[[], Sequence[Item]]
    text: Sequence[str] = ()
    keys: list[tuple[str, str]] = field(default_factory=lambda: [("Esc", "back")])
    shortcuts: dict[str, Action] = field(default_factory=dict)
    """Keys that act without having a row."""
    _chosen: tuple[str, int] = ("", 0)
    _top: int = 0

    @property
    def is_notice(self) -> bool:
        """Whether there is nothing to choose, so that any key closes it."""
        return not any(item.action for item in self.items())

    def press(self, key: str) -> bool:
        """Act on a key. False if it means nothing here."""
        items = self.items()
        choices = [item for item in items if item.action]
        if key in ("up", "down"):
            step = 1 if key == "down" else -1
            if choices:
                index = (self._index(choices) + step) % len(choices)
                self._chosen = (choices[index].label, index)
            else:
                self._top = min(max(self._top + step, 0), len(items))
            return True
        action = next((item.action for item in choices if item.key == key), self.shortcuts.get(key))
        if choices and not action:
            chosen = choices[self._index(choices)]
            action = {"enter": chosen.action, "w": chosen.watch}.get(key)
        if action:
            action()
        return action is not None

    def draw_rows(self, canvas: Canvas, area: Area) -> None:
        """Draw the items, scrolled so that the chosen one shows."""
        items = self.items()
        choices = [item for item in items if item.action]
        chosen = choices[self._index(choices)] if choices else None
        if chosen:
            row = next(row for row, item in enumerate(items) if item is chosen)
            self._top = max(row - area.height + 2, 0)
        self._top = min(self._top, max(len(items) - area.height, 0))
        label_width = min(_label_width(items), max(area.width // 2, 12))
        for index, item in enumerate(items[self._top :][: max(area.height, 0)]):
            line = area.row(index)
            if item.action:
                canvas.write(line, "▶" if item is chosen else "", "key")
                canvas.write(line.columns(2), item.key, "key")
                line = line.columns(4)
            style = (
                "active" if item is chosen else "strong" if item.action or item.detail else "key"
            )
            canvas.write(line.columns(0, label_width if item.detail else None), item.label, style)
            canvas.write(line.columns(label_width + 2), item.detail, "quiet")
        if self._top + area.height < len(items):
            canvas.write(area.row(-1), " ↓ more", "key", "right")

    def draw_box(self, canvas: Canvas) -> None:
        """Draw the menu in a box, leaving the bottom rows in view where there is room."""
        screen, items = canvas.area, self.items()
        details = max((width_of([("", item.detail)]) for item in items), default=0)
        width = min(max(_label_width(items) + details + 10, 56), screen.width)
        text = [line.strip() for paragraph in self.text for line in wrap(paragraph, width - 4)]
        text += [""] * bool(text and items)
        room = screen.height - 2 if screen.height >= 14 else screen.height
        height = min(len(text) + len(items) + 2, room)
        box = screen.rows((room - height) // 2, height).centred(width)
        canvas.fill(box, "menu")
        for row in range(height):
            left, fill, right = "┌─┐" if row == 0 else "└─┘" if row == height - 1 else "│ │"
            canvas.write(box.row(row), left + fill * (width - 2) + right, "quiet")
        inside = box.inset(2)
        canvas.write(inside, f" {self.title} ", "key")
        footer: list[Span] = [("plain", " "), *key_row(self.keys), ("plain", " ")]
        canvas.write_spans(inside.row(-1), footer, "right")
        text = text[: max(height - 2 - min(len(items), 2), 0)]
        for index, line in enumerate(text, start=1):
            canvas.write(inside.row(index), line)
        self.draw_rows(canvas, inside.rows(1 + len(text), height - 2 - len(text)))

    def _index(self, choices: Sequence[Item]) -> int:
        """The choice follows its row when others come and go above it."""
        label, index = self._chosen
        labels = [item.label for item in choices]
        if labels[index : index + 1] != [label] and label in labels:
            return labels.index(label)
        return min(index, len(choices) - 1)


def _label_width(items: Sequence[Item]) -> int:
    return max((width_of([("", item.label)]) for item in items if item.detail), default=0)
