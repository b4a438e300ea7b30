"""The coach against a slow, literal model of the game, where the reference figures do not reach.

The model shares no code with the coach. It deals a real hole card and uses conditional chances.
"""

import random
from collections import Counter
from functools import cache

import pytest
from msgspec.structs import replace

from upcard_client.study.coach.odds import Odds, answer_values, evaluate
from upcard_client.study.coach.positions import position
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View

Cards = tuple[int, ...]
DECK = (*range(1, 10), 10, 10, 10, 10) * 4


@cache
def total(cards: Cards) -> int:
    return sum(cards) + 10 * (1 in cards and sum(cards) < 12)


def less(cards: Cards, *taken: int) -> Cards:
    rest = sorted(cards)
    for card in taken:
        rest.remove(card)
    return tuple(rest)


class Model:
    def __init__(self, rules: Rules, up: int, hand: Cards, unseen: Cards) -> None:
        self.rules, self.up = rules, up
        self.discards = less(DECK * rules.decks, up, *hand, *unseen)
        self.ran_out = False
        self.deal, self.holes, self.draws = (
            cache(self._deal),
            cache(self._holes),
            cache(self._draws),
        )
        self.finish, self.best = cache(self._finish), cache(self._best)

    def _deal(self, pile: Cards) -> list[tuple[int, float, Cards]]:
        self.ran_out |= not pile
        source = pile or self.discards
        counts = Counter(source).items()
        return [(card, copies / len(source), pile and less(pile, card)) for card, copies in counts]

    def _holes(self, unseen: Cards) -> list[tuple[Cards, float, Cards]]:
        """Each hand that the dealer may now hold, its chance, and the pile that goes with it."""
        if not self.rules.hole_card:
            return [((self.up,), 1.0, unseen)]
        hands = [((self.up, card), chance, pile) for card, chance, pile in self.deal(unseen)]
        hands = [hand for hand in hands if total(hand[0]) != 21]
        peeked = sum(chance for _, chance, _ in hands)
        return [(cards, chance / peeked, pile) for cards, chance, pile in hands]

    def _draws(self, unseen: Cards) -> list[tuple[int, float, Cards]]:
        chances: dict[tuple[int, Cards], float] = {}
        for _, weight, pile in self.holes(unseen):
            for card, chance, _ in self.deal(pile):
                key = card, less(unseen, card) if pile else unseen
                chances[key] = chances.get(key, 0) + weight * chance
        return [(card, chance, rest) for (card, rest), chance in chances.items()]

    def _finish(self, player: int, dealer: Cards, pile: Cards) -> float:
        score = total(dealer)
        if score == 21 and len(dealer) == 2:
            return -1
        if score < 17 or (score == 17 and sum(dealer) == 7 and self.rules.dealer_hits_soft_17):
            return sum(
                chance * self.finish(player, tuple(sorted((*dealer, card))), rest)
                for card, chance, rest in self.deal(pile)
            )
        return 1 if score > 21 else (player > score) - (player < score)

    def stand(self, hand: Cards, unseen: Cards) -> float:
        if total(hand) > 21:
            return -1
        if len(hand) == self.rules.charlie:
            return 1 - 2 * self.natural(unseen)
        player = max(total(hand), 16)  # lower totals fare the same, and so share the cache
        return sum(p * self.finish(player, held, pile) for held, p, pile in self.holes(unseen))

    def natural(self, unseen: Cards) -> float:
        """The chance that the dealer's next card makes a natural."""
        if self.rules.hole_card:
            return 0
        return sum(p for card, p, _ in self.deal(unseen) if total((self.up, card)) == 21)

    def refund(self, unseen: Cards) -> float:
        return self.natural(unseen) if self.rules.original_bets_only else 0

    def hit(self, hand: Cards, unseen: Cards) -> float:
        draws = self.draws(unseen)
        return sum(p * self.best(tuple(sorted((*hand, card))), rest) for card, p, rest in draws)

    def double(self, hand: Cards, unseen: Cards) -> float:
        return sum(
            p * (2 * self.stand((*hand, card), rest) + self.refund(rest))
            for card, p, rest in self.draws(unseen)
        )

    def _best(self, hand: Cards, unseen: Cards) -> float:
        stand = self.stand(hand, unseen)
        finished = total(hand) >= 21 or len(hand) == self.rules.charlie
        return stand if finished else max(stand, self.hit(hand, unseen))

    def split_once(self, pair: int, unseen: Cards) -> float:
        value = 0.0
        for card, chance, rest in self.draws(unseen):
            hand = (pair, card)
            if (pair == 1 and not self.rules.hit_split_aces) or total(hand) == 21:
                value += chance * self.stand(hand, rest)
            elif pair == 1:
                value += chance * self.best(hand, rest)
            else:
                value += chance * max(self.best(hand, rest), self.double(hand, rest))
        return 2 * value + self.refund(unseen)

    def split_aces(self, limit: int, done: Cards, waiting: int, unseen: Cards) -> float:
        """All the hands dealt out in turn, splitting again whenever that is allowed."""
        if not waiting:
            return sum(self.stand((1, card), unseen) for card in done)
        value = 0.0
        for card, chance, rest in self.draws(unseen):
            if card == 1 and len(done) + waiting < limit:
                value += chance * self.split_aces(limit, done, waiting + 1, rest)
            else:
                value += chance * self.split_aces(limit, (*done, card), waiting - 1, rest)
        return value


def view_of(rules: Rules, hand: Cards, model: Model) -> View:
    texts = (
        " ".join("A" if card == 1 else str(card) for card in cards)
        for cards in (hand, (model.up,), model.discards)
    )
    return position(rules, *texts)


def both(rules: Rules, hand: Cards, up: int, unseen: Cards) -> tuple[Odds, Model]:
    model = Model(rules, up, hand, unseen)
    return evaluate(view_of(rules, hand, model)), model


ALL_TOGETHER = {"charlie": 5, "hit_split_aces": True, "original_bets_only": True}


@pytest.mark.parametrize("added", [{}, {"charlie": 5}, ALL_TOGETHER], ids=len)
@pytest.mark.parametrize("hole_card", [True, False])
@pytest.mark.parametrize("size", [0, 1, 2, 4, 6, 9, 14])
def test_small_shoes(size: int, hole_card: bool, added: dict) -> None:
    chance = random.Random(size)
    for hand, up in [
        ((8, 8), 1),
        ((10, 6), 10),
        ((1, 1), 6),
        ((1, 6), 1),
        ((4, 4), 10),
        ((5, 6), 3),
    ]:
        rules = Rules(
            decks=1,
            hole_card=hole_card,
            dealer_hits_soft_17=chance.random() < 0.5,
            split_hands=2,
            surrender=False,
            **added,
        )
        unseen = tuple(sorted(chance.sample(less(DECK, up, *hand), size)))
        if hole_card and {total((up, card)) for card in unseen} == {21}:
            continue
        odds, model = both(rules, hand, up, unseen)
        expected = {move: getattr(model, move)(hand, unseen) for move in ("stand", "hit", "double")}
        if hand[0] == hand[1]:
            expected["split"] = model.split_once(hand[0], unseen)
        bust = sum(p for card, p, _ in model.draws(unseen) if sum(hand) + card > 21)
        assert odds.ev == pytest.approx(expected, abs=1e-12), (hand, up, unseen)
        assert odds.bust == pytest.approx(bust, abs=1e-12)
        assert odds.may_run_out or not model.ran_out


@pytest.mark.parametrize(("hand", "up"), [((10, 6), 10), ((9, 5), 1), ((6, 5), 10)])
def test_a_full_deck_with_no_hole_card(hand: Cards, up: int) -> None:
    unseen = less(DECK, up, *hand)
    odds, model = both(Rules(decks=1, hole_card=False, surrender=False), hand, up, unseen)
    for move in ("stand", "hit", "double"):
        assert odds.ev[move] == pytest.approx(getattr(model, move)(hand, unseen), abs=1e-12)
    assert not odds.may_run_out


@pytest.mark.parametrize("hole_card", [True, False])
@pytest.mark.parametrize("up", [1, 6, 10])
@pytest.mark.parametrize("limit", [3, 4])
def test_resplit_aces_equal_all_the_hands_dealt_out(limit: int, up: int, hole_card: bool) -> None:
    rules = Rules(
        decks=2, resplit_aces=True, split_hands=limit, hole_card=hole_card, surrender=False
    )
    unseen = (1,) * 5 + (5,) * 3 + (8,) * 3 + (10,) * 7
    odds, model = both(rules, (1, 1), up, unseen)
    expected = max(model.split_aces(most, (), 2, unseen) for most in range(2, limit + 1))
    assert expected > model.split_once(1, unseen) + 0.001
    assert odds.ev["split"] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("house", [{}, {"hole_card": False}, {"hole_card": False, **ALL_TOGETHER}])
@pytest.mark.parametrize("up", [1, 10])
def test_playing_on_before_the_peek_is_worth_what_it_is_with_no_peek(house: dict, up: int) -> None:
    """A hand that only hits or stands loses one bet to a natural, whenever that is found."""
    rules = Rules(decks=1, early_surrender="any", double="never", insurance=False, **house)
    hand, unseen = (10, 2), (1, 1, 2, 3, 4, 5, 6, 7, 7, 8, 9, 9, 10, 10, 10)
    model = Model(replace(rules, hole_card=False), up, hand, unseen)
    best = model.best(hand, unseen)
    if rules.hole_card:
        best = max(best, -(1 + model.natural(unseen)) / 2)
    values = answer_values("surrender", view_of(rules, hand, model))
    assert values == pytest.approx({"yes": -0.5, "no": best}, abs=1e-12)
