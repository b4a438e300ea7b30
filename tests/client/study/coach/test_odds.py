"""Positions as typed and as met at a table: what is refused, and what each rule changes."""

import random

import pytest
from msgspec.structs import replace

from upcard_client.study.coach.odds import answer_values, evaluate, insurance_value
from upcard_client.study.coach.positions import position
from upcard_client.study.coach.shoe import OddsError
from upcard_protocol.cards import DECK, CardsError
from upcard_protocol.hands import hand_of
from upcard_protocol.rules import PRESETS, Rules
from upcard_protocol.strategy import View

CASINO, ONE_DECK = Rules(), Rules(decks=1)
ALL_BUT_TENS = "A A A " + "2 3 4 5 6 7 8 9 " * 3 + "2 3 4 5 6 7"


@pytest.mark.parametrize(
    ("rules", "typed", "error", "message"),
    [
        (ONE_DECK, ("A A", "A", "A A"), CardsError, "Too many of A"),
        (ONE_DECK, ("KS 2", "KS"), CardsError, "Too many of KS"),
        (ONE_DECK, ("T T", "K", "T " * 14), CardsError, "Too many ten-value cards"),
        (CASINO, ("T X", "5"), CardsError, "'X' is not a card"),
        (CASINO, ("T", "5"), OddsError, "at least two cards"),
        (CASINO, ("T 9 5", "5"), OddsError, "bust, with 24"),
        (CASINO, ("T 9", ""), OddsError, "exactly one card"),
        (CASINO, ("T 9", "5 5"), OddsError, "exactly one card"),
        (PRESETS["duel"], ("T 9", "5"), OddsError, "duel"),
        (ONE_DECK, ("8 9", "A", ALL_BUT_TENS), OddsError, "natural"),
    ],
)
def test_impossible_positions_are_refused(
    rules: Rules, typed: tuple[str, ...], error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=message):
        position(rules, *typed)


def test_a_bare_ten_is_any_ten_value_card() -> None:
    view = position(ONE_DECK, "10, t", "TS", "K " + "T " * 12)
    assert view.seen[9:] == (4, 4, 4, 4)
    assert [card[0] for card in view.cards] == ["T", "T"]


def test_a_view_with_no_hand_is_refused() -> None:
    with pytest.raises(OddsError, match="no hand"):
        evaluate(View(CASINO, 100))


def test_moves_come_in_order_and_the_best_is_named() -> None:
    assert list(evaluate(position(CASINO, "8 8", "T")).ev) == [
        *("stand", "hit", "double", "split", "surrender")
    ]
    odds = evaluate(position(CASINO, "T 6", "T"))
    assert (odds.best, odds.ev["surrender"], odds.may_run_out) == ("surrender", -0.5, False)
    assert list(evaluate(position(PRESETS["classic"], "8 8", "T")).ev) == ["stand", "hit"]


def test_a_natural_is_worth_its_payout_unless_the_dealer_may_push() -> None:
    assert evaluate(position(Rules(blackjack_pays="6:5"), "A K", "A")).ev == {"stand": 1.2}
    european = evaluate(position(PRESETS["european"], "A K", "A"))
    assert european.ev == pytest.approx({"stand": 1.5 * (1 - 95 / 309)})


def test_21_on_a_split_hand_is_no_natural() -> None:
    view = position(CASINO, "A K", "9")
    split = replace(view, hand=hand_of(view.cards, from_split=True), moves=(), hands_held=2)
    assert 0.9 < evaluate(split).ev["stand"] < 1


def test_with_no_hole_card_a_certain_natural_takes_everything() -> None:
    odds = evaluate(
        position(Rules(decks=1, hole_card=False, surrender=False), "8 9", "A", ALL_BUT_TENS)
    )
    assert (odds.ev["stand"], odds.ev["double"]) == pytest.approx((-1, -2))


def test_a_peek_that_the_count_contradicts_still_has_an_answer() -> None:
    view = position(Rules(decks=1, hole_card=False, surrender=False), "8 9", "A", ALL_BUT_TENS)
    odds = evaluate(replace(view, rules=ONE_DECK))
    assert odds.may_run_out
    assert -1 < odds.ev["stand"] < 0


def split_of(view: View) -> float:
    return evaluate(view).ev["split"]


@pytest.mark.parametrize("held", [2, 3])
def test_hands_already_held_limit_resplits(held: int) -> None:
    view = position(CASINO, "8 8", "6")
    fewer = position(Rules(split_hands=5 - held), "8 8", "6")
    assert split_of(replace(view, hands_held=held)) == split_of(fewer) < split_of(view)


def test_a_split_with_the_last_chips_can_neither_double_nor_split_again() -> None:
    view = position(CASINO, "8 8", "6")
    poor = replace(view, hand=hand_of(view.cards, bet=10), chips=19.5)
    plain = position(Rules(split_hands=2, double_after_split=False), "8 8", "6")
    assert split_of(poor) == split_of(plain)
    assert split_of(replace(poor, chips=30)) == split_of(view)


def test_tens_are_not_split_again_where_that_loses() -> None:
    once = split_of(position(Rules(split_hands=2), "T T", "6"))
    assert split_of(position(CASINO, "T T", "6")) == once


def test_insurance_pays_once_a_third_of_the_unseen_cards_are_tens() -> None:
    assert insurance_value(position(ONE_DECK, "2 3", "A")) == pytest.approx(-1 / 98)
    assert insurance_value(position(ONE_DECK, "2 3", "A", "4")) == pytest.approx(0)
    assert insurance_value(position(ONE_DECK, "2 3", "A", "4 5")) > 0


@pytest.mark.filterwarnings("error")
def test_every_depth_of_a_deck_has_values_within_the_stakes() -> None:
    chance = random.Random(1)
    for left in [*range(25)] * 8:
        rank = chance.choice("A2358T")
        rest = [card for card in DECK if card not in (rank + "S", rank + "H")]
        chance.shuffle(rest)
        rules = Rules(decks=1, hole_card=False, resplit_aces=True, surrender=False)
        view = position(rules, f"{rank}S {rank}H", rest[0], " ".join(rest[1 + left :]))
        odds = evaluate(replace(view, rules=replace(rules, hole_card=chance.random() < 0.5)))
        stakes = {"double": 2, "split": 8}
        assert all(abs(ev) <= stakes.get(move, 1) + 1e-9 for move, ev in odds.ev.items()), view
        assert 0 <= odds.bust <= 1
        assert odds.may_run_out or left > 3


def test_playing_on_counts_insurance_where_that_gains() -> None:
    view = position(Rules(decks=1, early_surrender="any"), "2 3", "A", "4 5 6 7")
    without = replace(view, rules=replace(view.rules, insurance=False))
    gain = answer_values("surrender", view)["no"] - answer_values("surrender", without)["no"]
    assert gain == pytest.approx(insurance_value(view)) and gain > 0


def test_burned_cards_change_no_value_but_bring_the_shoes_end_nearer() -> None:
    seen = " ".join(card for card in DECK[:48] if card not in ("TS", "6S", "7S"))
    plain, burned = (
        evaluate(position(Rules(decks=1, burn=n), "TS 6S", "7S", seen)) for n in (0, 3)
    )
    assert (plain.ev, plain.may_run_out, burned.may_run_out) == (burned.ev, False, True)


def test_the_hands_of_a_split_share_the_one_bet_that_a_late_natural_takes() -> None:
    view = position(Rules(hole_card=False, surrender=False, original_bets_only=True), "8 9", "T")
    one, two = (evaluate(replace(view, hands_held=held)).ev["stand"] for held in (1, 2))
    assert two - one == pytest.approx(24 / 309 / 2)
