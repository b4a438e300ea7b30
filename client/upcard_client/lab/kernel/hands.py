"""Every hand that a seat can hold, as a state machine that the table's own rules work out."""

from functools import lru_cache

import numpy as np

from upcard_client.lab.kernel.compiled import BUST, CHARLIE, LOST, NATURAL, Record
from upcard_client.lab.kernel.records import GAME
from upcard_client.study.coach.chart import pair_row
from upcard_client.study.coach.shoe import VALUES
from upcard_protocol.cards import DECK
from upcard_protocol.hands import Hand, hand_of, is_charlie, moves_on_offer
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View

_MAX_CARDS = 7
"""Neither a rule nor a chart tells longer hands apart."""


Decision = tuple[int, int, View]
"""An up card and a state that has a move to choose, with what a strategy sees but for the count."""


@lru_cache(maxsize=4)
def hand_states(rules: Rules) -> tuple[Record, list[Decision]]:
    """A game in which only the hands' tables are filled in, and every decision in it.

    A state is a hand that stands for all those that play the same.
    """
    found: list[tuple[Hand, int]] = []
    numbers: dict[object, int] = {}

    def number(hand: Hand, held: int) -> int:
        key = _state_key(rules, hand, held)
        if key not in numbers:
            numbers[key] = len(found)
            found.append((hand, held))
        return numbers[key]

    number(Hand(), 1)  # NO_CARDS
    number(hand_of(("TS", "TS", "TS")), 1)  # BUST
    game, decisions = np.zeros(1, GAME)[0], []
    game["after"] = game["half"] = BUST
    for state, (hand, held) in enumerate(found):  # it grows as new states are met
        game["strength"][state] = _strength(rules, hand)
        moves = _moves(rules, hand, held)
        if moves or len(hand.cards) < 2:
            game["after"][state, 1:] = [number(hand.plus(DECK[card - 1]), held) for card in VALUES]
        if "split" in moves:
            game["half"][state] = number(hand_of(hand.cards[:1], from_split=True), 2)
        game["at_max_hands"][state] = number(hand, rules.split_hands)
        for up in VALUES:
            if moves := _moves(rules, hand, held, up):
                dealer = hand_of([DECK[up - 1]])
                view = View(rules, 0, hand=hand, dealer=dealer, moves=moves, hands_held=held)
                decisions.append((up, state, view))
    return game, decisions


def _moves(rules: Rules, hand: Hand, held: int, up: int = 0) -> tuple[str, ...]:
    return moves_on_offer(rules, hand, held, up=up) if len(hand.cards) >= 2 else ()


def _state_key(rules: Rules, hand: Hand, held: int) -> object:
    if hand.total > 21:
        return BUST
    size = min(len(hand.cards), _MAX_CARDS)
    just_split = hand.from_split and size <= 2
    return hand.total, hand.soft, size, just_split, pair_row(hand), _moves(rules, hand, held)


def _strength(rules: Rules, hand: Hand) -> int:
    if hand.total > 21:
        return LOST
    if hand.natural:
        return NATURAL
    return CHARLIE if is_charlie(rules, len(hand.cards), hand.total) else hand.total
