"""The value of each move on any hand of a full shoe's first round. Charts and grading use it."""

import functools
from collections.abc import Collection

from msgspec.structs import replace

from upcard_client.study.coach.shoe import (
    SURRENDERED,
    Composition,
    as_if_peeking,
    full_shoe,
    natural_chance,
    without,
)
from upcard_client.study.coach.solver import Solution
from upcard_client.study.coach.splits import max_hands, split_value
from upcard_protocol.rules import Rules

_split_value = functools.lru_cache(maxsize=2000)(split_value)


class FullShoeValues:
    """Every hand against one up card, solved once. Cards are given by value, an ace being 1.

    `shoe` is what the round is dealt from, if that is not the rules' own decks.
    """

    def __init__(self, rules: Rules, up: int, shoe: Composition | None = None) -> None:
        self._rules, self._up = as_if_peeking(rules), up
        self.shoe = without(shoe or full_shoe(rules.decks), up)
        """The cards from which a hand is dealt."""
        self.solution = Solution(self._rules, up, self.shoe, ())

    def natural_chance(self, cards: tuple[int, ...]) -> float:
        """The chance that the dealer has a natural against this hand."""
        return natural_chance(without(self.shoe, *cards), self._up)

    def before_peek(
        self, cards: tuple[int, ...], moves: Collection[str], hands_held: int = 1
    ) -> dict[str, float]:
        """Each move's value in first bets, including the chance of losing to the dealer's peek."""
        lost_to_peek = self.natural_chance(cards) if self._rules.hole_card else 0.0
        joint = self.solution.values(*cards)
        joint["surrender"] = SURRENDERED * (1 - lost_to_peek)
        if "split" in moves:
            hands = max_hands(self._rules, cards[0]) - hands_held + 1
            # Surrender cannot change a split's value, so charts with and without it share that.
            rules = replace(self._rules, surrender=False, early_surrender="never")
            joint["split"] = _split_value(rules, self._up, self.shoe, cards[0], hands)
        return {move: joint[move] - lost_to_peek for move in moves}
