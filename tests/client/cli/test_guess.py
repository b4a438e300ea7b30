"""`guess`. With `--seed 1` the secret is 5."""

import pytest

from tests.client.cli.invoking import in_process


def guessing(*typed):
    result = in_process("guess", "--seed", 1, typed=typed)
    assert result.returncode == 0
    return result.stdout


def test_each_guess_is_answered_and_nonsense_is_not_counted():
    shown = guessing(10, "five", "", 21, "9" * 5000, 2, " 5 ")
    assert shown.count("Enter your guess: ") == 7
    assert shown.count("Type a whole number from 1 to 20") == 4
    assert shown.index("Too high!") < shown.index("Too low!")
    assert shown.endswith("You guessed it in 3 guesses!\n")


def test_one_guess_is_singular():
    assert guessing(5).endswith("You guessed it in 1 guess!\n")


@pytest.mark.parametrize("typed", [(1,), (1, "Q", 5)])
def test_quitting_or_the_end_of_input_ends_it_quietly(typed):
    shown = guessing(*typed)
    assert shown.count("Enter your guess: ") == 2 and "You guessed" not in shown
