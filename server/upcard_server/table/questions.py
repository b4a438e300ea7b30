"""The open questions, and the clock that runs on them."""

from collections.abc import Mapping
from typing import assert_never, cast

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
    """At most one open question for each player, or one that is offered ahead of their turn.

    Questions that are open together share one clock, so nobody gains time by coming and going.
    """

    def __init__(self, asked: int) -> None:
        self.open: dict[PersonId, Question] = {}
        self.ahead: dict[PersonId, Question] = {}
        self.chosen: dict[PersonId, str | int] = {}
        """The secret answers to questions that were offered ahead, until they are carried out."""
        self.asked = asked
        """The last id used."""
        self.reserved = asked
        """No id above this has been used. After a restart they go on from here."""
        self._clock_started: float | None = None
        self._clock_ends: float | None = None
        """None also if the rules allow any time."""
        self._asked_before_clock = asked

    def ask(
        self, person: PersonId, ask: Ask, least: int | None = None, most: int | None = None
    ) -> None:
        """Put a question to a player. One that takes a number has its range.

        If the same question was offered ahead, it keeps its id and any answer.
        """
        early = self.ahead.pop(person, None)
        if early and (early.options, early.least, early.most) == (ask.options, least, most):
            self.open[person] = early
        else:
            self.chosen.pop(person, None)
            self.open[person] = self._new(ask, least, most)

    def offer(
        self, person: PersonId, ask: Ask, least: int | None = None, most: int | None = None
    ) -> None:
        """Show a player what they will be asked, so that they can answer before their turn."""
        self.ahead[person] = self._new(ask, least, most)

    def close(self, person: PersonId) -> None:
        """Ask this player nothing, now or ahead."""
        self.open.pop(person, None)
        self.ahead.pop(person, None)
        self.chosen.pop(person, None)

    def withdraw_offers(self) -> None:
        self.ahead.clear()
        self.chosen.clear()

    def named(self, person: PersonId, question_id: int) -> Question:
        """This player's question, open or ahead; refused if it has another id."""
        question = self.open.get(person) or self.ahead.get(person)
        if question and question.id == question_id:
            return question
        if person in self.open:
            raise Refusal(Code.STALE, "That answer was for an earlier question.")
        raise Refusal(Code.NOT_ASKED, NOTHING_ASKED)

    def skip_ids_of(self, other: "Questions") -> None:
        """Somebody has come from that table, and an answer of theirs may still be on its way."""
        self.asked = max(self.asked, other.asked)

    def _new(self, ask: Ask, least: int | None, most: int | None) -> Question:
        self.asked += 1
        if self.asked > self.reserved:
            self.reserved = self.asked - 1 + IDS_RESERVED_AT_ONCE
        prompt, labels = ask.prompt or prompt_for(ask.kind), labels_for(ask.options)
        return Question(self.asked, ask.kind, ask.options, ask.hand, prompt, labels, least, most)

    def reset_clock(self) -> None:
        """Let the next wait start from the beginning."""
        self._clock_started = self._clock_ends = None

    def start_clock(self, now: float, rules: Rules) -> None:
        """Start the clock, unless it is running already."""
        if self._clock_started is None:
            self._clock_started, self._asked_before_clock = now, self.asked
            seconds = next(iter(self.open.values())).seconds_under(rules)
            self._clock_ends = now + seconds if seconds else None

    def had_full_time(self, person: PersonId) -> bool:
        """Whether this player's question was already open when the clock started."""
        return self.open[person].id <= self._asked_before_clock

    def first_deadline(self, players: Mapping[PersonId, Player]) -> float | None:
        """When the first of the open questions runs out."""
        own_clocks = []
        for person in self.open:
            if (deadline := self.deadline(players[person])) is not None:
                if deadline == self._clock_ends:
                    return deadline
                own_clocks.append(deadline)
        return min(own_clocks) if own_clocks else None

    def deadline(self, player: Player) -> float | None:
        """When this player's open question runs out, if a clock is running on it."""
        if self._clock_started is None or player.robot:
            return None
        if self._clock_ends is None and player.dropped_at is not None:
            return max(self._clock_started, player.dropped_at) + ABSENT_SECONDS
        return self._clock_ends
