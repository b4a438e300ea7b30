"""The lessons, house rules and prompts say only what is true at a table."""

import pytest
from msgspec.structs import replace

from upcard_protocol.hands import Hand, hand_of
from upcard_protocol.lessons import house_rules, lessons_for, topics_due
from upcard_protocol.rules import PRESETS, Rules
from upcard_protocol.view import Question, SeatView, TableView
from upcard_protocol.words import insurance_prompt, rebuy_prompt

ALWAYS = {"goal", "cards", "soft", "dealer", "blackjack", "push", "hit", "stand"}


@pytest.mark.parametrize(
    ("rules", "more"),
    [
        (PRESETS["classic"], set()),
        (Rules(betting=False), set()),
        (PRESETS["european"], {"double", "split", "insurance"}),
        (replace(PRESETS["chips"], charlie=5, early_surrender="ten"), {"charlie", "surrender"}),
    ],
)
def test_only_what_can_happen_is_taught(rules, more):
    assert set(lessons_for(rules)) == ALWAYS | more


def test_a_rare_chance_or_result_is_taught_when_it_comes():
    move = Question(1, "move", ("hit", "stand", "split"))
    aces = SeatView(1, "ada", hands=(hand_of(["AS", "AH"]),), question=move)
    due = ("goal", "split", "hit", "stand", "soft", "cards", "charlie")
    assert topics_due(aces, table(Rules(charlie=5))) == due
    for outcome, first in (("push", "push"), ("blackjack", "blackjack"), ("bust", "dealer")):
        seat = SeatView(1, "ada", hands=(Hand(outcome=outcome),), question=Question(2, "bet"))
        assert topics_due(seat, table(Rules()))[0] == first


def test_the_house_rules_are_those_of_the_table():
    assert house_rules(PRESETS["european"]) == (
        "You start with 1000 chips, and bet 5 to 500.",
        "You may double on 9 to 11, also after a split.",
        "You may split to 2 hands. Split aces get one card each.",
        "Insurance is offered against an ace.",
        "The dealer's second card comes after you have played.",
        "A dealer's blackjack takes doubles and splits too.",
        "The cards are shuffled once 75% of them have been dealt.",
    )
    assert house_rules(PRESETS["classic"]) == (
        "The dealer checks for blackjack before you play.",
        "The cards are shuffled after every 6 rounds, or sooner if they run low.",
    )


def test_even_money_is_offered_only_where_it_is_even():
    natural = hand_of(["AS", "KH"], bet=25)
    assert insurance_prompt(natural, Rules()).startswith("Take even money? You win 25,")
    assert insurance_prompt(natural, Rules(blackjack_pays="6:5")).startswith("Insurance, for 12.5")


def test_somebody_with_chips_left_is_not_out_of_them():
    assert rebuy_prompt(2.5, Rules()).startswith("Your 2.5 is under the minimum bet. Rebuy for")
    assert rebuy_prompt(0, Rules()).startswith("You are out of chips. Rebuy for 1000?")


def table(rules):
    return TableView("table", rules, "playing", 1, Hand(), ())
