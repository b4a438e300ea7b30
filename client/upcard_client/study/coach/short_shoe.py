"""Move values for a shoe so short that one hand and the dealer might empty it.

Then the order of the cards matters, which the solver's method cannot allow for, but few hands are
possible, so they are followed card by card. Values are joint, as in the solver.
"""

from collections.abc import Iterator

from upcard_client.study.coach.shoe import ACE, Composition, best_total, natural_chance, without
from upcard_client.study.coach.splits import moves_after_split
from upcard_protocol.hands import dealer_hits, is_charlie
from upcard_protocol.rules import Rules


class ShortShoe:
    """Plays out the last cards of a shoe, and after them cards in the proportions of `discards`."""

    def __init__(self, rules: Rules, up: int, discards: Composition) -> None:
        self._rules, self._up, self._discards = rules, up, discards
        self._best_values: dict[tuple[Composition, int, bool, int], float] = {}
        self._showdowns: dict[tuple[Composition, int, int, bool], float] = {}

    def values(self, shoe: Composition, *cards: int) -> dict[str, float]:
        """The joint value of standing, hitting and doubling. `shoe` is without the `cards`."""
        hard, has_ace, size = sum(cards), ACE in cards, len(cards)
        hit = double = 0.0
        for value, chance, rest in self._player_draws(shoe):
            after = (rest, hard + value, has_ace or value == ACE, size + 1)
            hit += chance * self._best(*after)
            double += chance * (2 * self._stand(*after) + self._returned(rest))
        return {"stand": self._stand(shoe, hard, has_ace, size), "hit": hit, "double": double}

    def split(self, shoe: Composition, pair: int) -> float:
        """Twice the joint value of the first hand of a split. `shoe` is without the pair."""
        one_hand = 0.0
        for second, chance, rest in self._player_draws(shoe):
            values = self.values(rest, pair, second)
            moves = moves_after_split(self._rules, pair, second)
            one_hand += chance * max(values[move] for move in moves)
        return 2 * one_hand + self._returned(shoe)

    def bust(self, shoe: Composition, hard: int) -> float:
        """The joint chance that one more card busts this hard total."""
        draws = self._player_draws(shoe)
        return sum(
            chance * self._played(rest) for value, chance, rest in draws if hard + value > 21
        )

    def _played(self, shoe: Composition) -> float:
        """The chance that no peek ends the round."""
        return 1 - self._natural(shoe) if self._rules.hole_card else 1.0

    def _returned(self, shoe: Composition) -> float:
        """The chance that a dealer's natural gives an added bet back."""
        rules = self._rules
        return self._natural(shoe) if rules.original_bets_only and not rules.hole_card else 0.0

    def _natural(self, shoe: Composition) -> float:
        return natural_chance(shoe if any(shoe) else self._discards, self._up)

    def _draws(
        self, shoe: Composition, held_back: int = 0
    ) -> Iterator[tuple[int, float, Composition]]:
        dry = sum(shoe) <= held_back
        source = self._discards if dry else shoe
        cards = sum(source)
        for value, count in enumerate(source, ACE):
            if count:
                yield value, count / cards, shoe if dry else without(shoe, value)

    def _player_draws(self, shoe: Composition) -> Iterator[tuple[int, float, Composition]]:
        # The last unseen card is the one lying face down.
        return self._draws(shoe, held_back=int(self._rules.hole_card))

    def _best(self, shoe: Composition, hard: int, has_ace: bool, size: int) -> float:
        key = (shoe, hard, has_ace, size)
        if key not in self._best_values:
            best = self._stand(*key)
            if best_total(hard, has_ace) < 21 and not is_charlie(self._rules, size, hard):
                hit = sum(
                    chance * self._best(rest, hard + value, has_ace or value == ACE, size + 1)
                    for value, chance, rest in self._player_draws(shoe)
                )
                best = max(best, hit)
            self._best_values[key] = best
        return self._best_values[key]

    def _stand(self, shoe: Composition, hard: int, has_ace: bool, size: int) -> float:
        if hard > 21:
            return -self._played(shoe)
        if is_charlie(self._rules, size, hard):
            return 1 - self._natural(shoe) * (1 if self._rules.hole_card else 2)
        # Totals below 17 all have the same value, so they share a cached one.
        total = max(best_total(hard, has_ace), 16)
        return self._showdown(shoe, total, self._up, self._up == ACE)

    def _showdown(self, shoe: Composition, player: int, hard: int, has_ace: bool) -> float:
        """The value of the player's total while the dealer has `hard` and is to draw."""
        key = (shoe, player, hard, has_ace)
        if key not in self._showdowns:
            expected = 0.0
            for value, chance, rest in self._draws(shoe):
                hand = (hard + value, has_ace or value == ACE)
                total = best_total(*hand)
                if total == 21 and hard == self._up:
                    expected -= 0 if self._rules.hole_card else chance
                elif dealer_hits(total, total != hand[0], self._rules.dealer_hits_soft_17):
                    expected += chance * self._showdown(rest, player, *hand)
                elif total != player:
                    expected += chance if total > 21 or total < player else -chance
            self._showdowns[key] = expected
        return self._showdowns[key]
