"""The form in which a host changes the house rules, with the house edge as it follows.

Its rows come from the descriptions and ranges on `Rules`, so a new rule needs nothing here.
"""

import asyncio
from collections.abc import Callable, Collection
from functools import partial

from msgspec import inspect
from msgspec.structs import replace

from upcard_client.storage.folders import typed_path, write_privately
from upcard_client.storage.rule_files import format_rules, load_rules, with_key
from upcard_client.terminal.screen.canvas import Span
from upcard_client.terminal.screen.house_edge import house_edge
from upcard_client.terminal.screen.menu import Item, Menu, preset_items
from upcard_client.terminal.screen.terminal import Terminal
from upcard_protocol.rule_checks import KEYS, RulesError, checked_rules, rules_of_play
from upcard_protocol.rules import PRESETS, Rules

_WIDTH = 72
_FEW_VALUES = 12
_ROUND_NUMBERS = [
    0,
    *sorted({1, 2, 3, 5} | {n * 10**p for n in (10, 15, 20, 25, 30, 50) for p in range(9)}),
]


class RulesForm:
    """The form. `finish` labels its last key, such as `apply`, which calls `on_finish`.

    That gets the rules, and the file that holds them if they were just read from or saved to one.
    """

    def __init__(
        self,
        terminal: Terminal,
        rules: Rules,
        finish: str,
        on_finish: Callable[[Rules, str | None], object],
    ) -> None:
        self._terminal = terminal
        self._first = self._rules = rules
        self._on_finish = on_finish
        self._files: dict[Rules, str] = {}
        self._reply: Span | None = None
        self._may_replace = ""
        self._edges: dict[Rules, float | None] = {}
        self._working: asyncio.Task[None] | None = None
        actions = {"preset": self._ask_preset, "file": self._ask_file, "save": self._ask_where}
        actions[finish] = self._finish
        self._menu = Menu(
            "House rules",
            self._items,
            keys=[("←→", "change"), *((word[0], word) for word in actions), ("Esc", "back")],
            shortcuts={word[0]: action for word, action in actions.items()},
            notes=self._notes,
            width=_WIDTH,
        )

    def show(self) -> None:
        self._terminal.show(self._menu)
        if self._working is None or self._working.done():
            self._working = asyncio.create_task(self._work_out_edges())

    def _items(self) -> list[Item]:
        items = []
        for key, kind in KEYS.items():
            now, first = getattr(self._rules, key), getattr(self._first, key)
            steps = {"left": partial(self._step, key, -1), "right": partial(self._step, key, 1)}
            action = steps["right"]
            if isinstance(kind.type, inspect.IntType | inspect.FloatType):
                steps |= {digit: partial(self._ask_value, key, digit) for digit in "0123456789"}
                action = partial(self._ask_value, key, "")
            detail = _shown(now) if now == first else f"{_shown(now)}  (was {_shown(first)})"
            style = "plain" if now == first else "key"
            items.append(Item(_label(key), detail, action, more=steps | {" ": action}, style=style))
        return items

    def _notes(self) -> list[Span]:
        chosen = self._menu.chosen
        about = next(kind for key, kind in KEYS.items() if chosen and _label(key) == chosen.label)
        description: Span = ("quiet", f"{(about.extra_json_schema or {})['description']}.")
        return [*filter(None, [self._reply]), description, self._verdict()]

    def _verdict(self) -> Span:
        """The house edge, or why these rules cannot be played."""
        try:
            checked_rules(self._rules)
        except RulesError as error:
            return ("bad", str(error))
        if (rules := _for_the_edge(self._rules)) is None:
            return ("strong", f"The {self._rules.game} has no house edge, and uses few of these.")
        if (edge := self._edges.get(rules)) is None:
            state = "it could not be worked out." if rules in self._edges else "working it out…"
            return ("strong", f"House edge: {state}")
        first = self._edges.get(_for_the_edge(self._first) or rules)
        was = "" if first is None or f"{first:.2%}" == f"{edge:.2%}" else f" (was {first:.2%})"
        whose = "in the players' favour" if edge < 0 else "against basic strategy"
        return ("good", f"House edge: {edge:.2%}{was}, {whose}.")

    async def _work_out_edges(self) -> None:
        """Work out one edge at a time, and skip any rules that have been changed again since."""
        while rules := self._next_to_work_out():
            self._edges[rules] = await asyncio.to_thread(house_edge, rules)
            self._terminal.redraw()

    def _next_to_work_out(self) -> Rules | None:
        wanted = map(_for_the_edge, (self._rules, self._first))
        return next((rules for rules in wanted if rules and rules not in self._edges), None)

    def _change(self, rules: Rules, reply: Span | None = None) -> None:
        self._rules, self._reply = rules, reply
        self.show()

    def _step(self, key: str, step: int) -> None:
        value = _neighbour(KEYS[key].type, getattr(self._rules, key), step)
        self._change(replace(self._rules, **{key: value}))

    def _ask(
        self, prompt: str, act: Callable[[str], None], text: str = "", ends_on: Collection[str] = ()
    ) -> None:
        def on_line(typed: str) -> None:
            try:
                if typed:
                    act(typed)
            except RulesError as error:
                self._reply = ("bad", " ".join(str(error).split()))

        def on_key(key: str) -> None:
            if key in ends_on and self._reply is None:  # or the value was refused
                self._menu.press(key, self._terminal.area)

        self._reply = None
        self._terminal.read_line(
            prompt, on_line, text, on_key=on_key, under=self._menu, ends_on=ends_on
        )

    def _ask_value(self, key: str, text: str) -> None:
        """The form's own keys are no part of a number, so they take the value and then act."""
        self._ask(
            f"{_label(key)}:",
            lambda typed: self._change(with_key(self._rules, key, typed)),
            text,
            ends_on=("up", "down", *self._menu.shortcuts),
        )

    def _ask_preset(self) -> None:
        items = preset_items(lambda name: self._change(PRESETS[name]))
        menu = Menu("Start from which preset?", lambda: items, shortcuts={"escape": self.show})
        self._terminal.show(menu)

    def _ask_file(self) -> None:
        def load(typed: str) -> None:
            rules = load_rules(typed := _unquoted(typed)).rules
            self._files[rules] = typed
            self._change(rules, ("notice", f"These are the rules in {typed}."))

        self._ask("Rule file:", load)

    def _ask_where(self) -> None:
        self._ask("Save as:", self._save, self._may_replace or "house.toml")

    def _save(self, typed: str) -> None:
        typed, text = _unquoted(typed), format_rules(self._rules)
        path = typed_path(typed if typed.lower().endswith(".toml") else f"{typed}.toml").absolute()
        try:
            if path.exists() and typed != self._may_replace:
                self._may_replace = typed
                self._reply = ("notice", f"{path} exists. Save it again to replace it.")
                return
            write_privately(path, text.encode())
        except (OSError, ValueError) as error:
            self._reply = ("bad", f"Cannot save {path}: {getattr(error, 'strerror', error)}.")
        else:
            self._files[self._rules], self._may_replace = str(path), typed
            self._reply = ("notice", f"Saved as {path}")

    def _finish(self) -> None:
        try:
            rules = checked_rules(self._rules)
        except RulesError:
            self._reply = ("bad", "Put this right first:")
        else:
            self._terminal.show(None)
            self._on_finish(rules, self._files.get(self._rules))


def _for_the_edge(rules: Rules) -> Rules | None:
    """The part of these rules that decides the edge, if they have one."""
    try:
        return rules_of_play(checked_rules(rules)) if rules.game == "blackjack" else None
    except RulesError:
        return None


def _label(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.0%}" if isinstance(value, float) else str(value)


def _unquoted(path: str) -> str:
    """A file that is dragged into a terminal arrives in quotes."""
    return path.strip("'\"")


def _neighbour(kind: inspect.Type, value: object, step: int) -> object:
    """The next value up or down. Words go round in a ring, and numbers stop at their limits."""
    if isinstance(kind, inspect.LiteralType):
        words: list[object] = list(kind.values)
        return words[(words.index(value) + step) % len(words)]
    if not isinstance(kind, inspect.IntType | inspect.FloatType):
        return not value
    assert isinstance(value, int | float) and kind.ge is not None and kind.le is not None
    stops: list[float] = [kind.ge, kind.le]
    if isinstance(kind, inspect.FloatType):
        stops += [twentieths / 20 for twentieths in range(21)]
    else:
        stops += range(_FEW_VALUES) if kind.le < _FEW_VALUES else _ROUND_NUMBERS
    onward = [stop for stop in stops if kind.ge <= stop <= kind.le and (stop - value) * step > 0]
    return type(value)(min(onward, key=lambda stop: abs(stop - value), default=value))
