"""Loading strategies, and checking what they answer."""

import enum

import numpy
import pytest

from tests.client.bots.scripts import script
from upcard_client.bots.bot import Bot
from upcard_client.bots.loading import StrategyError, load_bot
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
        load_bot(path)
    assert str(error.value).startswith(path + complaint)


def test_each_copy_keeps_its_own_state(tmp_path):
    path = script(tmp_path, "counting", COUNTING)
    first, second = load_bot(path), load_bot(path)
    moves = [bot.decide("move", VIEW) for bot in (first, first, second)]
    assert moves == ["hit", "stand", "hit"]


def test_a_file_with_only_a_move_bets_the_minimum_declines_insurance_and_rebuys(tmp_path):
    bot = load_bot(script(tmp_path, "counting", COUNTING))
    assert bot.decide("bet", VIEW) == 5
    assert bot.decide("insurance", VIEW) == "no"
    assert bot.decide("rebuy", View(Rules(), 0, moves=("yes", "no"))) == "yes"


@pytest.mark.parametrize("bet", [10, 10.0, numpy.int64(10)], ids=repr)
def test_any_whole_number_is_a_bet(bet):
    answer = Bot(str, bet=lambda _: bet).decide("bet", VIEW)
    assert (answer, type(answer)) == (10, int)


@pytest.mark.parametrize(
    "bet", [-5, 4, 101, 7.5, True, False, "10", None, float("nan"), float("inf")]
)
def test_other_bets_are_refused(bet):
    with pytest.raises(Refusal, match="cannot bet"):
        Bot(str, bet=lambda _: bet).decide("bet", VIEW)


@pytest.mark.parametrize(
    ("bet", "advice"), [(1, "at least"), (-3.4, "at least"), (7.5, "round()"), (101, "no more")]
)
def test_a_wrong_bet_gets_the_advice_that_mends_it(bet, advice):
    with pytest.raises(Refusal) as refusal:
        Bot(str, bet=lambda _: bet).decide("bet", VIEW)
    assert advice in str(refusal.value)


def test_a_move_may_be_a_member_of_a_string_enum():
    moves = enum.Enum("Moves", {"HIT": "hit"}, type=str)
    answer = Bot(lambda _: moves.HIT).decide("move", VIEW)
    assert (answer, type(answer)) == ("hit", str)


@pytest.mark.parametrize("move", ["split", "HIT", None, ["hit"], "x" * 10_000], ids=lambda _: "")
def test_other_moves_are_refused_in_a_short_line(move):
    with pytest.raises(Refusal, match=r"^.{1,40} is not on offer, only hit, stand\..{0,50}$"):
        Bot(lambda _: move).decide("move", VIEW)


def test_an_illegal_move_is_placed_at_its_return_without_asking_twice(tmp_path):
    source = """
        import functools
        answers = iter(["split"])
        @functools.cache
        def move(view):
            if view.chips:
                return next(answers)
            return "stand"
    """
    path = script(tmp_path, "wrong", source)
    assert fault_of(path).startswith(f"{path}, line 6: move(): 'split' is not on offer")


def fault_of(path, kind="move"):
    try:
        bot = load_bot(path)
    except StrategyError as error:
        return str(error)
    with pytest.raises(Exception) as raised, bot.in_workspace():
        bot.decide_traced(kind, VIEW)
    return bot.describe_fault(kind, raised.value)


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("return 'Hit'", 'Write "hit", exactly so.'),
        ("return 'stand '", 'Write "stand"'),
        ("return 'STAY'", 'Write "stand"'),
        ("return 'Double Down'", 'Write "double"'),
        ("return 'surender'", 'Write "surrender"'),
        ("return 'double'", 'First check: if "double" in view.moves'),
        ("return True", "Return a word"),
        ("print('hit')", "is a `return` missing?"),
        ("return hit", 'A move goes in quotes: "hit"'),
        ("return view.up_card", "Did you mean view.upcard?"),
        ("return view['total']", "Write view.total"),
        ("return view.total()", "take no brackets"),
        ("return int('KH')", "A card is text"),
        ("return sum(('KH', '6D'))", "A card is text"),
        ("return view.dealer > 6", "try view.total or view.upcard"),
        ("return view.min_bet", "Did you mean view.rules.min_bet?"),
        ("return basic_move(view)", "from upcard_client.bots import basic_move"),
        ("return move", "the function move is not on offer, only hit, stand. Call it: move(view)"),
        ("hands += 1", "`global`"),
        ("return “hit”", "Retype the quotes"),
        ("import no_such_module", "neither beside this file nor installed"),
    ],
)
def test_a_beginners_slip_gets_its_line_and_advice(tmp_path, body, advice):
    path = script(tmp_path, "bot", f"def move(view):\n    {body}\n")
    assert fault_of(path).startswith(f"{path}, line 2: ")
    assert advice in fault_of(path)


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("def Move(view): pass", "Rename Move() to move()."),
        ("def make_move(view): pass", "Rename make_move() to move()."),
        ("class Bot:\n  def move(self, view): pass", "move = Bot().move"),
        ("if __name__ == '__main__':\n  def move(view): pass", "It is indented"),
        ("def move(): pass", "must take exactly one argument"),
        ("def move(self, view): pass", "must take exactly one argument"),
        ("async def move(view): pass", "Take out `async`"),
        ("", "The file is empty"),
        ("def move(view): pass\nmove(view)", "Upcard calls move(view) itself"),
        (">>> def move(view): pass", "Delete the >>>"),
        ("```python\ndef move(view): pass\n```", "Delete the lines of backticks"),
        ("{\\rtf1 def move(view): pass}", "This is rich text"),
    ],
)
def test_a_move_that_cannot_be_called_gets_advice(tmp_path, source, advice):
    with pytest.raises(StrategyError) as error:
        load_bot(script(tmp_path, "bot", source))
    assert advice in str(error.value)


def test_a_misnamed_function_is_pointed_out_unless_the_file_calls_it(tmp_path):
    source = """
        def Bet(view): return 10
        def insurance(view): return True
        def surrender(view): return False
        def move(view): return "surrender" if surrender(view) else "stand"
    """
    path = script(tmp_path, "bot", source)
    assert load_bot(path).notices == (
        f"{path}: nothing calls Bet(). To have it used, rename it bet().",
        f"{path}: nothing calls insurance(). To have it used, rename it insure().",
    )


def test_a_fault_in_a_helper_names_both_lines(tmp_path):
    script(tmp_path, "helpers", "def think():\n\n    return 1 / 0")
    path = script(tmp_path, "bot", "import helpers\ndef move(view): return helpers.think()")
    assert fault_of(path).startswith(f"{path}, line 2, then helpers.py, line 3: ZeroDivisionError")


@pytest.mark.parametrize(
    ("said", "answer"), [("No", "no"), ("n", "no"), (None, "no"), ("Yes", "yes"), (1, "yes")]
)
def test_yes_and_no_are_taken_as_meant(said, answer):
    bot = Bot(str, insure=lambda _: said, surrender_early=lambda _: said)
    assert bot.decide("insurance", VIEW) == bot.decide("surrender", VIEW) == answer


@pytest.mark.parametrize(
    ("kind", "options", "answer"),
    [
        ("surrender", ("yes", "no"), "no"),
        ("side_bet", ("yes", "no"), "no"),
        ("colour", ("red", "black"), "red"),
        ("ante", (), 5),
    ],
)
def test_a_bot_with_no_view_on_a_question_plays_safe(kind, options, answer):
    assert Bot(str).decide(kind, View(Rules(), 100, moves=options)) == answer


def test_a_variable_called_bet_is_not_taken_for_the_function(tmp_path):
    bot = load_bot(script(tmp_path, "bot", "bet = 50\ndef move(view): pass"))
    assert bot.decide("bet", VIEW) == 5
    assert "bet = 50 is ignored" in bot.notices[0]
