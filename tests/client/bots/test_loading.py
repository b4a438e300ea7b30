"""Finding and loading strategies, and checking what they answer."""

import enum
import sys

import numpy
import pytest

from tests.client.bots.scripts import script
from upcard_client.bots.loading import (
    StrategyError,
    borrowed_playbook,
    find_strategies,
    load_playbook,
)
from upcard_client.bots.playbook import Playbook
from upcard_protocol.refusals import Refusal
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View

VIEW = View(Rules(), 100, moves=("hit", "stand"))
COUNTING = """
    calls = []
    def move(view):
        calls.append(view)
        return "hit" if len(calls) == 1 else "stand"
"""


@pytest.fixture(autouse=True)
def own_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_a_folder_stands_for_its_strategies_in_order_and_none_is_run(tmp_path):
    paths = {name: script(tmp_path, name, "1 / 0") for name in ("b", "a", "_shared", ".a", "in/c")}
    found = find_strategies(["Basic", str(tmp_path), paths["a"], "basic"])
    assert found == ["basic", paths["a"], paths["b"]]


def test_an_empty_folder_and_an_unknown_name_say_what_to_do(tmp_path):
    with pytest.raises(StrategyError, match="Put some"):
        find_strategies([str(tmp_path)])
    for name in ("bassic", ""):
        with pytest.raises(StrategyError, match="Choose basic, counter, dealer, random, or"):
            find_strategies([name])


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("x = 1\ndef move(view)\n", ", line 2: SyntaxError"),
        ("x = 1\nimport no_such_module\n", ", line 2: ModuleNotFoundError"),
        ("raise SystemExit\n", ", line 1: SystemExit"),
        ("move = 'hit'\n", " must define move(view)"),
    ],
)
def test_a_file_that_cannot_be_used_says_where(tmp_path, source, complaint):
    path = script(tmp_path, "broken", source)
    with pytest.raises(StrategyError) as error:
        load_playbook(path)
    assert str(error.value).startswith(path + complaint)


def test_each_copy_keeps_its_own_state(tmp_path):
    path = script(tmp_path, "counting", COUNTING)
    first, second = load_playbook(path), load_playbook(path)
    moves = [playbook.decide("move", VIEW) for playbook in (first, first, second)]
    assert moves == ["hit", "stand", "hit"]


def test_a_borrowed_strategy_leaves_no_module_and_no_state_behind(tmp_path):
    script(tmp_path, "_counting", COUNTING)
    path = script(tmp_path, "borrower", "from _counting import move")
    modules = set(sys.modules)
    for _ in range(2):
        with borrowed_playbook(path) as playbook:
            assert playbook.decide("move", VIEW) == "hit"
    assert set(sys.modules) == modules


def test_a_file_with_only_a_move_bets_the_minimum_declines_insurance_and_rebuys(tmp_path):
    playbook = load_playbook(script(tmp_path, "counting", COUNTING))
    assert playbook.decide("bet", VIEW) == 5
    assert playbook.decide("insurance", VIEW) == "no"
    assert playbook.decide("rebuy", View(Rules(), 0, moves=("yes", "no"))) == "yes"


@pytest.mark.parametrize("bet", [10, 10.0, numpy.int64(10)], ids=repr)
def test_any_whole_number_is_a_bet(bet):
    answer = Playbook(str, bet=lambda _: bet).decide("bet", VIEW)
    assert (answer, type(answer)) == (10, int)


@pytest.mark.parametrize("bet", [0, -5, 4, 101, 7.5, True, "10", None, float("nan"), float("inf")])
def test_other_bets_are_refused(bet):
    with pytest.raises(Refusal, match="cannot bet"):
        Playbook(str, bet=lambda _: bet).decide("bet", VIEW)


def test_a_move_may_be_a_member_of_a_string_enum():
    moves = enum.Enum("Moves", {"HIT": "hit"}, type=str)
    answer = Playbook(lambda _: moves.HIT).decide("move", VIEW)
    assert (answer, type(answer)) == ("hit", str)


@pytest.mark.parametrize("move", ["split", "HIT", None, ["hit"], "x" * 10_000], ids=lambda _: "")
def test_other_moves_are_refused_in_a_short_line(move):
    with pytest.raises(Refusal, match=r"^.{1,40} is not on offer, only hit, stand\.$"):
        Playbook(lambda _: move).decide("move", VIEW)


def test_an_illegal_move_is_placed_at_its_function_or_on_asking_again_at_its_return(tmp_path):
    source = """
        def move(view):
            if view.chips:
                return "split"
            return "stand"
    """
    path = script(tmp_path, "wrong", source)
    playbook = load_playbook(path)
    with pytest.raises(Refusal) as refused:
        playbook.decide("move", VIEW)
    assert playbook.describe_fault("move", refused.value).startswith(f"{path}, line 1: move()")
    assert playbook.describe_fault("move", refused.value, VIEW).startswith(f"{path}, line 3: ")
