"""`review`. How decisions are judged is checked in the coach's tests."""

import pytest

from tests.client.cli.invoking import facts, keep, run
from tests.client.study.review.rounds import CASINO, alone
from upcard_client.storage.preferences import Preferences


def test_a_mistake_is_shown_with_its_cost_and_the_better_move(data):
    keep(data, alone(CASINO, "TS 6D 9H TC 2S TD", "double"))
    ev = facts("odds", "--hand=T 9", "--dealer=6")["ev"]
    cost, found = 10 * (ev["stand"] - ev["double"]), facts("review")
    assert (found["name"], found["decisions"], found["best_share"]) == ("ada", 1, 0)
    assert (found["net"], found["cost"]) == (20, pytest.approx(cost))
    assert (found["worst"][0]["chosen"], found["worst"][0]["best"]) == ("double", "stand")
    shown = run("review").stdout
    assert "You followed the chart in 0 of 1 decision (0%)." in shown
    habit = shown.index("You doubled hard 19 against 6 instead of standing")
    assert habit < shown.index("You doubled 10 9 against 6; standing is better.")
    assert f"table round 7  {-cost:.2f}" in shown
    assert f"{found['luck']:+.2f}  how the cards fell" in shown


def test_json_keeps_the_exact_figures_and_adds_those_by_the_chart_and_the_plan(data):
    keep(data, alone(CASINO, "7 T 5 T 4", "hit", "hit"))
    found = facts("review", "--against", "hi-lo")
    assert (found["decisions"], found["best_moves"], found["chart_mistakes"]) == (2, 1, 0)
    assert {one["topic"] for one in found["against"]["patterns"]} == {"bet", "index play"}
    assert "(100%)" in run("review").stdout
    assert "the exact odds in 1 of 2" in run("review", "--against", "exact").stdout


def test_the_parts_add_up_to_the_result_that_stats_gives(evening):
    chosen = ("--name", "BO", "--table", "casino", "--last", 8)
    found, (bo,) = facts("review", *chosen), facts("stats", *chosen)["players"]
    assert (found["name"], found["rounds"], found["net"]) == ("bo", 8, bo["net"])
    assert found["expected"] - found["cost"] + found["luck"] == pytest.approx(bo["net"])


def test_it_is_the_users_own_and_says_what_it_counts_differently(evening):
    Preferences().remember(name="bo")
    shown = run("review", charset="ascii").stdout
    assert shown.startswith("Review of bo: 36 rounds\n")
    assert "In 12 rounds without betting" in shown and "Left out: 12 rounds" in shown
    assert "?" not in shown and max(map(len, shown.splitlines())) < 80


def test_duels_alone_give_no_figures(evening):
    shown = run("review", "--table", "duel").stdout
    assert "Left out: 12 rounds" in shown and "Luck" not in shown
