"""Every hand that a seat can hold, as a state machine that the table's own rules work out."""

from dataclasses import dataclass
from functools import lru_cache

from upcard_client.lab.kernel.compiled import BUST, CHARLIE, LOST, NATURAL
from upcard_client.study.coach.chart import pair_row
from upcard_client.study.coach.shoe import VALUES
from upcard_protocol.cards import DECK
from upcard_protocol.hands import Hand, hand_of, is_charlie, moves_on_offer
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View

_MAX_CARDS = 7
"""Neither a rule nor a chart tells longer hands apart."""
_A_BUST_HAND = hand_of(("TS", "TS", "TS"))


@dataclass(frozen=True)
class HandState:
    """A hand that stands for all those that play the same, and the states that it leads to."""

    hand: Hand
    hands_held: int
    strength: int
    after: tuple[int, ...]
    """For each card drawn, from an ace to a ten."""
    half: int
    """One card of the pair, once it is split."""
    at_max_hands: int
    """The same hand, when the seat may not split again."""

    def view(self, rules: Rules, up: int) -> View:
        """What a strategy sees with this hand, but for the count. It has chips for any move."""
        moves = _moves(rules, self.hand, self.hands_held, up)
        dealer = hand_of([DECK[up - 1]])
        return View(
            rules, 0, hand=self.hand, dealer=dealer, moves=moves, hands_held=self.hands_held
        )


@lru_cache(maxsize=4)
def hand_states(rules: Rules) -> tuple[HandState, ...]:
    """The states by their numbers. The first two are no cards, and bust."""
    found: list[tuple[Hand, int]] = []
    numbers: dict[object, int] = {}

    def number(hand: Hand, held: int) -> int:
        key = _state_key(rules, hand, held)
        if key not in numbers:
            numbers[key] = len(found)
            found.append((hand, held))
        return numbers[key]

    number(Hand(), 1)
    number(_A_BUST_HAND, 1)
    states = []
    for hand, held in found:  # it grows as new states are met
        may_split = "split" in _moves(rules, hand, held)
        may_draw = len(hand.cards) < 2 or _moves(rules, hand, held)
        states.append(
            HandState(
                hand,
                held,
                strength=_strength(rules, hand),
                after=tuple(
                    number(hand.plus(DECK[value - 1]), held) if may_draw else BUST
                    for value in VALUES
                ),
                half=number(hand_of(hand.cards[:1], from_split=True), 2) if may_split else BUST,
                at_max_hands=number(hand, rules.split_hands),
            )
        )
    return tuple(states)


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
