"""What each of a strategy's decisions costs, beside basic strategy's.

A choice costs the value of basic strategy's choice less its own, both with the best play to
follow. Weighted by how often the strategy meets them, such costs add up to the gap in edge.
"""

import functools
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from upcard_client.bots.built_in import basic
from upcard_client.lab.simulator.referee import ExamAnswer
from upcard_client.study.coach.chart import rank_of, row_of
from upcard_client.study.coach.chart_cache import chart_for
from upcard_client.study.coach.charting import FullShoeValues
from upcard_client.study.coach.shoe import SURRENDERED, card_of, insurance_gain
from upcard_protocol.hands import hand_of, moves_on_offer
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View

ANY_HAND = "any hand"
_WORDS_FOR = {
    "insurance": {"yes": "insure", "no": "no insurance"},
    "surrender": {"yes": "early surrender", "no": "play on"},
}


class CellMove(NamedTuple):
    """What a strategy did in a cell of the chart, and what basic strategy does."""

    hand: str
    dealer: str
    chose: str
    best: str

    @property
    def kind(self) -> str:
        """The kind of hand: hard, soft or pair; or the question, if it is not a move."""
        if self.hand == ANY_HAND:
            return "insurance"
        return "early surrender" if "play on" in self else self.hand.partition(" ")[0]


@dataclass(frozen=True)
class Grade:
    """A strategy's worth at flat bets, in the first round of a shoe."""

    edge: float
    mistakes: dict[CellMove, float]
    """The edge that each loses, dearest first."""
    first_moves: dict[CellMove, float]
    """How often it makes each move on its first two cards."""
    later_moves: dict[CellMove, float]
    """The same on three cards or more."""

    @property
    def cost(self) -> float:
        return sum(self.mistakes.values())


class Grader:
    """Grades any number of strategies under one rule set, working each value out once."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._basic = basic()
        self._loss = functools.cache(self._loss_of)
        self._against = functools.cache(functools.partial(FullShoeValues, rules))

    def grade(self, decisions: Mapping[ExamAnswer, float]) -> Grade:
        edge = chart_for(self._rules).edge
        costs: dict[CellMove, float] = defaultdict(float)
        first: dict[CellMove, float] = defaultdict(float)
        later: dict[CellMove, float] = defaultdict(float)
        for decision, chance in decisions.items():
            choice, below_basic, below_perfect = self._loss(decision)
            edge -= chance * below_perfect
            costs[choice] += chance * below_basic
            if decision.kind == "move" and len(decision.cards) > 2:
                later[choice] += chance
            elif decision.kind == "move" and decision.hands_held == 1:
                first[choice] += chance
        # A choice that leaves the chart, and does better for the very cards held, is no mistake.
        dearest = sorted(costs, key=costs.__getitem__, reverse=True)
        mistakes = {choice: costs[choice] for choice in dearest if costs[choice] > 0}
        return Grade(edge, mistakes, dict(first), dict(later))

    def _loss_of(self, decision: ExamAnswer) -> tuple[CellMove, float, float]:
        """The choice, and how much less it is worth than basic strategy's and than the best."""
        hand, dealer = hand_of(map(card_of, decision.cards)), hand_of([card_of(decision.up)])
        view = View(self._rules, 0, hand=hand, dealer=dealer, moves=decision.moves)
        best, chose = str(self._basic.decide(decision.kind, view)), decision.chose
        values = self._values(decision, view)
        words = _WORDS_FOR.get(decision.kind, {})
        choice = CellMove(
            hand=ANY_HAND if decision.kind == "insurance" else row_of(hand).name,
            dealer=rank_of(decision.up),
            chose=words.get(chose, chose),
            best=words.get(best, best),
        )
        return choice, values[best] - values[chose], max(values.values()) - values[chose]

    def _values(self, decision: ExamAnswer, view: View) -> dict[str, float]:
        """What each answer is worth before the peek, in first bets."""
        cards, values = decision.cards, self._against(decision.up)
        if decision.kind == "insurance":
            return {"yes": insurance_gain(values.natural_chance(cards)), "no": 0.0}
        if decision.kind == "move":
            return values.before_peek(cards, decision.moves, decision.hands_held)
        moves = moves_on_offer(self._rules, view.hand, up=decision.up)
        return {"yes": SURRENDERED, "no": max(values.before_peek(cards, moves).values())}
