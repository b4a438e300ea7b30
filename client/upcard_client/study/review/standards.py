"""What counts as a mistake: leaving the chart, leaving one's own plan, or the exact odds."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from msgspec.structs import replace

from upcard_client.study.coach.shoe import TIE, card_of, ranks_with, up_value, values_of
from upcard_client.study.plans.plan import FLAT, Plan
from upcard_client.study.plans.player import PlanPlayer
from upcard_client.study.review.solver_cache import Solver, solve
from upcard_protocol.cards import NO_CARDS
from upcard_protocol.hands import hand_of
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View

Topic = Literal["basic strategy", "index play", "insurance", "early surrender", "bet", "exact odds"]
"""The kinds of mistake. An `exact odds` one follows the chart, but not the cards that were left."""

_TOPIC_OF: dict[str, Topic] = {"insurance": "insurance", "surrender": "early surrender"}


class Judgement(NamedTuple):
    """The right answer to a question, and what kind of mistake the chosen one was."""

    right: str
    topic: Topic = "basic strategy"
    loss: float = 0.0
    """In first bets. It can be slightly negative, since a chart ignores the exact cards."""
    at_count: int | None = None
    """The count, where the right answer depends on it."""


@dataclass(frozen=True)
class Standard:
    """What a player is learning. It may be used from any thread."""

    name: str = "the chart"
    plan: Plan = field(default_factory=Plan)
    exact: bool = False
    solver: Solver = solve

    @cached_property
    def chart(self) -> "Standard":
        """The plan without its index plays."""
        return Standard(plan=dataclasses.replace(self.plan, plays={}))

    def judges(self, kind: str) -> bool:
        """Whether it judges this kind of question. Only a plan with a ramp judges bets."""
        return kind in ("move", *_TOPIC_OF) or (kind == "bet" and self.plan.bets != FLAT)

    @cached_property
    def player(self) -> Callable[[Rules], PlanPlayer]:
        """Gives the plan's player for a rule set. Each set has its own, so threads cannot clash."""

        @lru_cache(maxsize=32)
        def prepared(rules: Rules) -> PlanPlayer:
            player = PlanPlayer(self.plan)
            player.prepare(rules)
            return player

        return prepared

    def answer(self, kind: str, view: View) -> str:
        """The plan's answer. For the exact standard, this is the chart's."""
        player = self.player(view.rules)
        if kind == "move":
            return player.move(view)
        if kind == "bet":
            return str(player.bet(view))
        agrees = player.insure(view) if kind == "insurance" else player.surrender_early(view)
        return "yes" if agrees else "no"

    def judge(self, kind: str, view: View, chosen: str) -> Judgement:
        """The right answer, which is `chosen` unless that was a mistake."""
        if self.exact:
            return self._judge_exactly(kind, view, chosen)
        right = self.answer(kind, view)
        if right == chosen:
            return Judgement(right)
        count = self.plan.count.count(view)
        if kind == "bet":
            return Judgement(right, "bet", at_count=count)
        by_index = kind == "move" and self._is_index_play(view, chosen)
        by_count = by_index or (kind == "insurance" and self.plan.insure is not None)
        values = self.solver(kind, view if by_count else from_a_full_shoe(view))
        topic = "index play" if by_index else _TOPIC_OF.get(kind, "basic strategy")
        return Judgement(right, topic, values[right] - values[chosen], count if by_count else None)

    def _is_index_play(self, view: View, chosen: str) -> bool:
        """Whether the plan leaves its chart here, or would make this move at another count."""
        player = self.player(view.rules)
        if (spot := player.play_for(view)) is None:
            return False
        moves = {player.move(view, count) for count in player.plays[spot].counts}
        return chosen in moves or player.move(view) != self.chart.answer("move", view)

    def _judge_exactly(self, kind: str, view: View, chosen: str) -> Judgement:
        values = self.solver(kind, view)
        best = max(values, key=values.__getitem__)
        if (loss := values[best] - values[chosen]) <= TIE:
            return Judgement(chosen)
        if chosen == self.answer(kind, view):
            return Judgement(best, "exact odds", loss)
        return Judgement(best, _TOPIC_OF.get(kind, "basic strategy"), loss)


CHART = Standard()
EXACT = Standard("the exact odds", exact=True)


def from_a_full_shoe(view: View) -> View:
    """The position as a chart sees it: with no suits, no stake, and no other card gone."""
    cards, up = list(map(card_of, values_of(view.cards))), [card_of(up_value(view))]
    return replace(
        view,
        chips=0,
        seen=ranks_with(NO_CARDS, cards + up),
        hand=hand_of([cards[0], *sorted(cards[1:])], from_split=view.hand.from_split),
        dealer=hand_of(up),
    )
