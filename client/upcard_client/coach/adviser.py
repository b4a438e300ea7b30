"""The coach at a live table. It sees only the public view, and thinks on other threads."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View
from upcard_protocol.text import counted
from upcard_protocol.view import QuestionKind

if TYPE_CHECKING:
    from upcard_client.coach.review import Review

ROUNDS_BETWEEN_QUIZZES = 4
QUIZ = "What is the running count?"
_HI_LO = "Add 1 for each 2 to 6, and take 1 for each ace or ten-value card."


def why_no_coach(rules: Rules) -> str | None:
    """Why there is no coaching at a table with these rules, if there is none."""
    if rules.game != "blackjack":
        return "The coach knows only blackjack."
    return None if rules.coach else "The coach is turned off at this table."


def count_of(view: View) -> str:
    """The Hi-Lo count in a line."""
    return (
        f"Running count {view.running_count:+}, true count {view.true_count:+z.1f}, "
        f"{counted(view.unseen, 'card')} unseen."
    )


def mark_quiz(typed: str, view: View) -> str:
    """Mark an answer to `QUIZ`."""
    try:
        right = int(typed) == view.running_count
    except ValueError:
        right = False
    return f"Right! {count_of(view)}" if right else f"Not quite. {count_of(view)} {_HI_LO}"


async def hint(kind: QuestionKind | None, view: View) -> tuple[str, ...]:
    """The advice for a question: what to do, and then the figures behind it."""
    if kind not in ("move", "insurance"):
        return ("The coach has advice when you are to move, or are offered insurance.",)
    return await asyncio.to_thread(_move_hint if kind == "move" else _insurance_hint, view)


async def correction(kind: QuestionKind, view: View, chosen: str) -> str | None:
    """What a decision cost, if it was a mistake."""
    return await asyncio.to_thread(_correction, kind, view, chosen)


def _move_hint(view: View) -> tuple[str, ...]:
    from upcard_client.coach.odds import evaluate

    odds = evaluate(view)
    advice = f"Best: {odds.best}. A hit busts {odds.bust:.0%} of the time."
    ranked = sorted(odds.ev.items(), key=lambda item: -item[1])
    return (
        advice + (" The shoe may run out." if odds.may_run_out else ""),
        "  ".join(f"{move} {value:+.3f}" for move, value in ranked),
    )


def _insurance_hint(view: View) -> tuple[str, ...]:
    from upcard_client.coach.odds import insurance_value

    value = insurance_value(view)
    return (f"Best: {'insure' if value > 0 else 'no insurance'}.", f"insurance {value:+.3f}")


def _correction(kind: QuestionKind, view: View, chosen: str) -> str | None:
    from upcard_client.coach.report import choice_name
    from upcard_client.coach.review import judge

    best, loss = judge(kind, view, chosen)
    if loss <= 0:
        return None
    cost = f"{loss * view.hand.bet:.2f} chips" if view.hand.bet else f"{loss:.1%} of a bet"
    better, worse = choice_name(kind, best), choice_name(kind, chosen)
    return f"Coach: {better} was better than {worse}. That costs {cost} on average."


class RunningReview:
    """Reviews rounds as they end, so that the verdict is ready on leaving."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._review: Review | None = None
        self._thread = ThreadPoolExecutor(1, "review")

    def add(self, record: RoundRecord, rules: Rules) -> None:
        """Queue a round."""
        if not why_no_coach(rules):
            self._thread.submit(self._add, record, rules)

    async def finish(self) -> list[str]:
        """The review in words; nothing if no decision was made."""
        await asyncio.to_thread(self._thread.shutdown)
        if self._review is None or not self._review.decisions:
            return []
        from upcard_client.coach.report import review_lines

        return review_lines(self._review, most_mistakes=3)

    def _add(self, record: RoundRecord, rules: Rules) -> None:
        from upcard_client.coach.review import Review

        self._review = self._review or Review()
        self._review.add(record, rules, self._name)
