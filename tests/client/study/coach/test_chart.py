"""Looking moves up in a chart."""

from itertools import combinations_with_replacement, product

import pytest
from msgspec.structs import replace

from upcard_client.study.coach.chart_cache import chart_for
from upcard_client.study.coach.odds import evaluate
from upcard_client.study.coach.positions import position
from upcard_client.study.coach.shoe import OddsError
from upcard_protocol.cards import DECK
from upcard_protocol.hands import hand_of, moves_on_offer
from upcard_protocol.rule_checks import RulesError, rules_of_play
from upcard_protocol.rules import PRESETS, Rules
from upcard_protocol.strategy import View

pytestmark = pytest.mark.usefixtures("charts")

EUROPEAN = PRESETS["european"]


@pytest.mark.parametrize(
    ("hand", "up", "withheld", "move"),
    [
        ("A 7", "4", "", "double"),
        ("A 7", "4", "double", "stand"),
        ("A 3 4", "4", "", "stand"),
        ("T 6", "K", "", "surrender"),
        ("T 4 2", "K", "", "hit"),
        ("5 6", "A", "", "hit"),
        ("K Q", "6", "", "stand"),
        ("2 2", "5", "", "split"),
        ("2 2", "5", "split double", "hit"),
        ("A A", "6", "split double", "hit"),
        ("8 8", "6", "split", "stand"),
    ],
)
def test_the_first_letter_on_offer_is_played(hand: str, up: str, withheld: str, move: str) -> None:
    view = position(Rules(), hand, up)
    view = replace(view, moves=tuple(one for one in view.moves if one not in withheld.split()))
    assert chart_for(Rules()).move(view) == move


def test_the_move_is_always_on_offer() -> None:
    rules = replace(EUROPEAN, split_hands=4, resplit_aces=True)
    strategy, values = chart_for(rules), DECK[:10]
    hands = [cards for size in (2, 3) for cards in combinations_with_replacement(values, size)]
    for cards, up, held, can_pay in product(hands, values, (1, 2, 4), (True, False)):
        hand = hand_of(cards, from_split=held > 1)
        if moves := moves_on_offer(rules, hand, held, can_pay):
            view = View(rules, 0, hand=hand, dealer=hand_of([up]), moves=moves, hands_held=held)
            assert strategy.move(view) in moves


def test_with_no_hole_card_less_is_staked_against_a_ten_or_an_ace() -> None:
    european = chart_for(EUROPEAN)
    assert european.hard[11][-3:] == ("Dh", "H", "H")
    assert european.pairs[8][-3:] == ("Ph", "H", "H")
    assert european.pairs[1][-2:] == ("Ph", "H")


def test_with_no_hole_card_the_edge_is_the_mean_of_the_best_moves() -> None:
    rules = Rules(decks=1, hole_card=False, double="9-11", split_hands=1, surrender=False)
    edge = 0.0
    for up, (first, second) in product(
        "A23456789T", combinations_with_replacement("A23456789T", 2)
    ):
        ways, dealt = 1 if first == second else 2, ""
        for card in (up, first, second):
            ways *= (16 if card == "T" else 4) - dealt.count(card)
            dealt += card
        edge += ways * max(evaluate(position(rules, f"{first} {second}", up)).ev.values())
    assert chart_for(rules).edge == pytest.approx(edge / (52 * 51 * 50), abs=1e-12)


@pytest.mark.parametrize(
    ("hand", "move"), [("T 5", "stand"), ("T 3 2", "stand"), ("8 3 2 2", "hit"), ("A 2 2 5", "hit")]
)
def test_one_card_short_of_a_charlie_a_hand_hits_where_others_stand(hand: str, move: str) -> None:
    rules = Rules(charlie=5, split_hands=2)
    assert chart_for(rules).move(position(rules, hand, "6")) == move


@pytest.mark.parametrize(
    ("hand", "up", "surrenders"),
    [
        ("T 4", "K", True),
        ("T 3", "T", False),
        ("8 8", "T", True),
        ("T 7", "A", True),
        ("A 5", "A", False),
        ("4 4", "A", False),
        ("3 3", "A", True),
    ],
)
def test_early_surrender_is_as_published(hand: str, up: str, surrenders: bool) -> None:
    rules = Rules(early_surrender="any", split_hands=2)
    assert chart_for(rules).surrender_early(position(rules, hand, up)) == surrenders


def test_every_rule_that_is_not_marked_otherwise_is_in_the_caches_key() -> None:
    changed = Rules(charlie=6, hit_split_aces=True, early_surrender="ten", original_bets_only=True)
    assert rules_of_play(replace(changed, burn=2, seats=3, min_bet=50)) == changed


def test_rules_that_no_file_could_give_are_refused() -> None:
    with pytest.raises(RulesError, match="decks cannot be 99"):
        chart_for(Rules(decks=99))
    view = replace(position(Rules(), "T 6", "T"), rules=Rules(hole_card=False))
    with pytest.raises(RulesError, match="hole_card"):
        evaluate(view)


def test_the_duel_has_no_chart() -> None:
    with pytest.raises(OddsError, match="duel"):
        chart_for(PRESETS["duel"])
