"""The open questions, and the clock that runs on them."""

from collections.abc import Mapping
from typing import assert_never, cast

from upcard_protocol.commands import Answer
from upcard_protocol.refusals import NOTHING_ASKED, Code, Refusal
from upcard_protocol.rules import ABSENT_SECONDS, Rules
from upcard_protocol.view import Question, QuestionKind
from upcard_protocol.words import labels_for, prompt_for
from upcard_server.game.round import Ask, PersonId
from upcard_server.table.seating import Player

IDS_RESERVED_AT_ONCE = 100
"""Only the last reserved id is stored, so that asking a question seldom needs a commit."""


def default_choice(question: Question) -> str | int:
    """What happens when a player does not answer."""
    match kind := cast(QuestionKind, question.kind):
        case "move":
            return "stand"
        case "insurance" | "surrender":
            return "no"
        case "bet":
            return 0
        case "rebuy" | "rematch":
            return "later"
        case "continue":
            return "deal"
        case _:
            assert_never(kind)


class Questions:
    """At most one open question for each player.

    Questions that are open together share one clock, so nobody gains time by coming and going.
    """

    def __init__(self, asked: int) -> None:
        self.open: dict[PersonId, Question] = {}
        self.asked = asked
        """The last id used."""
        self.reserved = asked
        """No id above this has been used. After a restart they go on from here."""
        self._clock_started: float | None = None
        self._asked_before_clock = asked

    def ask(
        self, person: PersonId, ask: Ask, least: int | None = None, most: int | None = None
    ) -> None:
        """Put a question to a player. One that takes a number has its range."""
        self.asked += 1
        if self.asked > self.reserved:
            self.reserved += IDS_RESERVED_AT_ONCE
        self.open[person] = Question(
            id=self.asked,
            kind=ask.kind,
            options=ask.options,
            hand=ask.hand,
            prompt=ask.prompt or prompt_for(ask.kind),
            labels=labels_for(ask.options),
            least=least,
            most=most,
        )

    def answered_by(self, person: PersonId, answer: Answer) -> Question:
        """The open question that this answer names; refused if it names any other."""
        question = self.open.get(person)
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

    def start_clock(self, now: float) -> None:
        """Start the clock, unless it is running already."""
        if self._clock_started is None:
            self._clock_started, self._asked_before_clock = now, self.asked

    def had_full_time(self, person: PersonId) -> bool:
        """Whether this player's question was already open when the clock started."""
        return self.open[person].id <= self._asked_before_clock

    def first_deadline(self, players: Mapping[PersonId, Player], rules: Rules) -> float | None:
        """When the first of the open questions runs out."""
        own_clocks = []
        for person, question in self.open.items():
            if (deadline := self.deadline(players[person], rules)) is not None:
                if question.seconds_under(rules):  # the shared clock
                    return deadline
                own_clocks.append(deadline)
        return min(own_clocks) if own_clocks else None

    def deadline(self, player: Player, rules: Rules) -> float | None:
        """When this player's open question runs out, if a clock is running on it."""
        question = self.open.get(player.person)
        if question is None or self._clock_started is None or player.robot:
            return None
        if seconds := question.seconds_under(rules):
            return self._clock_started + seconds
        if player.dropped_at is not None:
            return max(self._clock_started, player.dropped_at) + ABSENT_SECONDS
        return None
