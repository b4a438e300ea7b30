"""A player's last bet, which they are offered again in the next round."""

from collections.abc import Sequence

from upcard_client.session.race import race_at
from upcard_protocol.record import RoundRecord
from upcard_protocol.view import Question, TableView


class LastBet:
    """It is forgotten when the limits or the starting chips change, and at a tournament's stage."""

    def __init__(self) -> None:
        self.amount: int | None = None
        self._stakes: object = None

    def answer_to(self, question: Question | None) -> int | None:
        """The bet, if it would answer this question. It is never cut down to fit."""
        bet = self.amount
        if question is None or question.kind != "bet" or bet is None:
            return None
        return bet if (question.least or 0) <= bet <= (question.most or bet) else None

    def recall(self, view: TableView, recent: Sequence[RoundRecord], me: str) -> None:
        """On joining a table, take the bet from the last of our recent rounds there."""
        if race_at(view) or self._stakes == _stakes_at(view):
            return
        for record in reversed(recent):
            if not record.tournament and (seat := record.seat_of(me)) and seat.first_bet:
                self.amount, self._stakes = seat.first_bet, _stakes_at(view)
                return

    def note_stakes(self, view: TableView) -> None:
        stakes = _stakes_at(view)
        if self._stakes not in (None, stakes):
            self.amount = None
        self._stakes = stakes


def _stakes_at(view: TableView) -> object:
    rules, stage = view.rules, view.tournament.stage if view.tournament and race_at(view) else 0
    return rules.betting, rules.min_bet, rules.max_bet, rules.starting_chips, stage
