"""The value of standing, hitting and doubling on every hand that can grow from a given one.

Where the dealer peeks, values here are *joint* with "no dealer natural": a round in which the
dealer has one counts as 0. Joint values add up with the shoe's plain drawing chances, as if the
hole card were dealt last. Dividing by the chance of no natural is left to the caller.
"""

import numpy as np

from upcard_client.study.coach.dealer import (
    BUST,
    ENDINGS,
    NATURAL,
    Floats,
    Integers,
    dealer_showing,
)
from upcard_client.study.coach.shoe import COMPLETES_NATURAL, VALUES, Composition, best_total
from upcard_protocol.rules import Rules


def _every_hand() -> list[tuple[int, ...]]:
    hands: list[tuple[int, ...]] = [()]
    for value in VALUES:
        hands = [
            hand + (value,) * copies
            for hand in hands
            for copies in range((21 - sum(hand)) // value + 1)
        ]
    return sorted(hands, key=sum)


# A hand's number is its place among all the hands that are not bust, lowest hard total first.
_NUMBERS = {hand: number for number, hand in enumerate(_every_hand())}
BUSTED = len(_NUMBERS)
"""The number that all bust hands share."""


def number_of(*values: int) -> int:
    """Where the hand of these values is in the arrays of this module."""
    return _NUMBERS.get(tuple(sorted(values)), BUSTED)


COUNTS = np.array([[hand.count(value) for value in VALUES] for hand in _NUMBERS])
TOTALS = np.array([best_total(sum(hand), 1 in hand) for hand in _NUMBERS])
SIZES = COUNTS.sum(axis=1)
HARD = COUNTS @ np.array(VALUES)


def _successors() -> Integers:
    # No count reaches 32, so five bits for each value make one integer of a hand.
    places = 32 ** np.arange(len(VALUES))
    keys = COUNTS @ places
    order = keys.argsort()
    found = keys.searchsorted(keys[:, None] + places, sorter=order)
    return np.where(HARD[:, None] + VALUES > 21, BUSTED, order.take(found, mode="clip"))


NEXT = _successors()
"""At `[hand, value - 1]`, the hand that one more card of that value makes."""


def by_hard_total(hands: Integers) -> list[slice]:
    """Cut ascending hand numbers into runs of one hard total. A card leads to a later run."""
    cuts = (np.flatnonzero(np.diff(HARD[hands])) + 1).tolist()
    return [slice(*ends) for ends in zip([0, *cuts], [*cuts, len(hands)], strict=True)]


def _max_cards(rules: Rules) -> int:
    """A hand of this many cards wins as a Charlie. Without that rule, no hand can reach it."""
    return rules.charlie or 22


def stand_values(rules: Rules, up: int, hands: Integers, left: Integers) -> Floats:
    """The joint value of standing on each hand, with its row of `left` as the shoe."""
    payoffs = np.empty((len(hands), len(ENDINGS)))
    payoffs[:, :NATURAL] = np.sign(TOTALS[hands, None] - np.arange(17, 22))
    payoffs[SIZES[hands] >= _max_cards(rules), :NATURAL] = 1
    payoffs[:, NATURAL] = 0 if rules.hole_card else -1
    payoffs[:, BUST] = 1
    endings = dealer_showing(up, rules.dealer_hits_soft_17).endings(left)
    values: Floats = (endings * payoffs).sum(axis=1)
    return values


def bust_chances(rules: Rules, up: int, hands: Integers, left: Integers) -> Floats:
    """The joint chance that one more card busts each hand, with its row of `left` as the shoe."""
    cards = left.sum(axis=1, keepdims=True)
    chances = left / cards * (NEXT[hands] == BUSTED)
    if rules.hole_card and up in COMPLETES_NATURAL:
        needed = COMPLETES_NATURAL[up]
        still_left = left[:, needed - 1, None] - (np.array(VALUES) == needed)
        chances *= 1 - still_left / (cards - 1)
    busts: Floats = chances.sum(axis=1)
    return busts


class Solution:
    """Joint values for the hand `start` and all that it can become, by hand number.

    `shoe` still holds the cards of `start`, and must be too deep to run out.
    """

    def __init__(self, rules: Rules, up: int, shoe: Composition, start: tuple[int, ...]) -> None:
        max_cards = _max_cards(rules)
        possible = (COUNTS[number_of(*start)] <= COUNTS) & (np.array(shoe) >= COUNTS)
        self.hands = hands = np.flatnonzero(possible.all(axis=1) & (max_cards >= SIZES))
        self.stand, self.hit, self.double, self.bust, best = np.zeros((5, BUSTED + 1))

        left = np.array(shoe) - COUNTS[hands]
        draws = left / left.sum(axis=1, keepdims=True)
        self.stand[hands] = stand_values(rules, up, hands, left)
        self.bust[hands] = bust_chances(rules, up, hands, left)
        self.double[hands] = 2 * ((draws * self.stand[NEXT[hands]]).sum(axis=1) - self.bust[hands])
        for run in reversed(by_hard_total(hands)):
            level = hands[run]
            hit = (draws[run] * best[NEXT[level]]).sum(axis=1) - self.bust[level]
            stands_by_itself = (TOTALS[level] == 21) | (SIZES[level] == max_cards)
            self.hit[level] = np.where(stands_by_itself, -np.inf, hit)
            best[level] = np.maximum(self.stand[level], self.hit[level])

    def values(self, *cards: int) -> dict[str, float]:
        """The joint value of standing, hitting and doubling on the hand of these values."""
        hand = number_of(*cards)
        return {
            "stand": float(self.stand[hand]),
            "hit": float(self.hit[hand]),
            "double": float(self.double[hand]),
        }
