"""One session at a drill: its questions, their marks and the score. Both front ends run it."""

import statistics
import time
from dataclasses import dataclass
from random import Random

from upcard_client.output.errors import WrongUsage
from upcard_client.output.wording import ranks_of
from upcard_client.storage.attempts import AttemptLog, PracticeAttempt
from upcard_client.study.plans.built_in import HI_LO
from upcard_client.study.plans.plan import Plan
from upcard_client.study.trainer.count_drills import (
    BetDrill,
    CountDrill,
    DecksDrill,
    TrueCountDrill,
)
from upcard_client.study.trainer.hand_drills import IndexDrill, StrategyDrill
from upcard_client.study.trainer.questions import Drill, DrillQuestion
from upcard_client.study.trainer.schedule import Schedule
from upcard_protocol.cards import DECK
from upcard_protocol.rules import Rules


@dataclass(frozen=True)
class Mark:
    """How a question was answered."""

    question: DrillQuestion
    answer: str
    seconds: float

    @property
    def right(self) -> bool:
        return self.answer == self.question.correct

    def facts(self) -> dict[str, object]:
        """The line that `--json` prints."""
        asked = self.question
        cards = f"{ranks_of(asked.flashed)}: " if asked.flashed else ""
        return {
            "question": cards + asked.text,
            "answer": self.answer,
            "correct": asked.correct,
            "right": self.right,
        }

    @property
    def verdict(self) -> str:
        asked = self.question
        correct, given = (asked.meanings.get(one, one) for one in (asked.correct, self.answer))
        return f"Right: {correct}." if self.right else f"No: {correct}, not {given}."

    @property
    def why(self) -> str:
        """The reason for the right answer, and what this one would have cost."""
        return f"{self.question.why} {self.question.costs.get(self.answer, '')}".rstrip()


class Practice:
    """Asks until `max_questions` have been answered, or for ever. Each answer is kept at once."""

    def __init__(
        self, drill: Drill, log: AttemptLog, rng: Random, max_questions: int | None
    ) -> None:
        self.drill, self.max_questions = drill, max_questions
        self.marks: list[Mark] = []
        self.streak = 0
        self._log, self._rng = log, rng
        earlier = [attempt for attempt in log.attempts if attempt.drill == drill.name]
        self._schedule = Schedule(earlier)
        for attempt in earlier:
            drill.mark(attempt.right)
        self.question = self._next_question()
        self._asked_at = time.time()

    @property
    def finished(self) -> bool:
        return len(self.marks) == self.max_questions

    @property
    def right(self) -> int:
        return sum(mark.right for mark in self.marks)

    def start_clock(self) -> None:
        """Time the answer from now, as when the last flashed card has gone."""
        self._asked_at = time.time()

    def answer(self, answer: str) -> Mark:
        """Mark an answer from `parse_answer`, and move on to the next."""
        now = time.time()
        mark = Mark(self.question, answer, round(max(now - self._asked_at, 0.0), 3))
        item = self.question.item
        attempt = PracticeAttempt(now, self.drill.name, item, answer, mark.right, mark.seconds)
        self._log.add([attempt])
        self._schedule.learn(attempt)
        self.drill.mark(mark.right)
        self.marks.append(mark)
        self.streak = self.streak + 1 if mark.right else 0
        self.question, self._asked_at = self._next_question(), now
        return mark

    def summary(self, progress_command: str) -> list[str]:
        marks = self.marks
        if not marks:
            return []
        seconds = statistics.median(mark.seconds for mark in marks)
        lines = [
            f"{self.right} of {len(marks)} right "
            f"({100 * self.right // len(marks)}%), typically in {seconds:.1f} s."
        ]
        if paces := [
            one.question.seconds_a_card for one in marks if one.right and one.question.flashed
        ]:
            lines.append(f"Your best pace would count a deck in {min(paces) * len(DECK):.0f} s.")
        missed = dict.fromkeys(one.question.item for one in marks if not one.right)
        if missed and len(self.drill.weights) > 1:
            lines.append(f"These will come back: {'; '.join(list(missed)[-5:])}.")
        return [*lines, self._log.problem or f"To see how you are doing: {progress_command}"]

    def _next_question(self) -> DrillQuestion:
        item = self._schedule.next_item(self.drill.weights, time.time(), self._rng)
        return self.drill.question(item, self._rng)


def open_drill(kind: str, rules: Rules, plan: Plan | None, only: str | None = None) -> Drill:
    """One of `KINDS`, on a plan or else the built-in `hi-lo`. Raises `WrongUsage`."""
    refuse_duel(rules)
    if kind == "strategy":
        return StrategyDrill(rules, plan or Plan(), only)
    if only:
        raise WrongUsage("--only is for the strategy drill.")
    drills = (CountDrill, TrueCountDrill, DecksDrill, IndexDrill, BetDrill)
    return {drill.name: drill for drill in drills}[kind](rules, plan or HI_LO)


def refuse_duel(rules: Rules) -> None:
    if rules.game != "blackjack":
        raise WrongUsage("The duel has no chart and no count. Try --rules casino.")
