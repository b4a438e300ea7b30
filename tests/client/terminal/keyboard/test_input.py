"""What a terminal sends, and which of it comes through as keys."""

import pytest
from prompt_toolkit.input import create_pipe_input

from upcard_client.terminal.keyboard.input import Keyboard


def keys_in(*reads):
    """The keys that come through, with a pause after each read."""
    with create_pipe_input() as pipe:
        keyboard, presses = Keyboard(pipe), []
        for text in reads:
            pipe.vt100_parser.feed(text)
            presses += keyboard.read_keys() + keyboard.flush_keys()
    return [getattr(press.key, "value", press.key) for press in presses]


def test_the_keypad_in_application_mode_types_digits_and_enter():
    sent = "".join(f"\x1bO{letter}" for letter in "pqrstuvwxyM")
    assert keys_in(sent) == [*"0123456789", "c-m"]


@pytest.mark.parametrize(
    "sequence",
    [
        "\x1b[999~",
        "\x1b[?62;4c",
        "\x1b[104;5u",
        "\x1b[I",
        "\x1b[?2004;1$y",
        "\x1bOh",
        "\x1bO5s",
        "\x1b]11;rgb:dddd/2222/5555\x07",
        "\x1bP>|tmux 3.3 shd\x1b\\",
    ],
    ids=ascii,
)
def test_an_unknown_sequence_is_nothing_wherever_a_slow_link_splits_it(sequence):
    assert keys_in(sequence + "k") == ["k"]
    for cut in range(1, len(sequence)):
        keys = keys_in(sequence[:cut], sequence[cut:], "k")
        assert keys == (["escape", "k"] if cut == 1 else ["k"])


def test_escape_alone_and_known_sequences_come_through():
    assert keys_in("\x1b", "s", "\x1b[A\x1bOB") == ["escape", "s", "up", "down"]


def test_the_two_halves_of_an_emoji_from_windows_are_one_key():
    assert keys_in("a\ud83d", "\ude00") == ["a", "😀"]
