"""Names, and other people's text on a terminal."""

import pytest

from upcard_protocol.text import checked_name, name_key, printable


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
