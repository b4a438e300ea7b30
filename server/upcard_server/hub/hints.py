"""Hints for clients that have no coach of their own, worked out away from the tables."""

import logging
from collections.abc import Callable

from upcard_protocol.messages import Hint, Refused
from upcard_protocol.refusals import NOTHING_ASKED, Code, Refusal
from upcard_protocol.strategy import view_for
from upcard_protocol.view import TableView
from upcard_server.hub.config import Config
from upcard_server.hub.interfaces import Offload

log = logging.getLogger(__name__)


class Hints:
    """The adviser is given the public view and nothing else, so it can give no card away."""

    def __init__(self, config: Config, offload: Offload) -> None:
        self._config = config
        self._offload = offload
        self._waiting = 0

    def give(
        self, table: TableView, name: str, question_id: int, reply: Callable[[Hint | Refused], None]
    ) -> None:
        """Advise this player on their question, open or ahead, by a later call of `reply`."""
        adviser, seat = self._config.adviser, table.seat_of(name)
        if adviser is None or not table.rules.coach:
            raise Refusal(Code.FORBIDDEN, "There are no hints at this table.")
        question = seat and (seat.question or seat.ahead)
        if not (seat and question and question.id == question_id):
            if seat and seat.question:
                raise Refusal(Code.STALE, "That was an earlier question.")
            raise Refusal(Code.NOT_ASKED, NOTHING_ASKED)
        if self._waiting >= self._config.limits.hints_at_once:
            raise Refusal(Code.LIMIT, "The coach is busy. Ask again in a moment.")
        kind, view = question.kind, view_for(table, seat)
        answer: Hint | Refused = Refused(Code.UNEXPECTED, "The coach has no advice on this.")

        def work() -> None:
            nonlocal answer
            try:
                answer = Hint(question_id, adviser(kind, view))
            except Exception:
                log.exception("the coach failed")

        def done() -> None:
            self._waiting -= 1
            reply(answer)

        self._waiting += 1
        self._offload(work, done)
