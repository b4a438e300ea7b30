"""Keys on other keyboard layouts."""

import pytest

from upcard_client.terminal.keyboard.layouts import latin_keys, layout_advice


@pytest.mark.parametrize(
    ("typed", "key"),
    [("η", "h"), ("Σ", "s"), ("\uff12", "2"), ("\uff28", "h"), ("٣", "3"), ("²", "²"), ("H", "h")],
)
def test_a_key_on_another_layout_is_understood_where_that_is_certain(typed, key):
    assert latin_keys(typed) == key


@pytest.mark.parametrize(
    ("typed", "cause"), [("\u0440", "Cyrillic"), ("é", "Shift"), ("(", "Shift"), ("ㅗ", "Hangul")]
)
def test_otherwise_the_layout_is_named_as_the_cause(typed, cause):
    assert "layout" in layout_advice(latin_keys(typed)) and cause in layout_advice(typed)
