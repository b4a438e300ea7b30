"""The drills that deal a hand: basic strategy, and a plan's index plays."""

from dataclasses import replace
from itertools import pairwise
from random import Random

from upcard_client.output.errors import WrongUsage
from upcard_client.output.wording import ANSWER_KEYS, ranks_of, sentence, total_of
from upcard_client.study.coach.chart import UP_CARDS, Cells, Spot, pair_row, total_row
from upcard_client.study.coach.reasons import reason_to
from upcard_client.study.coach.shoe import ACE, up_value
from upcard_client.study.plans.counts import signed_count
from upcard_client.study.plans.drawing import short_cell
from upcard_client.study.plans.plan import Plan, play_name
from upcard_client.study.plans.player import PlanPlayer
from upcard_client.study.review.wording import (
    CLOSE,
    NOTICEABLE,
    answer_name,
    gerund_of,
    share_of_bet,
)
from upcard_client.study.trainer.flashcards import Flashcard, decisions_met, flashcards
from upcard_client.study.trainer.questions import ChartRow, Drill, DrillQuestion, count_in_words
from upcard_protocol.cards import DECK, VALUE, Card
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View

INSURANCE = "insurance"
_NEAR_TO_SURRENDER = 0.08
"""The surrender drill also asks near misses, or it would have only one answer."""


class StrategyDrill(Drill):
    """Flash cards for a chart."""

    name = "strategy"
    instructions = "Choose the best play. Guess if you must: a miss shows the answer, and why."

    def __init__(self, rules: Rules, plan: Plan, only: str | None) -> None:
        every = flashcards(rules, plan)
        self.cards = {item: card for item, card in every.items() if _is_among(card, only)}
        if not self.cards:
            raise WrongUsage(f"These rules leave nothing to drill in {only}. Try --rules casino.")
        self.weights = {item: card.weight for item, card in self.cards.items()}
        self._cells = plan.chart.completed(rules)

    def question(self, item: str, rng: Random) -> DrillQuestion:
        card = self.cards[item]
        view = rng.choice(card.views)
        asked = _explained(_about_hand(view, rng, item, card.right), card, view)
        if card.kind == "surrender":
            text = f"{asked.text}: surrender before the peek?"
            return replace(asked, text=text, meanings={"yes": "surrender", "no": "play on"})
        return replace(asked, row=_row(self._cells, view))


def _explained(asked: DrillQuestion, card: Flashcard, view: View) -> DrillQuestion:
    """Add the reason and the cost of each wrong answer, or say that the user's chart is wrong."""
    best = max(card.values, key=card.values.__getitem__)
    if (gain := card.values[best] - card.values[card.right]) > CLOSE:
        name = answer_name(card.kind, best)
        why = f"Your chart says so, though {name} is better by {share_of_bet(gain)}."
        return replace(asked, why=why)
    costs = {one: _cost(card, one) for one in card.values if one != card.right}
    return replace(asked, why=reason_to(card.kind, card.right, view), costs=costs)


def _cost(card: Flashcard, answer: str) -> str:
    loss = card.loss(answer)
    margin = f"{share_of_bet(loss)} worse" if loss >= NOTICEABLE else "about as good"
    return f"{sentence(gerund_of(card.kind, answer))} is {margin}."


def _is_among(card: Flashcard, only: str | None) -> bool:
    if only == "surrender":
        giving_up = "yes" if card.kind == "surrender" else "surrender"
        return giving_up in card.values and card.loss(giving_up) < _NEAR_TO_SURRENDER
    return only is None or card.name.startswith(only.removesuffix("s"))


class IndexDrill(Drill):
    """A plan's index plays and its insurance, each asked at a count on either side of its index."""

    name = "indices"
    instructions = "A counter leaves the chart when the count is high or low enough. What now?"

    def __init__(self, rules: Rules, plan: Plan) -> None:
        plan = plan.under(rules)
        self._plan, self._player = plan, PlanPlayer(plan)
        self._cells = plan.chart.completed(rules)
        self._views_by_index: dict[str, dict[int, list[View]]] = {}
        """By play and index, the hands of the fewest cards whose move changes there."""
        for kind, view, _, _ in decisions_met(rules, plan):
            if kind == "move" and (spot := self._player.play_for(view)):
                self._add_indices(spot, view)
        items = list(self._views_by_index)
        if plan.insure is not None and rules.offers_insurance:
            items.append(INSURANCE)
        if not items:
            raise WrongUsage("This plan has no index plays for these rules. Try --plan hi-lo.")
        self.weights = dict.fromkeys(items, 1.0)

    def question(self, item: str, rng: Random) -> DrillQuestion:
        """The play, at a count within two of its index."""
        if item == INSURANCE:
            return self._about_insurance(rng)
        index, views = rng.choice(list(self._views_by_index[item].items()))
        view, count = rng.choice(views), index + rng.randint(-2, 1)
        lowest = min(self._views_by_index[item]) - 1
        steps = (
            f"{self._player.move(view, at)} from {signed_count(at)}"
            for at in sorted(self._views_by_index[item])
        )
        why = f"With {item}: {self._player.move(view, lowest)}, but {', and '.join(steps)}."
        asked = _about_hand(view, rng, item, self._player.move(view, count))
        text = f"{asked.text}, at {count_in_words(self._plan.count, count)}"
        return replace(asked, text=text, why=why, row=_row(self._cells, view))

    def _add_indices(self, spot: Spot, view: View) -> None:
        for below, index in pairwise(self._plan.plays[spot].counts):
            if self._player.move(view, below) != self._player.move(view, index):
                views = self._views_by_index.setdefault(play_name(spot), {}).setdefault(index, [])
                if not views or len(view.cards) == len(views[0].cards):
                    views.append(view)

    def _about_insurance(self, rng: Random) -> DrillQuestion:
        index = self._plan.insure or 0
        count = index + rng.randint(-2, 1)
        return DrillQuestion(
            item=INSURANCE,
            text=f"The dealer shows an ace, at {count_in_words(self._plan.count, count)}: insure?",
            correct="yes" if count >= index else "no",
            why=f"Insure from {signed_count(index)}.",
            options={"y": "yes", "n": "no"},
            meanings={"yes": "insure", "no": "decline"},
            dealer=(_any_card(ACE, rng),),
        )


def _about_hand(view: View, rng: Random, item: str, correct: str) -> DrillQuestion:
    hand = [_any_card(VALUE[card], rng) for card in view.cards]
    if len(hand) == 2:
        rng.shuffle(hand)
    dealer = (_any_card(up_value(view), rng),)
    return DrillQuestion(
        item=item,
        text=f"{ranks_of(hand)} ({total_of(view.hand)}) against {ranks_of(dealer)}",
        correct=correct,
        options={ANSWER_KEYS[move]: move for move in view.moves},
        hand=tuple(hand),
        dealer=dealer,
    )


def _row(cells: Cells, view: View) -> ChartRow:
    up, hand = up_value(view), view.hand
    rows = (pair_row(hand), total_row(hand, len(hand.cards)), total_row(hand))
    row = next(row for row in rows if row and (row, up) in cells)
    return ChartRow(str(row), tuple(short_cell(cells[row, each]) for each in UP_CARDS), up)


def _any_card(value: int, rng: Random) -> Card:
    return rng.choice([card for card in DECK if VALUE[card] == value])
