"""`drill` and `progress`, as a learner and a script use them."""

import csv
import json
import re
import time

import pytest
from msgspec.structs import replace

from tests.client.cli.invoking import facts, in_process, keep, run
from tests.client.study.review.rounds import CASINO, alone
from tests.processes import records, started
from tests.terminal import terminal
from upcard_client.host.history.learner import attempts_with_table_play
from upcard_client.host.history.sources import Sources
from upcard_client.storage.attempts import AttemptLog, PracticeAttempt
from upcard_client.storage.folders import ATTEMPTS_FILE

pytestmark = pytest.mark.usefixtures("charts")


def drilled(*arguments, typed):
    result = in_process("drill", *arguments, "--json", typed=typed)
    assert result.returncode == 0, result.stderr
    return records(result.stdout), result.stderr


def stand_on_eights_at_a_table(data):
    keep(data, alone(CASINO, "8 7 8 T", "stand"), time=time.time())


def test_each_answer_is_a_line_of_json_and_a_slip_of_the_finger_is_asked_again(data):
    typed = ["x", "", "H", "stand", "h", "h"]
    lines, talk = drilled("--seed", 1, "--questions", 3, typed=typed)
    assert [list(line) for line in lines] == [["question", "answer", "correct", "right"]] * 3
    assert [line["answer"] for line in lines] == ["hit", "stand", "hit"]
    assert all(line["right"] is (line["answer"] == line["correct"]) for line in lines)
    assert talk.count("Type one of those") == 2
    (data / ATTEMPTS_FILE).unlink()
    assert drilled("--seed", 1, "--questions", 3, typed=typed)[0] == lines
    assert facts("progress")["days"][0]["right"] == sum(line["right"] for line in lines)


def test_a_mistake_at_a_table_is_drilled_first_and_a_miss_shows_why_and_the_row(data):
    stand_on_eights_at_a_table(data)
    talk = in_process("drill", typed=["h"]).stdout
    assert "8 8 (16) against 7\n" in talk and "No: split, not hit.\nTwo eights do better" in talk
    assert "8,8  P   P   P   P   P  [P]  P   P   P   P  (P: split)\n" in talk
    assert [(day["drill"], day["questions"]) for day in facts("progress")["days"]] == [
        ("strategy", 1),
        ("table", 1),
    ]


def test_an_index_play_that_the_drills_teach_is_no_mistake_at_a_table(data):
    keep(data, alone(CASINO, "7 T 5 T 4", "hit", "stand"), time=time.time())
    assert [(one.item, one.right) for one in attempts_with_table_play(None, None).attempts] == [
        ("hard 12 v T = hit", True)
    ]


def test_only_the_newest_rounds_of_a_long_history_are_read(data, evening, monkeypatch):
    stood = alone(CASINO, "8 7 8 T", "stand")
    keep(data, *(replace(stood, round=number) for number in range(5)), time=time.time())
    monkeypatch.setattr("upcard_client.host.history.learner._ROUNDS_READ", 3)
    log = attempts_with_table_play("ada", None)
    assert [one.item for one in log.attempts].count("pair 8 v 7 = split") == 3
    assert len(list(Sources(last=3).rounds())) == 6


def test_progress_prices_a_present_mistake_until_it_is_put_right(data):
    stand_on_eights_at_a_table(data)
    ev, found = facts("odds", "--hand=8 8", "--dealer=7")["ev"], facts("progress", "--bet", 10)
    assert found["cost_per_hour"] == pytest.approx(100 * 10 * (ev["split"] - ev["stand"]) / 13**3)
    assert (found["weakest"][0]["hand"], found["next"]) == (
        "pair 8 v 7",
        "blackjack drill --only pairs",
    )
    assert "8,8  P. P. P. P. P. P! P. P. P. P." in run("progress", charset="ascii").stdout
    AttemptLog().add(
        [PracticeAttempt(time.time(), "strategy", "pair 8 v 7 = split", "split", True, 1.0)] * 2
    )
    assert facts("progress")["cost_per_hour"] == 0
    assert "P. P+ P." in run("progress").stdout


def test_days_give_accuracy_and_median_speed_and_text_stays_text():
    marks = [(True, 1.0), (True, 2.0), (False, 9.0), (True, 3.0)]
    log = AttemptLog()
    log.add(PracticeAttempt(86_400 * 9.5, "decks", "item", "1", *mark) for mark in marks)
    log.add([PracticeAttempt(86_400 * 20.5, "=1+1", "item", "1", True, 1.0)])
    first, second = csv.DictReader(run("progress", "--csv").stdout.splitlines())
    assert list(first.values())[1:] == ["decks", "4", "3", "0.75", "2.5"]
    assert first["date"] < second["date"] and second["drill"] == "'=1+1"


def test_answers_survive_a_kill_a_torn_line_and_a_later_versions_line(data):
    with started("drill", "true-count", "--json") as process:
        process.stdin.write("1\n1\n")
        process.stdin.flush()
        assert all(json.loads(process.stdout.readline()) for _ in range(2))
    kept = (data / ATTEMPTS_FILE).read_bytes()
    later = kept.splitlines()[0].replace(b'"version":1', b'"version":2')
    (data / ATTEMPTS_FILE).write_bytes(damaged := kept + later + b'\n{"time":17')
    drilled("true-count", typed=["1"])
    assert (data / ATTEMPTS_FILE).read_bytes().startswith(damaged)
    shown = run("progress", "--json")
    assert json.loads(shown.stdout)["days"][0]["questions"] == 3 and "2 lines" in shown.stderr


def test_a_folder_that_cannot_be_written_does_not_stop_a_drill(tmp_path):
    (tmp_path / "file").touch()
    lines, talk = drilled("decks", "--data", tmp_path / "file" / "data", typed=["a", "b"])
    assert len(lines) == 2 and "were not saved" in talk


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["drill", "--plan", "missing.toml"], "no such file"),
        (["drill", "--rules", "duel"], "duel"),
        (["progress", "--json", "--csv"], "two formats"),
        (["review", "--against", "exat"], "chart, exact"),
    ],
)
def test_wrong_usage_names_its_cause(arguments, cause):
    assert cause in run(*arguments, status=2).stderr


def test_on_the_full_screen_one_key_answers_and_the_next_question_is_up_with_the_lesson(data):
    stand_on_eights_at_a_table(data)
    with terminal("drill", "--seed", 1) as screen:
        screen.shows("8 8 (16) against 7", "s[p]lit", "Dealer", without="0 of 0")
        screen.press("s")
        screen.shows(
            "No: split, not stand.", "Two eights", "[P]", "0 of 1 right", "[h]it", "P: split"
        )
        screen.press("q")
        assert screen.exit_status() == 0
    assert b"0 of 1 right (0%)" in screen.output


def test_on_the_full_screen_cards_flash_and_a_minus_comes_before_the_digit():
    AttemptLog().add([PracticeAttempt(1, "count", "hi-lo", "0", True, 1.0)] * 30)
    with terminal("drill", "count", "--seed", 1, width=60, height=20) as screen:
        screen.shows("-1 for 10 J", "Press any key to deal")
        screen.press(" ")
        screen.shows("5.0 cards a second")
        screen.shows("What is the running count?")
        screen.press("-")
        screen.shows("minus 1-9")
        screen.press("9")
        screen.shows("not -9", "Each card, with the count", "Press any key to deal")


def test_on_a_terminal_in_line_mode_the_cards_wait_until_the_instructions_have_been_read():
    AttemptLog().add([PracticeAttempt(1, "count", "hi-lo", "0", True, 1.0)] * 30)
    with terminal("drill", "count", "--plain") as screen:
        screen.shows("Enter deals the cards")
        screen.press("q\r")
        assert screen.exit_status() == 0
    assert b"Card  1" not in screen.output


def test_a_plans_missed_index_play_and_bet_come_first_in_their_own_drills(data):
    keep(data, alone(CASINO, "7 T 5 T 4 2", "hit", "hit", "stand"), time=time.time())
    assert "these hands: blackjack drill --plan hi-lo\n" in run("review", "--against=hi-lo").stdout
    ((play,), _), ((bet,), _) = (
        drilled(kind, "--plan", "hi-lo", "--seed", 3, typed=[answer])
        for kind, answer in (("indices", "h"), ("bets", "a"))
    )
    assert re.search(r"\(16\) against [1JQK]", play["question"]) and bet["correct"] == "5"


def test_the_command_to_run_next_is_about_the_same_game(data):
    plan = data / "my plan.toml"
    plan.write_text('count = "zen"')
    found = facts("progress", "--bet", 10, "--decks=6", "--plan", plan)
    assert found["next"] == f'blackjack drill --decks 6 --plan "{plan}"'
    talk = in_process("drill", "decks", "--rules", "european", typed=["\u03b1"]).stdout
    assert talk.endswith("To see how you are doing: blackjack progress --rules european\n")


def test_a_missed_fallback_marks_its_cell():
    AttemptLog().add(
        [PracticeAttempt(time.time(), "strategy", "hard 16 v T = hit", "stand", False, 1.0)]
    )
    assert "16  S. S. S. S. S. H. H. R. R! R." in run("progress").stdout
