"""Hands as numbers, and what basic strategy does with each, so that numpy can play many at once."""

from functools import lru_cache
from itertools import product

import numpy as np
from msgspec.structs import replace

from upcard_client.study.coach.chart import Chart
from upcard_client.study.coach.chart_cache import chart_for
from upcard_client.study.coach.shoe import MOVES, TEN, up_value, values_of
from upcard_protocol.cards import DECK
from upcard_protocol.hands import Hand, dealer_hits, hand_of, is_charlie, moves_on_offer
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View

STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(len(MOVES))
"""Places in `MOVES`."""

_CARDS = DECK[:TEN]
"""One card of each value. A card's number is its place here."""


class Playbook:
    """Arrays that are indexed by a hand's `number`. Hands that play alike share a number."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._hands: list[Hand] = []
        self._numbers: dict[object, int] = {}
        self.number(Hand())
        self.number(Hand(from_split=True))
        hands = self._hands
        # The list grows as this loop comes upon new hands.
        plus = [[self.number(h.plus(c) if h.total <= 21 else h) for c in _CARDS] for h in hands]
        self.plus = np.array(plus)
        """By hand and card, the hand that they make."""
        self.half = np.array([self.number(hand_of(h.cards[:1], from_split=True)) for h in hands])
        """What a split leaves of a pair."""
        self.total = np.array([hand.total for hand in hands])
        self.natural = np.array([hand.natural for hand in hands])
        self.charlie = np.array([is_charlie(rules, len(h.cards), h.total) for h in hands])
        soft_17 = rules.dealer_hits_soft_17
        self.dealer_hits = np.array([dealer_hits(h.total, h.soft, soft_17) for h in hands])

        chart, ups = chart_for(rules), [hand_of([card]) for card in _CARDS]
        views = [View(rules, 0, hand=hand, dealer=up) for hand in hands for up in ups]
        moves = [_move(chart, *each) for each in product(views, (False, True), (False, True))]
        self.move = np.reshape(moves, (len(hands), len(ups), 2, 2))
        """By hand, up card, whether a second bet can be paid, and whether a hand can be added."""
        early = [len(view.cards) == 2 and chart.surrender_early(view) for view in views]
        self.surrenders_early = np.reshape(early, (len(hands), len(ups)))
        """By hand and up card."""

    def number(self, hand: Hand) -> int:
        size = min(len(hand.cards), max(3, self._rules.charlie))
        likeness = values_of(hand.cards) if size <= 2 else (hand.total, hand.soft)
        number = self._numbers.setdefault((size, likeness, hand.from_split), len(self._hands))
        if number == len(self._hands):
            self._hands.append(Hand(hand.cards, hand.total, hand.soft, from_split=hand.from_split))
        return number


playbook_for = lru_cache(maxsize=8)(Playbook)


def _move(chart: Chart, view: View, can_pay: bool, has_room: bool) -> int:
    rules, hand = view.rules, view.hand
    if len(hand.cards) < 2:
        return HIT
    held = 1 if has_room else rules.split_hands
    moves = moves_on_offer(rules, hand, held, can_pay, up_value(view))
    return MOVES.index(chart.move(replace(view, moves=moves))) if moves else STAND
