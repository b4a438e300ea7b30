"""What is called a mistake, and what the coach says about it."""

import pytest
from msgspec.structs import replace

from tests.client.study.review.rounds import CASINO, CLASSIC, shoes_played
from upcard_client.study.coach.positions import position
from upcard_client.study.plans.built_in import HI_LO
from upcard_client.study.plans.counts import SYSTEMS
from upcard_client.study.review.advice import correction, count_line, hint, mark_quiz
from upcard_client.study.review.standards import CHART, EXACT, Standard
from upcard_client.study.review.summary import Review
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View
from upcard_protocol.view import YES_OR_NO

pytestmark = pytest.mark.usefixtures("charts")

PLAN = Standard("your plan", HI_LO)
RICH = " ".join("23456" * 6)
"""With these gone, the true count at six decks is +5."""
POOR = " ".join("TJQK" * 6)


def asked(hand, up, seen="", rules=CASINO):
    return replace(position(rules, hand, up, seen), moves=YES_OR_NO)


def score(player, against, rounds=300):
    review = Review(against)
    for record in shoes_played(CASINO, player.answer, rounds):
        review.add(record, CASINO, "ada")
    assert review.rounds == rounds
    return review


def test_following_the_chart_or_a_plan_is_a_clean_sheet_by_that_standard_alone():
    for standard in (CHART, PLAN):
        review = score(standard, standard)
        assert (review.best_share, review.cost, review.patterns()) == (1, 0, [])
    assert {one.topic for one in score(CHART, PLAN).patterns()} >= {"bet", "index play"}
    assert score(PLAN, CHART).mistakes


def test_the_charts_surrender_is_a_mistake_only_by_the_exact_odds():
    view = position(CASINO, "T 5", "T", POOR)
    assert correction(CHART, "move", view, "surrender") == ()
    assert correction(EXACT, "move", view, "surrender")[1] == (
        "Coach (exact odds): The chart agrees with you, but these very cards do not."
    )


def test_a_mistake_reads_the_right_way_round_and_is_priced_from_a_full_shoe():
    for seen in ("", RICH):
        assert correction(CHART, "move", position(CASINO, "8 8", "7", seen), "stand") == (
            "You stood on 8 8 against 7; splitting is better by 0.8 of a bet.",
            "Coach (basic strategy): Two eights do better than one 16.",
        )


def test_leaving_the_chart_for_the_better_claims_no_cost():
    (sentence, _) = correction(CHART, "move", position(CASINO, "7 5 4", "T"), "stand")
    assert sentence.endswith("the chart calls for hitting, though it is close.")


def test_a_plan_judges_index_plays_insurance_and_bets_by_its_count():
    view = position(CASINO, "T 2", "3", RICH)
    assert correction(CHART, "move", view, "hit") == correction(PLAN, "move", view, "stand") == ()
    assert correction(PLAN, "move", view, "hit")[1] == "Coach (index play): The count was +5."
    ace = asked("T 9", "A", RICH)
    assert correction(PLAN, "insurance", ace, "no")[0].startswith("You did not insure 10 9")
    assert "Coach (insurance)" in correction(CHART, "insurance", ace, "yes")[1]
    betting = View(CASINO, 1000, view.seen)
    assert correction(PLAN, "bet", betting, "5")[0] == "You bet 5; your plan bets 40."
    assert correction(PLAN, "bet", betting, "40") == correction(CHART, "bet", betting, "99") == ()


def test_a_move_that_no_count_calls_for_is_a_mistake_of_basic_strategy():
    level, rich = (position(CASINO, "T 2", "3", seen) for seen in ("", RICH))
    assert PLAN.judge("move", level, "double").topic == "basic strategy"
    assert PLAN.judge("move", level, "stand").topic == "index play"
    assert PLAN.judge("move", rich, "double").topic == "index play"


def test_a_count_of_nought_has_no_sign():
    fresh = View(CASINO, 1000)
    assert hint("bet", fresh, PLAN) == ("At a count of 0, your plan bets 5.",)
    assert correction(PLAN, "bet", fresh, "50")[1] == "Coach (bet): The count was 0."


def test_early_surrender_is_advised_and_judged():
    view = asked("T 4", "T", rules=Rules(early_surrender="any", split_hands=2))
    assert hint("surrender", view)[0].startswith("Best: surrender.")
    assert correction(CHART, "surrender", view, "yes") == ()
    assert correction(CHART, "surrender", view, "no")[1].startswith("Coach (early surrender)")


def test_a_hint_leads_with_words_and_gives_its_figures_a_unit():
    view = position(CASINO, "T 6", "6")
    assert hint("move", replace(view, hand=replace(view.hand, bet=10))) == (
        "Best: stand. Let the weak dealer risk the bust. A hit busts 61% of the time.",
        "Average result, in chips: stand -1.6, hit -4.3, surrender -5.0, double -8.5",
    )
    assert hint("move", position(CLASSIC, "T 6", "6"))[1].startswith("Net wins in 100 such hands")


def test_the_coach_is_silent_on_rules_that_it_does_not_know():
    view = replace(position(CASINO, "T 6", "6"), rules=Rules(unknown=("side_bets",)))
    assert "does not know" in hint("move", view)[0]


def test_a_hint_leads_with_the_chart_and_says_where_these_very_cards_differ():
    view = position(CASINO, "T 2", "4")
    assert hint("move", replace(view, hand=replace(view.hand, bet=5))) == (
        "By the chart: stand. Let the weak dealer risk the bust. "
        "For these very cards, hitting is slightly better. A hit busts 31% of the time.",
        "Average result, in chips: hit -1.05, stand -1.06, double -2.10, surrender -2.50",
    )
    assert hint("insurance", asked("T 9", "A", RICH))[0] == (
        "By the chart: no insurance. For these very cards, insuring is slightly better."
    )


def test_a_hint_never_leads_into_what_its_standard_calls_a_mistake():
    view = position(CASINO, "T 2", "3", RICH)
    assert hint("move", view)[0].startswith("By the chart: hit.")
    assert hint("move", view, PLAN)[0].startswith("Best: stand.")
    assert hint("move", view, EXACT) == hint("move", view, PLAN)


@pytest.mark.parametrize(
    ("system", "typed", "line"),
    [
        ("hi-lo", "+2", "Running count +2, true count +0.3, 309 cards unseen."),
        ("ko", "−17", "Running count -17 (ko), 309 cards unseen."),
        ("halves", "2,5", "Running count +2.5 (halves), true count +0.4, 309 cards unseen."),
    ],
)
def test_the_count_and_its_quiz_follow_the_system(system, typed, line):
    view = position(CASINO, "5 7", "2")
    assert count_line(SYSTEMS[system], view) == line
    assert mark_quiz(SYSTEMS[system], typed, view).startswith("Right!")
    assert mark_quiz(SYSTEMS[system], "nan", view).startswith("Not quite.")
    assert mark_quiz(SYSTEMS[system], "", view) == line
