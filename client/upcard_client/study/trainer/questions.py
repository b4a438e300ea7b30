"""What a drill is, and what it asks."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from upcard_client.study.coach.chart import UP_CARDS
from upcard_client.study.plans.counts import CountingSystem, signed_count
from upcard_client.study.plans.drawing import MEANINGS, value_name
from upcard_client.study.review.wording import typed_count
from upcard_protocol.cards import Card

MAX_DIGIT = 9
"""A count is answered with one digit, after a minus if need be."""

_LETTERS = "abcdef"


class ChartRow(NamedTuple):
    """A row of the chart, with one cell picked out."""

    label: str
    cells: tuple[str, ...]
    up: int

    @property
    def legend(self) -> str:
        """What the picked cell's letters mean: `(Rh: surrender, or else hit)`."""
        cell = self.cells[UP_CARDS.index(self.up)]
        return f"({cell}: {MEANINGS[cell]})" if cell in MEANINGS else ""

    def columns(self) -> list[tuple[str, str, bool]]:
        """The label's column and each up card's: its heading, its cell, and whether it is picked.

        A heading is as wide as its cell.
        """
        columns = [(" " * (len(self.label) + 1), f"{self.label} ", False)]
        for up, cell in zip(UP_CARDS, self.cells, strict=True):
            shown = f"[{cell}]" if up == self.up else f" {cell}"
            columns.append((f" {value_name(up):3}", f"{shown:4}", up == self.up))
        return columns


class Tray(NamedTuple):
    """A discard tray that would hold the whole shoe."""

    filled: float
    """From 0 to 1."""

    def lines(self, height: int, unicode: bool) -> list[str]:
        """The tray from the side, this many rows high with its floor."""
        parts, wall = (" ▁▂▃▄▅▆▇█", "│") if unicode else (" __--==##", "|")
        eighths = round(self.filled * (height - 1) * 8)
        levels = (min(max(eighths - 8 * row, 0), 8) for row in reversed(range(height - 1)))
        floor = f"└{'─' * 14}┘" if unicode else f"+{'-' * 14}+"
        return [*(wall + parts[level] * 14 + wall for level in levels), floor]


@dataclass(frozen=True)
class DrillQuestion:
    """One question. `text` is all that is needed to answer it, besides `flashed` and `tray`."""

    item: str
    text: str
    correct: str
    why: str = ""
    options: Mapping[str, str] = field(default_factory=dict)
    """The answers by their keys. With none, the answer is a count."""
    costs: Mapping[str, str] = field(default_factory=dict)
    """What each wrong answer gives away, in a sentence."""
    meanings: Mapping[str, str] = field(default_factory=dict)
    """What a yes and a no stand for."""
    hand: tuple[Card, ...] = ()
    dealer: tuple[Card, ...] = ()
    row: ChartRow | None = None
    flashed: tuple[Card, ...] = ()
    """Cards to show one at a time before the question is asked."""
    seconds_a_card: float = 0.0
    tray: Tray | None = None

    def parse_answer(self, typed: str) -> str | None:
        """The answer that a key, a word or a number stands for, if it is one."""
        text = typed.strip().lower()
        if (number := typed_count(text)) is not None and typed_count(self.correct) is not None:
            return number_as_answer(number)
        return self.options.get(text) or (text if text in self.options.values() else None)


class Drill(ABC):
    """A set of things to practise, and the questions about them."""

    name: str
    instructions: str
    weights: Mapping[str, float]
    """Each item, and how much it matters."""

    @abstractmethod
    def question(self, item: str, rng: Random) -> DrillQuestion:
        """A question about an item."""

    def mark(self, right: bool) -> None:  # noqa: B027 (most drills need not know)
        """Called with each answer's result, starting with those of earlier sessions."""


def options_around(right: float, amounts: Sequence[float], rng: Random) -> dict[str, str]:
    """Neighbouring amounts under letters, with the right one anywhere among them."""
    first = amounts.index(right) - rng.randrange(len(_LETTERS))
    first = max(min(first, len(amounts) - len(_LETTERS)), 0)
    return dict(zip(_LETTERS, map(number_as_answer, amounts[first:]), strict=False))


def count_in_words(system: CountingSystem, count: int) -> str:
    """`a true count of +3`, or the running count where that is what the system goes by."""
    return f"a {'true' if system.balanced else 'running'} count of {signed_count(count)}"


def number_as_answer(number: float) -> str:
    return f"{number:z.12g}"
