"""`blackjack bot`, and the API's example, against a real server."""

import signal
import subprocess
import sys

import pytest

from tests.client.bots.scripts import EXAMPLES, script
from tests.client.cli.invoking import run
from tests.client.invented_game import inventing
from tests.end_to_end.driving import read_until
from tests.processes import blackjack, records, started
from upcard_client.testing import serve

pytestmark = pytest.mark.usefixtures("charts")


@pytest.fixture
def casino(blackjack):
    return blackjack(seed=1).url


def seats(result):
    return [seat for record in records(result.stdout) for seat in record["seats"]]


def test_bots_are_numbered_fill_table_after_table_and_print_each_record_once():
    with serve("classic", tables=2, seed=1) as server:
        arguments = ("--count", 9, "--name", "ada", "--strategy", "dealer", "--rounds", 4)
        result = run("bot", server.url, *arguments, "--json")
    printed = records(result.stdout)
    numbers = [(record["table"], record["round"]) for record in printed]
    assert len(numbers) == len(set(numbers))
    places = [(r["table"], seat["seat"], seat["name"]) for r in printed for seat in r["seats"]]
    expected = [("classic", number, f"ada-{number}") for number in range(1, 8)]
    expected += [("classic-2", 1, "ada-8"), ("classic-2", 2, "ada-9")]
    assert sorted(places) == sorted(expected * 4)


def test_unnamed_bots_all_sit_down_before_the_first_bet(casino):
    result = run("bot", casino, "--count", 3, "--strategy", "dealer", "--rounds", 2)
    summaries = [line.split(",")[0] for line in result.stdout.splitlines()[3:]]
    assert summaries == [f"bot-{number}: 2 rounds" for number in (1, 2, 3)]


@pytest.mark.parametrize(
    ("strategy", "spreads", "moves"),
    [
        ("basic", False, {"hit", "stand", "double"}),
        ("counter", True, {"hit", "stand", "double"}),
        ("dealer", False, {"hit", "stand"}),
        ("random", True, {"hit", "stand", "double", "surrender"}),
        (EXAMPLES / "cautious.py", False, {"hit", "stand", "double"}),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_each_strategy_plays_its_rounds(casino, strategy, spreads, moves):
    name = getattr(strategy, "stem", strategy)
    arguments = ("--name", name, "--strategy", strategy, "--rounds", 80, "--json")
    result = run("bot", casino, *arguments)
    played = seats(result)
    assert len(played) == 80
    assert "instead" not in result.stderr
    assert {move for seat in played for move in seat["moves"]} >= moves
    bets = {seat["hands"][0]["bet"] for seat in played if "double" not in seat["moves"]}
    assert (len(bets) > 1) == spreads


def test_a_mistake_loses_only_that_decision(casino, tmp_path):
    source = """
        import itertools
        bets, moves = itertools.count(), itertools.count()
        def bet(view):
            return 20 if next(bets) else 2.5
        def move(view):
            print("thinking")
            asked = next(moves)
            if asked == 0:
                raise ValueError("oops")
            return "fold" if asked == 1 else "surrender"
    """
    path = script(tmp_path, "clumsy", source)
    arguments = ("--name", "clumsy", "--strategy", path, "--rounds", 12, "--json")
    result = run("bot", casino, *arguments)
    played = seats(result)
    assert [seat["hands"][0]["bet"] for seat in played] == [5] + [20] * 11
    moves = [move for seat in played for move in seat["moves"]]
    assert moves[:2] == ["stand", "stand"]
    assert set(moves[2:]) == {"surrender"}
    bet, raised, illegal = (line for line in result.stderr.splitlines() if "instead" in line)
    assert bet.startswith(f"clumsy: {path}, line 4: bet(): cannot bet 2.5.")
    assert raised == f"clumsy: {path}, line 9: ValueError: oops (answered stand instead)"
    assert illegal.startswith(f"clumsy: {path}, line 10: move(): 'fold' is not on offer")
    assert "thinking" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_a_bot_that_hangs_and_says_where(casino, tmp_path):
    source = """
        import time
        def move(view):
            print("stuck", flush=True); time.sleep(600)
    """
    path = script(tmp_path, "stuck", source)
    with started("bot", casino, "--name", "ada", "--strategy", path) as bot:
        assert bot.stderr.readline() == "stuck\n"
        bot.send_signal(signal.SIGINT)
        assert f"{path}, line 3: Interrupted" in bot.stderr.readline()
        assert bot.wait(60) == 0


def test_a_broken_file_is_refused_before_any_connection(tmp_path):
    path = script(tmp_path, "broken", "def move(view)")
    result = run("bot", "--strategy", path, status=2)
    assert f"{path}, line 1: SyntaxError" in result.stderr


def test_the_api_example_plays_ten_rounds():
    with serve("casino", seed=1) as server:
        command = [sys.executable, EXAMPLES / "api" / "play_ten.py", server.url]
        output = subprocess.check_output(command, text=True, timeout=60)
    rounds = [line.partition(":")[0] for line in output.splitlines()]
    assert rounds == [f"Round {number}" for number in range(1, 11)]


def test_a_bot_cannot_wait_for_the_keyboard_and_one_that_hangs_says_where(casino, tmp_path):
    source = """
        def bet(view):
            return input()
        def move(view):
            time.sleep(600)
        import time
        from upcard_client.bots import watchdog
        watchdog.STUCK_SECONDS = 0.1
    """
    path = script(tmp_path, "stuck", source)
    with started("bot", casino, "--name", "lin", "--strategy", path) as bot:
        assert "line 2: EOFError" in read_until(bot.stderr, "cannot use input")
        read_until(bot.stderr, r"stuck.py, line 4: move\(\) has not returned")


def test_bots_tell_who_won_a_match():
    with serve("casino", match=1, cards="T 7 T T") as server:
        talk = run("bot", server.url, "--rounds", 1).stdout
    assert "The match is over: 1. bot: +5" in talk


def test_two_students_play_at_once_each_with_their_own_files(casino, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = """
        import atexit, helpers
        atexit.register(lambda: open("saved", "w").close())
        def bet(view): return helpers.stake()
        def move(view): return "stand"
    """
    for name, stake in (("al", "7"), ("di", "9")):
        script(tmp_path / name, "bot", source)
        script(tmp_path / name, "helpers", "def stake(): return int(open('stake.txt').read())")
        (tmp_path / name / "stake.txt").write_text(stake)
    common = ("bot", casino, "--rounds", 5, "--json", "--data", "data")
    with started(*common, "--name", "al", "--strategy", "al/bot.py", cwd=tmp_path) as first:
        second = blackjack(*common, "--name", "di", "--strategy", "di")
        printed = records(first.communicate(timeout=60)[0]) + records(second.stdout)
    bets = {(seat["name"], seat["hands"][0]["bet"]) for r in printed for seat in r["seats"]}
    assert bets == {("al", 7), ("di", 9)}
    assert not (tmp_path / "al" / "data").exists()
    assert {path.parent.name for path in tmp_path.rglob("saved")} == {"al", "di"}


def test_a_plan_that_waits_for_a_count_plays_on_alone_at_the_minimum(casino, tmp_path):
    (plan := tmp_path / "plan.toml").write_text("[bets]\n0 = 0\n90 = 2")
    for count, name in enumerate(("lone", "twin"), start=1):
        arguments = ("--name", name, "--count", count, "--strategy", plan, "--rounds", 3)
        result = run("bot", casino, *arguments, "--json")
        assert len(seats(result)) == 3 * count
        assert 1 <= result.stderr.count("a bet of 0 becomes the minimum") <= count


def test_a_file_is_asked_about_early_surrender(tmp_path):
    (rules := tmp_path / "early.toml").write_text('base = "casino"\nearly_surrender = "any"')
    source = """
        def surrender_early(view): return view.total == 16 and view.upcard == 11
        def move(view): return "stand"
    """
    with serve(rules, cards="T A 6 K  T A 5 K") as server:
        arguments = ("--strategy", script(tmp_path, "wary", source), "--rounds", 2, "--json")
        played = seats(run("bot", server.url, *arguments))
    assert [(seat["moves"], seat["net"]) for seat in played] == [(["surrender"], -2.5), ([], -5)]


def test_a_bot_gets_through_a_game_that_it_has_never_heard_of():
    with inventing() as (address, answers):
        result = run("bot", address, "--rounds", 1)
    assert result.stderr == ""
    assert answers == [2, "honk"]


def test_a_name_is_for_one_strategy(tmp_path):
    for name in ("ada", "bo"):
        script(tmp_path / "class" / name, "bot", "def move(view): pass")
    result = run("bot", "--strategy", tmp_path / "class", "--name", "ada", status=2)
    assert "holds 2 strategies" in result.stderr
