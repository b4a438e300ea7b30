"""The reader that rule files and plans share."""

import pytest

from upcard_client.storage.text_files import FileError
from upcard_client.storage.toml_files import as_shown, parse_settings


@pytest.mark.parametrize("part", ["a.", "a . ", '"a".', "'a'.", r'"\"".'])
@pytest.mark.parametrize("form", ["{}a = 1", "[{}a]", "[[ {}a ]]", "b = {{ c = 1, {}a = 1 }}"])
def test_a_deeply_dotted_key_is_refused_before_it_is_parsed(form, part):
    with pytest.raises(FileError, match="line 2 has a key that is nested too deeply"):
        parse_settings(f"decks = 1\n{form.format(part * 500)}", "decks = 2")


def test_a_row_of_dots_in_a_comment_is_no_key():
    assert parse_settings("# " + "." * 70 + "\nbets.0 = 1", "") == {"bets": {"0": 1}}


@pytest.mark.parametrize("quotes", ['"{}"', "'{}'", "\u201c{}\u201d"])
def test_punctuation_inside_a_string_is_left_alone(quotes):
    name = "Ada\u2019s chart \u2013 v2,+1=\u00a0.csv"
    text = f"chart\u00a0= {quotes.format(name)}\n+2 = \u20131"
    assert parse_settings(text, "") == {"chart": name, "2": -1}


def test_a_typeset_minus_sign_is_a_minus():
    assert parse_settings("insure = \u22121", "") == {"insure": -1}


@pytest.mark.parametrize(("value", "shown"), [("très", '"très"'), ("a\u202eb", r'"a\u202eb"')])
def test_a_value_in_a_message_is_escaped_only_if_it_does_not_print(value, shown):
    assert as_shown(value) == shown
