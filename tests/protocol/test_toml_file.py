"""The reader that rule files and plans share. Encodings are tested through the rule file."""

import pytest

from upcard_protocol.toml_file import TomlError, as_shown, parse_toml


@pytest.mark.parametrize("part", ["a.", "a . ", '"a".', "'a'.", r'"\"".'])
@pytest.mark.parametrize("form", ["{}a = 1", "[{}a]", "[[ {}a ]]", "b = {{ c = 1, {}a = 1 }}"])
def test_a_deeply_dotted_key_is_refused_before_it_is_parsed(form, part):
    with pytest.raises(TomlError, match="line 2 has a key that is nested too deeply"):
        parse_toml(f"decks = 1\n{form.format(part * 500)}".encode(), "decks = 2")


def test_a_row_of_dots_in_a_comment_is_no_key():
    assert parse_toml(b"# " + b"." * 70 + b"\nbets.0 = 1", "") == {"bets": {"0": 1}}


def test_a_typeset_minus_sign_is_a_minus():
    assert parse_toml("insure = \u22121".encode(), "") == {"insure": -1}


@pytest.mark.parametrize(("value", "shown"), [("très", '"très"'), ("a\u202eb", r'"a\u202eb"')])
def test_a_value_in_a_message_is_escaped_only_if_it_does_not_print(value, shown):
    assert as_shown(value) == shown
