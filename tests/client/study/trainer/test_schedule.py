"""What is asked next."""

from random import Random

import pytest

from tests.client.study.trainer.learner import questions_to_mastery
from upcard_client.storage.attempts import Attempt
from upcard_client.study.trainer.drills import strategy_drill
from upcard_client.study.trainer.schedule import Schedule
from upcard_protocol.rules import Rules

pytestmark = pytest.mark.usefixtures("charts")

DAY = 86_400
ITEMS = {f"item {number}": 1.0 for number in range(100)}


def attempt(item, right=True, seconds=1.0, time=0.0):
    return Attempt(time, "strategy", item, "hit" if right else "stand", right, seconds)


def next_items(schedule, count, now=0.0, weights=ITEMS):
    rng, asked = Random(0), []
    for _ in range(count):
        asked.append(schedule.next_item(weights, now, rng))
        schedule.learn(attempt(asked[-1], time=now))
    return asked


def test_a_miss_comes_back_within_a_few_questions_and_again_after_twenty():
    schedule = Schedule()
    schedule.learn(attempt("item 7", right=False))
    asked = next_items(schedule, 80)
    assert [number for number, item in enumerate(asked) if item == "item 7"] == [5, 26]
    assert len(set(asked)) == 79


def test_somebody_who_misses_everything_still_meets_new_items():
    schedule, rng, asked = Schedule(), Random(0), set()
    for _ in range(90):
        asked.add(item := schedule.next_item(ITEMS, 0, rng))
        schedule.learn(attempt(item, right=False))
    assert 30 <= len(asked) < 40


def test_a_mistake_at_a_table_is_asked_first_and_later_luck_there_does_not_clear_it():
    at_table = [attempt("item 7", right, seconds=None) for right in (False, True, True, True, True)]
    assert Schedule(at_table).mastery("item 7", 0) == "missed"
    assert next_items(Schedule(at_table), 1) == ["item 7"]


def test_a_slow_answer_comes_back_sooner_than_a_quick_one():
    schedule = Schedule([attempt("quick"), attempt("slow", seconds=9)])
    assert [schedule.mastery(item, 0) for item in ("quick", "slow", "other")] == [
        "known",
        "shaky",
        "new",
    ]
    assert schedule.is_due("slow", DAY) and not schedule.is_due("quick", DAY)


def test_slow_is_by_the_learners_own_pace_and_not_straight_after_a_miss():
    steady = Schedule(attempt(item, seconds=6) for item in ITEMS)
    assert steady.mastery("item 99", 0) == "known"
    reading = Schedule([attempt("a", right=False), attempt("b", seconds=20)])
    assert reading.mastery("b", 0) == "known"


def test_a_known_item_returns_when_it_is_due_and_fades_if_it_does_not():
    attempts = [attempt("item 0"), *(attempt(item, time=29 * DAY) for item in list(ITEMS)[1:])]
    assert next_items(Schedule(attempts), 1, now=30 * DAY) == ["item 0"]
    assert Schedule(attempts).mastery("item 0", 300 * DAY) == "shaky"


def test_weighty_items_come_first():
    assert "heavy" in next_items(Schedule(), 3, weights=ITEMS | {"heavy": 500.0})


def test_a_drill_of_one_item_goes_on_and_a_clock_that_is_put_back_does_no_harm():
    schedule = Schedule([attempt("only", time=DAY)])
    assert next_items(schedule, 5, weights={"only": 1.0}) == ["only"] * 5


def test_a_simulated_learner_masters_the_chart_in_under_half_the_questions_of_any_random_deal():
    drill = strategy_drill(Rules(), None)
    scheduled, even, dealt = (
        questions_to_mastery(drill, way, 1) for way in ("scheduled", "even", "dealt")
    )
    assert 2 * scheduled < even < dealt
