"""The session's `Coach`. Its imports wait for the first request, so the table appears sooner."""

import functools
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from upcard_client.study.coach.shoe import why_no_coach
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View

if TYPE_CHECKING:
    from upcard_client.study.review.standards import Standard
    from upcard_client.study.review.summary import Review


class TableCoach:
    """Judges the player by one standard: the chart, unless another is given."""

    def __init__(self, against: "Standard | None" = None) -> None:
        self._against = against
        self._unreviewed: list[tuple[RoundRecord, Rules, str]] = []
        self._reviewer = ThreadPoolExecutor(1, "review")

    def why_unavailable(self, rules: Rules) -> str | None:
        return why_no_coach(rules)

    def hint(self, kind: str | None, view: View) -> tuple[str, ...]:
        from upcard_client.study.review.advice import hint

        return hint(kind, view, self._standard)

    def correction(self, kind: str, view: View, chosen: str) -> tuple[str, ...]:
        from upcard_client.study.review.advice import correction

        return correction(self._standard, kind, view, chosen)

    def count(self, view: View) -> str:
        from upcard_client.study.review.advice import count_line

        return count_line(self._standard.plan.count, view)

    def mark_quiz(self, typed: str, view: View) -> str:
        from upcard_client.study.review.advice import mark_quiz

        return mark_quiz(self._standard.plan.count, typed, view)

    def note_round(self, record: RoundRecord, rules: Rules, name: str) -> None:
        """Keep a round, in case a review is wanted."""
        if not why_no_coach(rules):
            self._unreviewed.append((record, rules, name))

    def catch_up(self) -> None:
        """Review the rounds so far on a thread, so that the verdict is ready on leaving."""
        for played in self._unreviewed:
            self._reviewer.submit(self._review.add, *played)
        self._unreviewed.clear()

    def finish_review(self) -> list[str]:
        """The review in words; nothing if no decision was made."""
        from upcard_client.study.review.wording import short_review

        self.catch_up()
        self._reviewer.shutdown()
        return short_review(self._review) if self._review.decisions else []

    @functools.cached_property
    def _standard(self) -> "Standard":
        from upcard_client.study.review.standards import CHART

        return self._against or CHART

    @functools.cached_property
    def _review(self) -> "Review":
        from upcard_client.study.review.summary import Review

        return Review(self._standard)
