"""Puts questions to a strategy, and notes its faults."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from upcard_client.bots.bot import Bot, IllegalAnswer, cautious_answer
from upcard_client.bots.loading import StrategyError
from upcard_protocol.strategy import View


class ExamAnswer(NamedTuple):
    """A question and its answer, with cards by their values."""

    kind: str
    cards: tuple[int, ...]
    up: int
    moves: tuple[str, ...]
    hands_held: int
    chose: str


@dataclass
class Notes:
    """What was noticed about a strategy, besides its winnings."""

    notices: set[str] = field(default_factory=set)
    forgiven: Counter[str] = field(default_factory=Counter)
    """How many faults there were at each place in its code."""
    examples: dict[str, str] = field(default_factory=dict)
    """One fault from each of those places."""
    decisions: dict[ExamAnswer, float] = field(default_factory=dict)
    """In an exam, how often each is made in a round."""
    incomplete: bool = False
    """It is a chart that leaves rows to basic strategy, and so ranks below all that do not."""

    def add(self, other: "Notes") -> None:
        """Take in another batch's notes. The order of batches makes no difference."""
        self.notices |= other.notices
        self.incomplete |= other.incomplete
        self.forgiven += other.forgiven
        for place, example in other.examples.items():
            self.examples[place] = min(example, self.examples.get(place, example))
        self.decisions |= other.decisions  # an exam is one batch


class Referee:
    """Puts questions to a strategy. A fault puts it out or, if `lenient`, is noted."""

    def __init__(self, bot: Bot, lenient: bool, traced: bool) -> None:
        self.bot = bot
        self.notes = Notes()
        self._lenient = lenient
        self._decide = bot.decide_traced if traced else bot.decide

    def decide(self, kind: str, view: View) -> str | int:
        """The answer that counts. Raises `StrategyError`."""
        try:
            return self._decide(kind, view)
        except BaseException as error:  # Ctrl-C does not reach a worker, so this is the strategy's
            if not self._lenient:
                fault = self._placed(kind, view, error)
                raise StrategyError(self.bot.describe_fault(kind, fault)) from None
            place = self.bot.place_of(kind, error)
            if place not in self.notes.examples:
                self.notes.examples[place] = self.bot.describe_fault(kind, error)
            self.notes.forgiven[place] += 1
            return cautious_answer(kind, view)

    def _placed(self, kind: str, view: View, error: BaseException) -> BaseException:
        """Find the line of an illegal answer that was not traced, by asking once more."""
        if isinstance(error, IllegalAnswer) and error.place is None:
            try:
                self.bot.decide_traced(kind, view)
            except (Exception, SystemExit) as again:
                return again if again.args == error.args else error
        return error
