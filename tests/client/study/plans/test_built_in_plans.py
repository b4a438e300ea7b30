"""The built-in plans' indices, held to the exact coach under each kind of rules."""

from itertools import cycle, islice

import pytest
from msgspec.structs import replace

from tests.client.study.plans.views import CASINO, facing
from upcard_client.bots.built_in import BUILT_IN
from upcard_client.study.coach.chart import rank_of
from upcard_client.study.coach.odds import answer_values, insurance_value
from upcard_client.study.coach.positions import position
from upcard_client.study.plans.built_in import HI_LO
from upcard_client.study.plans.exact_indices import hi_lo_plays
from upcard_client.study.plans.plan import Plan, play_name
from upcard_client.study.plans.player import PlanPlayer
from upcard_client.study.review.standards import Standard
from upcard_client.study.trainer.practice import open_drill
from upcard_protocol.rules import PRESETS, Rules

pytestmark = pytest.mark.usefixtures("charts")

EUROPEAN, HITS_SOFT_17 = PRESETS["european"], Rules(dealer_hits_soft_17=True)
RULES = {
    "casino": CASINO,
    "european": EUROPEAN,
    "classic": PRESETS["classic"],
    "hits soft 17": HITS_SOFT_17,
    "two decks": Rules(decks=2, split_hands=1),
    "Charlie": Rules(charlie=5, split_hands=2),
}
HANDS = {
    9: ["7 2"],
    10: ["7 3"],
    11: ["7 4"],
    12: ["8 4", "7 3 2", "A 2 2 7"],
    13: ["T 3", "7 3 3", "A 2 3 7"],
    14: ["T 4", "A 2 4 7"],
    15: ["T 5", "8 4 3", "A 2 5 7"],
    16: ["9 7", "8 5 3", "A 3 4 8"],
    20: ["T T"],
}
COMPOSITION = 0.04
"""The most, in bets, that a hand can lose by following the index for its total."""


def shoes(decks):
    """Cards gone, for true counts from about -7 to +7."""
    for ranks in ("TJAQK", "42635"):
        for cards in (1, 3, 6):
            yield " ".join(islice(cycle(ranks), cards * decks))


@pytest.mark.parametrize("rules", RULES.values(), ids=RULES)
def test_no_index_play_is_worse_than_the_chart_by_the_exact_odds(rules):
    counter, chart, gains = PlanPlayer(HI_LO), PlanPlayer(Plan()), {}
    for row, up in HI_LO.plays:
        for hand in HANDS[row.by_total.number]:
            for seen in shoes(rules.decks):
                view = position(rules, hand, rank_of(up), seen)
                if (move := counter.move(view)) != chart.move(view):
                    values = answer_values("move", view)
                    gains[hand, up, seen] = values[move] - values[chart.move(view)]
    assert len(gains) > 20 and sum(gains.values()) / len(gains) > 0.01
    assert {where: gain for where, gain in gains.items() if gain < -COMPOSITION} == {}


def test_the_coachs_indices_for_the_casino_are_the_published_ones_or_next_to_them():
    ours = hi_lo_plays(CASINO, HI_LO.plays)
    for spot, published in HI_LO.plays.items():
        starts = {cell: count for count, cell in ours[spot].items()}
        for index, cell in published.items()[1:]:
            assert abs(starts[cell] - index) <= 1, play_name(spot)
    assert HI_LO.under(Rules(decks=8, surrender=False)).plays == HI_LO.plays


def test_with_no_hole_card_no_count_doubles_against_a_ten_or_an_ace():
    asked = open_drill("indices", EUROPEAN, None).weights
    assert "9 v 7" in asked and not {"11 v A", "10 v A", "10 v T"} & set(asked)
    assert BUILT_IN["hi-lo"]().move(facing("74", "A", EUROPEAN, shown="23456" * 9)) == "hit"


def test_where_the_dealer_hits_soft_17_eleven_doubles_against_an_ace_at_a_count_of_nought():
    view = position(HITS_SOFT_17, "7 4", "A")
    assert Standard("your plan", HI_LO).judge("move", view, "double").right == "double"


@pytest.mark.parametrize(
    ("decks", "seen", "pays"),
    [(1, "", False), (1, "2 3", True), (2, "2 3", False), (2, "2 3 4 5 8 9", True)],
)
def test_the_counter_insures_from_a_count_of_two_in_a_small_shoe(decks, seen, pays):
    view = position(replace(CASINO, decks=decks), "2 7", "A", seen)
    assert BUILT_IN["counter"]().insure(view) is pays is (insurance_value(view) > 0)
    assert view.true_count < 3
