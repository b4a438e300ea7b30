"""Every drill's answers, against what the question itself says."""

import csv
import math
import re
from pathlib import Path
from random import Random

import pytest

from upcard_client.output.errors import WrongUsage
from upcard_client.study.plans.chart_file import parse_chart
from upcard_client.study.plans.counts import SYSTEMS
from upcard_client.study.plans.plan import Plan, Steps
from upcard_client.study.trainer.practice import Mark, open_drill
from upcard_protocol.cards import VALUE
from upcard_protocol.hands import hand_of
from upcard_protocol.rules import PRESETS, Rules

pytestmark = pytest.mark.usefixtures("charts")

CASINO = Rules()
MOVE_OF = {"H": "hit", "S": "stand", "D": "double", "P": "split", "R": "surrender"}


def questions(kind, rules=CASINO, plan=None, only=None, each=1):
    drill, rng = open_drill(kind, rules, plan, only), Random(0)
    return [drill.question(item, rng) for item in drill.weights for _ in range(each)]


def numbers(question):
    return [float(number) for number in re.findall(r"[-+]?\d+\.?\d*", question.text)]


def test_flash_cards_cover_the_published_chart_and_agree_with_it():
    with (Path(__file__).parents[1] / "coach" / "reference" / "charts.csv").open() as file:
        wanted = {"dealer_hits_soft_17": "false", "surrender": "true"}
        rows = {
            (r["kind"], int(r["value"])): r
            for r in csv.DictReader(file)
            if r.items() >= wanted.items()
        }
    met = set()
    for asked in questions("strategy"):
        hand, values = hand_of(asked.hand), [VALUE[card] for card in asked.hand]
        paired = len(values) == 2 and values[0] == values[1]
        row = ("pair", values[0]) if paired else ("soft" if hand.soft else "hard", hand.total)
        up = "A23456789T"[VALUE[asked.dealer[0]] - 1]
        moves = [MOVE_OF[letter] for letter in rows[row][f"up_{up}"].upper()]
        assert asked.correct == next(move for move in moves if move in asked.options.values())
        assert [cell[1] for _, cell, here in asked.row.columns() if here] == [
            rows[row][f"up_{up}"][0]
        ]
        met.add((row, up))
    assert len(met) == 10 * (16 + 8 + 10)


def test_close_and_costly_decisions_outweigh_obvious_ones():
    weights = open_drill("strategy", CASINO, None).weights
    obvious = max(weights["hard 19 v 5 = stand"], weights["hard 5 v 9 = hit"])
    assert weights["hard 12 v 3 = hit"] > 5 * obvious
    assert weights["hard 11 v 6 = double"] > 5 * obvious


def test_only_narrows_the_cards():
    assert all(hand_of(asked.hand).soft for asked in questions("strategy", only="soft"))
    assert all("split" in asked.options.values() for asked in questions("strategy", only="pairs"))
    giving_up = questions("strategy", only="surrender")
    assert sum(asked.correct == "surrender" for asked in giving_up) == 4 < len(giving_up) < 25


def test_the_less_usual_rules_have_cards_of_their_own():
    rules = Rules(charlie=5, early_surrender="ten", split_hands=1)
    asked = {one.item: one for one in questions("strategy", rules)}
    assert len(asked["hard 15 v 6 = hit"].hand) == 4
    assert asked["hard 15 v 6 = hit"].row.label == "hard 15 with 4 cards"
    assert asked["early surrender, hard 14 v T = yes"].options == {"y": "yes", "n": "no"}


@pytest.mark.parametrize("system", SYSTEMS.values(), ids=lambda system: system.name)
def test_a_run_of_cards_comes_to_its_answer_which_is_one_digit(system):
    for asked in questions("count", plan=Plan(count=system), each=30):
        assert float(asked.correct) == sum(system.tags[VALUE[card] - 1] for card in asked.flashed)
        assert re.fullmatch(r"-?\d", asked.correct) and len(asked.flashed) >= 12


def test_the_cards_speed_up_after_a_right_count_and_slow_down_after_a_miss():
    drill, paces = open_drill("count", CASINO, None), []
    for right in (True, True, False, *[True] * 40):
        paces.append(drill.question("hi-lo", Random(0)).seconds_a_card)
        drill.mark(right)
    assert paces[0] > paces[1] > paces[2] < paces[3]
    assert paces[-1] == 0.2


@pytest.mark.parametrize("decks", [1, 6])
def test_a_true_count_is_rounded_down(decks):
    for asked in questions("true-count", Rules(decks=decks), each=20):
        running, left = numbers(asked)
        assert int(asked.correct) == math.floor(running / left) and abs(int(asked.correct)) <= 9


@pytest.mark.parametrize("decks", [1, 2, 8])
def test_the_tray_is_drawn_nearest_to_its_answer(decks):
    for asked in questions("decks", Rules(decks=decks), each=5):
        rows = asked.tray.lines(12, unicode=True)[:-1]
        left = decks * (1 - sum(" ▁▂▃▄▅▆▇█".index(row[1]) for row in rows) / 88)
        assert asked.correct == min(asked.options.values(), key=lambda one: abs(float(one) - left))
        assert "".join(asked.tray.lines(12, unicode=False)).isascii()


@pytest.mark.parametrize(
    ("item", "index", "below", "above"),
    [
        ("12 v 3", 2, "hit", "stand"),
        ("16 v T", 0, "hit", "stand"),
        ("T,T v 6", 4, "stand", "split"),
        ("insurance", 3, "no", "yes"),
    ],
)
def test_an_index_play_is_asked_on_both_sides_of_its_index(item, index, below, above):
    asked = [one for one in questions("indices", each=12) if one.item == item]
    assert {(numbers(one)[-1] >= index, one.correct) for one in asked} == {
        (False, below),
        (True, above),
    }


def test_a_bet_follows_the_ramp_up_to_the_tables_limit():
    plan = Plan(bets=Steps.of({-1: 0, 0: 1, 2: 4, 4: 12}))
    for asked in questions("bets", Rules(max_bet=50), plan, each=10):
        (count,) = numbers(asked)
        assert asked.correct == (
            "0" if count < 0 else "5" if count < 2 else "20" if count < 4 else "50"
        )
        assert list(asked.options.values()) == ["0", "5", "20", "50"]


@pytest.mark.parametrize(
    ("kind", "rules", "plan", "only", "cause"),
    [
        ("strategy", PRESETS["duel"], None, None, "duel"),
        ("count", CASINO, None, "soft", "--only"),
        ("true-count", CASINO, Plan(count=SYSTEMS["ko"]), None, "no true count"),
        ("indices", CASINO, Plan(), None, "no index plays"),
        ("bets", CASINO, Plan(), None, "always bets the same"),
        ("bets", PRESETS["classic"], None, None, "no bets"),
        ("strategy", PRESETS["classic"], None, "pairs", "nothing to drill"),
    ],
)
def test_a_drill_with_nothing_to_ask_says_why(kind, rules, plan, only, cause):
    with pytest.raises(WrongUsage, match=cause):
        open_drill(kind, rules, plan, only)


def test_a_learners_own_chart_is_drilled_as_written_and_its_flaws_are_named():
    plan = Plan(parse_chart({"": "hand,2,3,4,5,6,7,8,9,T,A\nhard 16,S,S,S,S,S,S,H,H,H,H"}))
    asked = {one.item: one for one in questions("strategy", plan=plan, only="hard")}
    assert asked["hard 16 v 7 = stand"].why.startswith("Your chart says so, though hit is better")


def test_a_number_is_an_answer_only_where_one_is_asked_for():
    (tray, *_), (hand, *_) = questions("decks"), questions("strategy")
    assert [tray.parse_answer(typed) for typed in ("A", "5,50", "-0", "h")] == [
        "0.5",
        "5.5",
        "0",
        None,
    ]
    assert [hand.parse_answer(typed) for typed in ("H", " Stand", "1")] == ["hit", "stand", None]


def test_a_cards_frequency_counts_the_hands_that_hit_their_way_to_it():
    cards = open_drill("strategy", CASINO, None).cards
    # A hard 7 is dealt as 2 5 or 3 4, or comes from a hit on 2 3.
    five, six = cards["hard 5 v 6 = hit"], cards["hard 6 v 6 = hit"]
    assert five.frequency == six.frequency == pytest.approx(2 / 13**3)
    assert cards["hard 7 v 6 = hit"].frequency == pytest.approx(4 / 13**3 + five.frequency / 13)


def test_the_bets_are_told_before_they_are_asked():
    assert (
        "Bet 5, but 10 from +2, 20 from +3" in open_drill("bets", CASINO, None, None).instructions
    )


@pytest.mark.parametrize("kind", ["indices", "bets", "true-count"])
def test_a_count_of_nought_has_no_sign(kind):
    words = " ".join(f"{asked.text} {asked.why}" for asked in questions(kind, each=20))
    assert re.search(r" 0\b(?!\.\d)", words) and not re.search(r"\+0\b(?!\.\d)", words)


def test_a_row_of_the_chart_says_what_the_missed_cells_letters_mean():
    asked = {question.item: question for question in questions("strategy")}
    assert asked["hard 16 v T = surrender"].row.legend == "(Rh: surrender, or else hit)"


def test_a_miss_is_priced_by_the_answer_that_was_given():
    (asked,) = (one for one in questions("strategy") if one.item == "hard 11 v 4 = double")
    assert Mark(asked, "stand", 1).why.endswith("bet more. Standing is 0.8 of a bet worse.")
    assert Mark(asked, "hit", 1).why.endswith("bet more. Hitting is 0.3 of a bet worse.")


def test_a_verdict_says_what_a_yes_or_a_no_stands_for():
    asked = next(one for one in questions("indices", each=9) if one.correct == "no")
    assert Mark(asked, "yes", 1).verdict == "No: decline, not insure."
    assert Mark(asked, "no", 1).verdict == "Right: decline."
