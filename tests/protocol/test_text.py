"""Names, and other people's text on a terminal."""

import pytest

from upcard_protocol.text import (
    checked_name,
    clipped,
    from_keyboard,
    looks_key,
    name_key,
    printable,
)


@pytest.mark.parametrize(
    "unsafe", "\x00\x07\t\n\r\x1b\x7f\x9b\u200b\u202e\u2066\u2028\ud800", ids=ord
)
def test_control_and_bidi_characters_are_neutralised_in_text_and_refused_in_names(unsafe):
    assert printable(f"a{unsafe}b") == "a?b"
    with pytest.raises(ValueError, match="control or invisible"):
        checked_name(f"a{unsafe}b")


@pytest.mark.parametrize("text", ["Zoë", "李雷", "عمر", "a<3", "[b]", "🂡 ace", "x" * 24])
def test_ordinary_text_in_any_script_is_left_alone(text):
    assert printable(text) == checked_name(text) == text


def test_a_name_is_tidied():
    assert checked_name("  Zoe\u0308 \u00a0 B ") == "Zoë B"


@pytest.mark.parametrize("name", ["", "   ", "x" * 25, "\u3164", "\u2800", "\u0301a"], ids=ascii)
def test_a_name_has_1_to_24_visible_characters(name):
    with pytest.raises(ValueError, match="1 to 24"):
        checked_name(name)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ada", "aDA"),
        ("Zoë", "ZOE\u0308"),
        ("Straße", "STRASSE"),
        ("ada", "\uff21\uff44\uff41"),
        ("ada", "a\ufe0fda\u3164"),
        ("é", "e\u034f\u0301"),
        ("a b", "a\u2003 b"),
    ],
)
def test_names_that_differ_only_in_case_or_form_are_one_name(one, other):
    assert name_key(one) == name_key(other)


def test_an_accent_or_a_space_makes_another_name():
    assert len({name_key(name) for name in ("zoe", "zoë", "zo e")}) == 3


ASTRONAUT = "🧑\u200d🚀"
SCOTLAND = "🏴" + "".join(chr(0xE0000 + ord(letter)) for letter in "gbsct\x7f")


@pytest.mark.parametrize(
    "text",
    [ASTRONAUT, "❤\ufe0f\u200d🔥", SCOTLAND, "علی\u200cزیب", "ශ්\u200dරී", "👍🏽"],
    ids=ascii,
)
def test_joined_emoji_and_letters_stay_whole_in_chat_and_names(text):
    assert printable(f"{text}\x1b") == f"{text}?"
    assert checked_name(text) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a\u200db", "a?b"),
        ("é\u200d\u200d\u200d", "é\u200d??"),
        ("\u202e\u200d", "??"),
        ("é\U000e0061\U000e007f", "é??"),
    ],
    ids=ascii,
)
def test_a_joiner_or_tag_that_joins_nothing_is_neutralised(text, shown):
    assert printable(text) == shown == printable(shown)


def test_a_joiner_does_not_make_another_name():
    assert name_key("Zoë\u200d") == name_key("zoë")


@pytest.mark.parametrize(
    ("latin", "other"),
    [
        ("Ada", "\u0410da"),
        ("bob", "\u0412\u041e\u0412"),
        ("Zoë", "\u0396\u03bf\u0451"),
        ("Bill", "Bi\u04cf\u04cf"),
    ],
    ids=ascii,
)
def test_a_look_alike_from_another_script_is_seen_but_keeps_its_stored_identity(latin, other):
    assert looks_key(latin) == looks_key(other)
    assert name_key(latin) != name_key(other)


def test_names_that_can_be_told_apart_do_not_look_alike():
    names = ("Ian", "Lan", "bot1", "botl", "Иван", "Ivan", "Ζωή", "Zoe", "Zoë")
    assert len({looks_key(name) for name in names}) == len(names)


def test_an_emoji_typed_as_two_halves_is_joined_and_a_lone_half_is_marked():
    assert from_keyboard("a\ud83d\ude00b\ud83d") == "a😀b\ufffd"


@pytest.mark.parametrize("last", [ASTRONAUT, "👍🏽", "e\u0301", SCOTLAND], ids=ascii)
def test_clipping_leaves_no_part_of_a_character(last):
    text = f"abc{last}"
    assert {clipped(text, most) for most in range(3, len(text))} == {"abc"}
    assert clipped(text, len(text)) == text
