"""What is asked next."""

import shutil
from datetime import datetime
from itertools import count
from pathlib import Path
from random import Random

import pytest

from tests.client.study.trainer.learner import questions_to_mastery
from upcard_client.storage.attempts import AttemptLog, PracticeAttempt
from upcard_client.study.trainer.practice import open_drill
from upcard_client.study.trainer.schedule import Schedule
from upcard_protocol.rules import Rules

pytestmark = pytest.mark.usefixtures("charts")

DAY = 86_400
ITEMS = {f"item {number}": 1.0 for number in range(100)}


def attempt(item, right=True, seconds=1.0, time=0.0):
    return PracticeAttempt(time, "strategy", item, "hit" if right else "stand", right, seconds)


def next_items(schedule, questions, now=0.0, weights=ITEMS):
    rng, asked = Random(0), []
    for _ in range(questions):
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


def days_until_due(attempts):
    schedule, last = Schedule(attempts), attempts[-1].time
    return next(days for days in count() if schedule.is_due("item", last + days * DAY))


@pytest.mark.parametrize(("hours", "interval"), [(23, 26), (24, 28), (25, 30), (0, 1)])
def test_the_interval_grows_with_calendar_days_whatever_the_hour(hours, interval):
    start = datetime(2026, 1, 5, 12).timestamp()
    times = (start + number * hours * 3600 for number in range(1, 15))
    answers = [attempt("item", False, time=start), *(attempt("item", time=at) for at in times)]
    assert days_until_due(answers) == interval


def test_a_miss_put_right_in_the_evening_is_due_in_the_morning():
    evening, morning = datetime(2026, 1, 5, 23).timestamp(), datetime(2026, 1, 6, 7).timestamp()
    schedule = Schedule(attempt("item", right, time=evening) for right in (False, True, True))
    assert schedule.is_due("item", morning) and not schedule.is_due("item", evening + 1800)


def test_progress_from_release_1_1_opens_whole(data):
    shutil.copy(Path(__file__).with_name("progress_1_1.jsonl"), data / "progress.jsonl")
    log = AttemptLog()
    assert (len(log.attempts), log.unreadable) == (len(log.path.read_bytes().splitlines()), 0)
    schedule, last = Schedule(log.attempts), {one.item: one for one in log.attempts}
    for item, one in last.items():
        assert (schedule.mastery(item, one.time) == "missed") is not one.right, item


def test_weighty_items_come_first():
    assert "heavy" in next_items(Schedule(), 3, weights=ITEMS | {"heavy": 500.0})


def test_a_drill_of_one_item_goes_on_and_a_clock_that_is_put_back_does_no_harm():
    schedule = Schedule([attempt("only", time=DAY)])
    assert next_items(schedule, 5, weights={"only": 1.0}) == ["only"] * 5


def test_a_simulated_learner_masters_the_chart_in_under_half_the_questions_of_any_random_deal():
    drill = open_drill("strategy", Rules(), None)
    scheduled, even, dealt = (
        questions_to_mastery(drill, way, 1) for way in ("scheduled", "even", "dealt")
    )
    assert 2 * scheduled < even < dealt
