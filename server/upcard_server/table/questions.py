"""The open questions, and the clock that runs on them."""

from collections.abc import Iterable

from upcard_protocol.commands import Answer
from upcard_protocol.refusals import NOTHING_ASKED, Code, Refusal
from upcard_protocol.rules import ABSENT_SECONDS, Rules
from upcard_protocol.view import Question, QuestionKind
from upcard_server.game.round import Ask
from upcard_server.table.seating import Player

DEFAULT_CHOICE: dict[QuestionKind, str | int] = {
    "move": "stand",
    "insurance": "no",
    "bet": 0,
    "rebuy": "later",
    "rematch": "later",
    "continue": "deal",
}
"""What happens when a player does not answer."""


class Questions:
    """At most one open question for each player.

    Questions that are open together share one clock, so nobody gains time by coming and going.
    """

    def __init__(self, asked: int) -> None:
        self.open: dict[str, Question] = {}
        self.asked = asked
        """How many have ever been asked here, which is also the last id used."""
        self._clock_started: float | None = None
        self._asked_before_clock = asked

    def ask(self, name: str, ask: Ask) -> None:
        """Put a question to a player."""
        self.asked += 1
        self.open[name] = Question(self.asked, ask.kind, ask.options, ask.hand)

    def answered_by(self, name: str, answer: Answer) -> Question:
        """The open question that this answer names; refused if it names any other."""
        question = self.open.get(name)
        if question is None:
            raise Refusal(Code.NOT_ASKED, NOTHING_ASKED)
        if question.id != answer.question:
            raise Refusal(Code.STALE, "That answer was for an earlier question.")
        if question.kind != "bet" and answer.choice not in question.options:
            raise Refusal(Code.NOT_ON_OFFER, f"Choose one of: {', '.join(question.options)}.")
        return question

    def reset_clock(self) -> None:
        """Let the next wait start from the beginning."""
        self._clock_started = None

    def watch(self, players: Iterable[Player], now: float) -> None:
        """Run the clock while a connected person is waiting on somebody else, and only then."""
        if self.open:
            for player in players:
                if player.name not in self.open and player.attentive:
                    if self._clock_started is None:
                        self._clock_started, self._asked_before_clock = now, self.asked
                    return
        self._clock_started = None

    def had_full_time(self, name: str) -> bool:
        """Whether this player's question was already open when the clock started."""
        return self.open[name].id <= self._asked_before_clock

    def deadline(self, player: Player, rules: Rules) -> float | None:
        """When this player's open question runs out, if a clock is running on it."""
        question = self.open.get(player.name)
        if question is None or self._clock_started is None or player.robot:
            return None
        if seconds := question.seconds_under(rules):
            return self._clock_started + seconds
        if player.dropped_at is not None:
            return max(self._clock_started, player.dropped_at) + ABSENT_SECONDS
        return None
