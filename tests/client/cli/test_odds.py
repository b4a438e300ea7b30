"""`odds`. The values themselves are checked in the coach's tests."""

import pytest

from tests.client.cli.invoking import facts, run
from upcard_protocol.cards import DECK


def test_json_has_every_move_on_offer_at_casino_rules():
    found = facts("odds", "--hand", "T 6", "--dealer", "T")
    expected = {"stand": -0.5409, "hit": -0.5346, "double": -1.0693, "surrender": -0.5}
    assert (found["best"], found["may_run_out"]) == ("surrender", False)
    assert found["ev"] == pytest.approx(expected, abs=2e-4)
    assert "insurance" not in found


@pytest.mark.parametrize(("rules", "payout"), [("casino", 1.5), ("classic", 1)])
def test_a_natural_is_worth_its_payout(rules, payout):
    assert facts("odds", "--rules", rules, "--hand=a,k", "--dealer=9")["ev"] == {"stand": payout}


def test_decks_and_seen_cards_change_the_shoe():
    found = facts("odds", "--decks=1", "--hand=2 3", "--dealer=A", "--seen=4 5", "--seen=6 7")
    assert found["insurance"] == pytest.approx(16 / 45 - 29 / 45 / 2)


def test_moves_are_ranked_with_the_best_marked_in_any_encoding():
    arguments = ("odds", "--hand", "9 2", "--dealer", "A")
    lines = run(*arguments).stdout.splitlines()
    assert lines[0] == "9 2 (11) against A"
    assert [line[:11].rstrip() for line in lines[3:7]] == [
        *("▶ hit", "  double", "  surrender", "  stand")
    ]
    assert "A hit cannot bust." in lines
    assert "│█" in lines[3] and lines[6].endswith("█│")
    assert lines[-1].endswith("decline it.") and max(map(len, lines)) < 80
    plain = run(*arguments, charset="ascii").stdout_bytes
    assert plain.isascii() and b"> hit" in plain and b"?" not in plain


@pytest.mark.parametrize("left", [0, 2])
def test_a_shoe_that_could_run_out_says_so(left):
    gone = [card for card in DECK if card not in ("TS", "2S", "5S")][left:]
    arguments = ("odds", "--decks=1", "--hand=TS 2S", "--dealer=5S", "--seen", " ".join(gone))
    assert "could run out" in run(*arguments).stdout
    assert facts(*arguments)["may_run_out"] is True


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--decks=1", "--hand=A A A A", "--dealer=A"], "Too many of A"),
        (["--hand=T X", "--dealer=5"], "'X' is not a card"),
        (["--hand=T", "--dealer=5"], "at least two cards"),
        (["--hand=T T 5", "--dealer=5"], "bust"),
        (["--hand=T 5", "--dealer=5 5"], "exactly one card"),
        (["--hand=T 5"], "--dealer"),
        (["--hand=T 5", "--dealer=5", "--decks=9"], "--decks"),
        (["--hand=T 5", "--dealer=5", "--rules=duel"], "Choose blackjack rules"),
    ],
)
def test_impossible_input_is_refused(arguments, complaint):
    result = run("odds", *arguments, status=2)
    assert complaint in result.stderr and not result.stdout
