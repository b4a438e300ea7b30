"""A review's sums and patterns."""

import pytest
from msgspec.structs import replace

from tests.client.study.review.rounds import CASINO, CLASSIC, alone
from upcard_client.study.coach.chart_cache import chart_for
from upcard_client.study.coach.odds import evaluate
from upcard_client.study.coach.positions import position
from upcard_client.study.review.replay import past_choices
from upcard_client.study.review.standards import EXACT
from upcard_client.study.review.summary import Review
from upcard_client.study.review.wording import pattern_sentence, score_line, short_review
from upcard_protocol.rules import Rules

pytestmark = pytest.mark.usefixtures("charts")


def reviewed(rules: Rules, cards: str, *answers: str) -> Review:
    review = Review(EXACT)
    review.add(alone(rules, cards, *answers), rules, "ada")
    return review


def test_a_mistake_costs_the_gap_to_the_best_move_times_the_first_bet() -> None:
    review = reviewed(CASINO, "TS 6D 9H TC 2S TD", "double")
    ev = evaluate(position(CASINO, "T 9", "6")).ev
    cost, expected = 10 * (ev["stand"] - ev["double"]), 10 * chart_for(CASINO).edge
    (mistake,) = review.worst
    assert (mistake.round, mistake.cards, mistake.dealer) == (7, ("TS", "9H"), "6D")
    assert (mistake.chosen, mistake.best) == ("double", "stand")
    assert mistake.cost == pytest.approx(cost)
    assert (review.net, review.best_share, review.units) == (20, 0, "chips")
    assert review.luck == pytest.approx(20 - expected + cost)


def test_insurance_is_judged_too() -> None:
    review = reviewed(CASINO, "T A T 7", "yes", "stand")
    (mistake,) = review.worst
    assert (review.decisions, review.best_moves, review.best_share) == (2, 1, 0.5)
    assert (mistake.kind, mistake.chosen, mistake.best) == ("insurance", "yes", "no")
    assert review.cost == pytest.approx(5 * 215 / 309 - 10 * 94 / 309)


@pytest.mark.parametrize(
    ("cards", "net"), [("A 9 K 9", 1.5), ("T 9 T 9", 1), ("T 9 8 9", 0), ("T 9 7 9", -1)]
)
def test_without_betting_a_hand_stakes_one_unit(cards: str, net: float) -> None:
    rules = replace(CLASSIC, blackjack_pays="3:2")
    review = reviewed(rules, cards, "stand")
    assert (review.net, review.cost, review.units) == (net, 0, "bets")
    assert review.expected == chart_for(rules).edge


def test_only_the_five_worst_are_kept_across_rule_sets() -> None:
    review = Review()
    review.add(alone(CASINO, "T 6 6 T T", "hit"), CASINO, "ada")
    for second in "456789T":
        review.add(alone(CLASSIC, f"T 6 {second} T K", "hit"), CLASSIC, "ada")
    assert [mistake.cards[1][0] for mistake in review.worst] == [*"6T987"]
    assert (review.rounds, review.net, review.units) == (8, -17, "chips")
    assert review.cost > sum(mistake.cost for mistake in review.worst)


def test_rounds_with_no_count_or_without_the_player_are_skipped() -> None:
    record, review = alone(CASINO, "T 9 T 9", "stand"), Review()
    for skipped, name in ((replace(record, seen=None), "ada"), (record, "bob")):
        review.add(skipped, CASINO, name)
        assert not list(past_choices(skipped, CASINO, name))
    assert review == Review(left_out=1)


def test_a_record_of_an_impossible_round_is_left_out_whole() -> None:
    record, review = alone(CASINO, "2 9 3 9 4", "hit", "stand"), Review()
    (seat,) = record.seats
    for wrong in (replace(seat, moves=("hit", "split")), replace(seat, hands=())):
        review.add(replace(record, seats=(wrong,), decisions=""), CASINO, "ada")
    assert review == Review(left_out=2)
    for wrong in ("1p", "1z", "1hAS", "1h4S 1d"):
        review.add(replace(record, decisions=wrong), CASINO, "ada")
    review.add(record, replace(CASINO, decks=99), "ada")
    assert review == Review(left_out=7)


def test_mistakes_of_one_kind_make_one_pattern_and_the_costliest_leads() -> None:
    review = Review()
    for cards, *answers in [
        ("T 7 5 T", "stand"),
        ("T 8 6 T", "stand"),
        ("T 7 6 T T", "hit"),
        ("T 7 4 T T", "hit"),  # hard 14 is not among the hands that the sentence names
        ("8 7 8 T", "stand"),
        ("T A T 7", "yes", "stand"),
    ]:
        review.add(alone(CASINO, cards, *answers), CASINO, "ada")
    assert [pattern_sentence(one, review) for one in review.patterns()] == [
        "You stood on 8,8 against 7 instead of splitting: 1 time in 1.",
        "You stood on hard 15 or 16 against 7 or 8 instead of hitting: 2 times in 3.",
        "You took insurance: 1 time in 1.",
    ]
    assert sum(one.cost for one in review.patterns()) == pytest.approx(review.cost)


def test_only_a_clean_sheet_is_100_per_cent() -> None:
    assert score_line(Review(decisions=9999, best_moves=9998)).endswith("(99.9%).")
    assert score_line(Review(decisions=9, best_moves=9)).endswith("(100%).")


def test_the_review_on_leaving_ends_with_a_sum_that_adds_up() -> None:
    last = short_review(reviewed(CASINO, "T A T 7", "yes", "stand"))[-1]
    assert last == "Luck +5.5, mistakes -0.4 and house edge +0.0 make +5.0 chips."
