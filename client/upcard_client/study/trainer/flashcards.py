"""A chart as flash cards: each decision that it makes, how often, and what a wrong one costs."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from upcard_client.study.coach.chart import FIRST_HANDS, UP_CARDS, rank_of, row_of, total_row
from upcard_client.study.coach.shoe import VALUES, card_of, full_shoe, up_value, values_of
from upcard_client.study.plans.plan import Plan
from upcard_client.study.review.solver_cache import Values, caching_solver
from upcard_client.study.review.standards import Standard, from_a_full_shoe
from upcard_protocol.cards import DECK
from upcard_protocol.hands import Hand, hand_of, moves_on_offer
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View
from upcard_protocol.view import YES_OR_NO

_CHANCE_OF = {card_of(value): full_shoe(1)[value - 1] / len(DECK) for value in VALUES}
_CLOSE = 0.05
"""Closeness is 1 when the two best answers tie, and a half when they are this many bets apart."""
_WEIGHT_PER_BET_LOST = 4


@dataclass
class Flashcard:
    """One cell of a chart with its answer. A cell such as `Rh` makes two cards."""

    kind: str
    right: str
    views: list[View] = field(default_factory=list)
    """The hands that the question may show. Only the shortest are kept."""
    frequency: float = 0.0
    """How often a round calls for it, going by an endless shoe and leaving out split hands."""
    values: Values = field(default_factory=dict)
    """Each answer's worth on a typical hand, from a full shoe."""

    @property
    def name(self) -> str:
        """`hard 16 v T`."""
        return spot_name(self.kind, self.views[0])

    @property
    def naive_answer(self) -> str:
        """The answer of somebody who knows no chart, and plays as the dealer does."""
        if self.kind != "move":
            return "no"
        return "hit" if self.views[0].total < 17 else "stand"

    def loss(self, answer: str) -> float:
        """What an answer gives away, in first bets; nothing if it is not on offer here."""
        return max(self.values[self.right] - self.values.get(answer, math.inf), 0.0)

    @property
    def weight(self) -> float:
        """How much practice it deserves: more if it is common, close, or costly to guess."""
        gap = min(self.loss(answer) for answer in self.values if answer != self.right)
        closeness = _CLOSE / (_CLOSE + gap)
        costliness = _WEIGHT_PER_BET_LOST * min(self.loss(self.naive_answer), 0.5)
        return math.sqrt(self.frequency) * (closeness + costliness)


def spot_name(kind: str, view: View) -> str:
    """Where a decision is in the chart. A pair that cannot be split goes by its total."""
    row = (
        total_row(view.hand) if kind == "move" and "split" not in view.moves else row_of(view.hand)
    )
    spot = f"{row.name} v {rank_of(up_value(view))}"
    return spot if kind == "move" else f"early surrender, {spot}"


def item_for(kind: str, view: View, right: str) -> str:
    """A flash card's key. It includes the answer, since rule sets may differ on the same hand."""
    return f"{spot_name(kind, view)} = {right}"


def flashcards(rules: Rules, plan: Plan) -> dict[str, Flashcard]:
    """Every flash card of a plan's chart under these rules, by item."""
    cards: dict[str, Flashcard] = {}
    for kind, view, right, chance in decisions_met(rules, plan):
        card = cards.setdefault(item_for(kind, view, right), Flashcard(kind, right))
        card.frequency += chance
        if not card.views or len(view.cards) == len(card.views[0].cards):
            card.views.append(view)
    with caching_solver() as solver:
        for card in cards.values():
            # Tens are the commonest cards, so a row's likeliest hand has its highest card.
            typical = max(card.views, key=lambda view: max(values_of(view.cards)))
            card.values = solver(card.kind, from_a_full_shoe(typical))
    return cards


def decisions_met(rules: Rules, plan: Plan) -> Iterator[tuple[str, View, str, float]]:
    """Each decision that following the chart leads to, with its answer and its chance."""
    standard = Standard(plan=plan).chart
    for up in UP_CARDS:
        dealer = hand_of([card_of(up)])
        hands = [(hand, chance * _CHANCE_OF[card_of(up)]) for hand, chance in _first_hands()]
        if rules.surrenders_early(up):
            for hand, chance in hands:
                view = View(rules, 0, hand=hand, dealer=dealer, moves=YES_OR_NO, hands_held=1)
                yield "surrender", view, standard.answer("surrender", view), chance
        while hands:
            hitting = []
            for hand, chance in hands:
                if moves := moves_on_offer(rules, hand, up=up):
                    view = View(rules, 0, hand=hand, dealer=dealer, moves=moves, hands_held=1)
                    right = standard.answer("move", view)
                    yield "move", view, right, chance
                    if right == "hit":
                        hitting.append((hand, chance))
            hands = _after_a_hit(hitting)


def _first_hands() -> Iterator[tuple[Hand, float]]:
    for hand in FIRST_HANDS:
        if not hand.natural:
            first, second = hand.cards
            yield hand, _CHANCE_OF[first] * _CHANCE_OF[second] * (1 if first == second else 2)


def _after_a_hit(hands: list[tuple[Hand, float]]) -> list[tuple[Hand, float]]:
    """One hand for each total that these can become, with the chance of that total."""
    examples: dict[tuple[int, bool], Hand] = {}
    chances: defaultdict[tuple[int, bool], float] = defaultdict(float)
    for hand, chance in sorted(hands, key=lambda each: -each[1]):
        for card, card_chance in _CHANCE_OF.items():
            after = hand.plus(card)
            examples.setdefault((after.total, after.soft), after)
            chances[after.total, after.soft] += chance * card_chance
    return [(examples[total], chance) for total, chance in chances.items()]
