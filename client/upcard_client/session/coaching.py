"""The coach's part in a session. Slow work is queued as jobs, for the front end to run."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from upcard_client.session.client import Client
from upcard_client.session.settings import Settings
from upcard_protocol.cards import DECK, VALUE
from upcard_protocol.hands import moves_on_offer
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View
from upcard_protocol.view import YES_OR_NO, Question

ROUNDS_BETWEEN_QUIZZES = 4
QUIZ = "What is the running count?"


class Coach(Protocol):
    """What a session needs of `TableCoach`, which it cannot import because that reads files.

    `hint` and `correction` are slow, so they are run as jobs.
    """

    def why_unavailable(self, rules: Rules) -> str | None:
        """Why there is no coaching under these rules, if there is none."""

    def hint(self, kind: str | None, view: View) -> Sequence[str]:
        """What to do, and why."""

    def correction(self, kind: str, view: View, chosen: str) -> Sequence[str]:
        """What was better; nothing for a right answer, or a question that it does not judge."""

    def count(self, view: View) -> str:
        """The count in a line."""

    def mark_quiz(self, typed: str, view: View) -> str:
        """Mark an answer to `QUIZ`."""


class Job(NamedTuple):
    """The front end runs `work` on a thread, and gives its lines to `done`."""

    work: Callable[[], Sequence[str]]
    done: Callable[[Sequence[str]], None]


class Coaching:
    """Replies go to the session's `advise`, or to `highlight` if they should stay in the log."""

    def __init__(
        self,
        client: Client,
        settings: Settings,
        coach: Coach,
        advise: Callable[..., None],
        highlight: Callable[[Sequence[str]], None],
    ) -> None:
        self.jobs: deque[Job] = deque()
        self._client, self._settings, self._coach = client, settings, coach
        self._advise, self._highlight = advise, highlight
        self._was_consulted = False
        self._quizzed_at = 0

    @property
    def training(self) -> bool:
        """Whether the coach speaks up unasked."""
        return self._settings.training and not self._coach.why_unavailable(self._client.view.rules)

    @property
    def is_wanted(self) -> bool:
        """Whether the player has asked for coaching, and so would like a review on leaving."""
        return self._settings.training or self._was_consulted

    def hint(self) -> None:
        question, view = self._client.question or self._client.ahead, self._client.me

        def show(lines: Sequence[str]) -> None:
            self._advise(*lines, tone="chat", about=question)

        if why_not := self._why_no_advice(question, view):
            show([why_not])
        else:
            self._was_consulted = True
            kind = question.kind if question else None
            self.jobs.append(Job(partial(self._coach.hint, kind, view), show))

    def count(self) -> None:
        view = self._client.me
        line = self._coach.why_unavailable(view.rules) or self._coach.count(view)
        self._advise(line, tone="chat")

    def judge(self, question: Question, view: View, choice: str | int) -> None:
        """In training, have the coach say so if this answer was a mistake."""
        if self.training and not self._why_no_advice(question, view):
            work = partial(self._coach.correction, question.kind, view, str(choice))
            self.jobs.append(Job(work, self._highlight))

    def take_quiz(self, rounds_played: int) -> bool:
        """Whether to ask for the count now. A yes starts the wait for the next quiz."""
        due = self.training and rounds_played >= self._quizzed_at + ROUNDS_BETWEEN_QUIZZES
        if due:
            self._quizzed_at = rounds_played
        return due

    def mark_quiz(self, typed: str) -> None:
        self._highlight([self._coach.mark_quiz(typed, self._client.me)])

    def _why_no_advice(self, question: Question | None, view: View) -> str | None:
        if why_not := self._coach.why_unavailable(view.rules):
            return why_not
        if question and question.is_turn and not _follows_the_rules(question, view):
            return "The coach does not know this kind of hand or these moves."
        return None


def _follows_the_rules(question: Question, view: View) -> bool:
    """Whether our rules would ask this question. A newer server may ask others."""
    cards, dealer = view.cards, view.dealer.cards
    if len(cards) < 2 or len(dealer) != 1 or not set(DECK).issuperset((*cards, *dealer)):
        return False
    if question.kind != "move":
        return len(cards) == 2 and question.options == YES_OR_NO
    return any(
        question.options
        == moves_on_offer(view.rules, view.hand, view.hands_held, can_pay, VALUE[dealer[0]])
        for can_pay in (True, False)
    )
