"""Rule files: every way that people save them, and refusals that say what to change."""

import contextlib
import json
import tomllib
from pathlib import Path

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict, replace

from tests.budgets import examples
from upcard_client.storage.rule_files import format_rules, load_rules
from upcard_protocol.rule_checks import RulesError, checked_rules, preset
from upcard_protocol.rules import DEFAULT_PRESET, PRESETS, Rules

CLEAN = '# Règles\nbase = "european"\ndecks = 2\ndealer_hits_soft_17 = true\ndouble = "10-11"\n'
MEANT = replace(PRESETS["european"], decks=2, dealer_hits_soft_17=True, double="10-11")
KEYS = [key for key in asdict(Rules()) if key not in ("game", "unknown")]


@pytest.fixture(autouse=True, scope="module")
def in_a_scratch_folder(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("rules")):
        yield


def read(content):
    Path("ours.toml").write_bytes(content.encode() if isinstance(content, str) else content)
    return load_rules("ours.toml").rules


def refusal(text):
    with pytest.raises(RulesError) as refused:
        read(text)
    message = str(refused.value)
    assert message.startswith("ours.toml: ") and message.isprintable() and len(message) < 400
    return message


def test_the_presets_are_as_the_manual_lists_them():
    columns = [PRESETS[name] for name in ("classic", "chips", "casino", "european")]
    assert {key: [getattr(rules, key) for rules in columns] for key in KEYS} == {
        "decks": [1, 1, 6, 6],
        "seats": [7] * 4,
        "shuffle_every": [6, 0, 0, 0],
        "penetration": [1, 0.7, 0.75, 0.75],
        "dealer_hits_soft_17": [True, False, False, False],
        "hole_card": [True, True, True, False],
        "betting": [False, True, True, True],
        "starting_chips": [1000, 100, 1000, 1000],
        "min_bet": [5, 1, 5, 5],
        "max_bet": [500, 0, 500, 500],
        "blackjack_pays": ["1:1", "1:1", "3:2", "3:2"],
        "double": ["never", "never", "any", "9-11"],
        "double_after_split": [True] * 4,
        "split_hands": [1, 1, 4, 2],
        "resplit_aces": [False] * 4,
        "surrender": [False, False, True, False],
        "insurance": [False, False, True, True],
        "coach": [True] * 4,
        "turn_seconds": [30] * 4,
        "bet_seconds": [20] * 4,
        "charlie": [0] * 4,
        "hit_split_aces": [False] * 4,
        "early_surrender": ["never"] * 4,
        "original_bets_only": [False] * 4,
        "burn": [0] * 4,
    }
    assert DEFAULT_PRESET == "classic"


def test_a_file_starts_from_casino_unless_it_names_a_base():
    assert read("decks = 2") == replace(PRESETS["casino"], decks=2)
    assert read('decks = 2\nBase = " Chips "') == replace(PRESETS["chips"], decks=2)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_any_encoding_and_line_ending_gives_the_same_table(encoding, newline):
    assert read(CLEAN.replace("\n", newline).encode(encoding)) == MEANT


@pytest.mark.parametrize("text", ["", " \r\n\t\n", "\ufeff", "# decks = 2\n\n# seats = 3"])
def test_a_file_that_sets_nothing_is_refused(text):
    assert "empty, or has only comments" in refusal(text)


def test_a_word_processors_quotes_dashes_and_spaces_are_understood():
    typeset = CLEAN.replace('"10-11"', "\u201c10\u201311\u201d").replace(" = ", "\u00a0= ")
    assert read(typeset) == MEANT


@pytest.mark.parametrize(
    ("line", "key", "value"),
    [
        ("DECKS = 2", "decks", 2),
        ('double\uff1d"\uff19-11"', "double", "9-11"),
        ("Dealer-Hits-Soft-17 = true", "dealer_hits_soft_17", True),
        ('"min bet" = 10', "min_bet", 10),
        ('resplit_aces = "yes"', "resplit_aces", True),
        ('surrender = "No"', "surrender", False),
        ('surrender = "false"', "surrender", False),
        ("surrender = 0", "surrender", False),
        ('decks = " 4 "', "decks", 4),
        ("decks = 4.0", "decks", 4),
        ('penetration = "60%"', "penetration", 0.6),
        ('penetration = "62.5 %"', "penetration", 0.625),
        ('penetration = "0.5"', "penetration", 0.5),
        ("penetration = 1", "penetration", 1),
        ('blackjack_pays = "6/5"', "blackjack_pays", "6:5"),
        ("blackjack_pays = 1.2", "blackjack_pays", "6:5"),
        ('blackjack_pays = "2 to 1"', "blackjack_pays", "2:1"),
        ("blackjack_pays = 1", "blackjack_pays", "1:1"),
        ('base = "chips"\nblackjack_pays = "3/2"', "blackjack_pays", "3:2"),
        ('base = "chips"\nblackjack_pays = 1.5', "blackjack_pays", "3:2"),
        ('double = "Never"', "double", "never"),
        ('double = "9 - 11"', "double", "9-11"),
        ('charlie = "5"', "charlie", 5),
        ('charlie = "off"', "charlie", 0),
        ("charlie = false", "charlie", 0),
        ('Early-Surrender = "Ten"', "early_surrender", "ten"),
        ("early_surrender = false", "early_surrender", "never"),
        ('early_surrender = "ten"\nhole_card = false', "surrender", True),
    ],
)
def test_keys_and_values_may_be_written_as_people_write_them(line, key, value):
    assert getattr(read(line), key) == value


@pytest.mark.parametrize(
    ("line", "allowed"),
    [
        ("decks = 0", "1 to 8"),
        ("decks = 9", "1 to 8"),
        ("decks = 2.5", "whole number"),
        ("decks = true", "whole number"),
        ("decks = [2]", "whole number"),
        ("decks = 2024-01-02", "whole number"),
        ("decks = 0x" + "f" * 5000, "whole number"),
        ("seats = 8", "1 to 7"),
        ("charlie = 4", "0, 5, 6 or 7"),
        ("charlie = true", "0, 5, 6 or 7"),
        ("early_surrender = true", '"ten"'),
        ("burn = 6", "0 to 5"),
        ("burn = 1.5", "0 to 5"),
        ("split_hands = 5", "1 to 4"),
        ("min_bet = 0", "from 1"),
        ("turn_seconds = -1", "from 0"),
        ("starting_chips = 1.000", "whole number"),
        ('starting_chips = "1,000"', "whole number"),
        ("penetration = 75", "0.1 to 1"),
        ("penetration = 0.05", "0.1 to 1"),
        ("penetration = nan", "0.1 to 1"),
        ("penetration = 1e999999", "0.1 to 1"),
        ('blackjack_pays = "7:5"', '"6:5"'),
        ('blackjack_pays = "3:0"', '"3:2"'),
        ('double = "8-11"', '"9-11"'),
        ('surrender = "late"', "true or false"),
        ('coach = "\\u001b[2J"', "true or false"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_value_is_refused_naming_the_key_and_what_is_allowed(line, allowed):
    message = refusal(line)
    assert line.split()[0] in message and allowed in message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("deks = 2", ["'deks'", "Did you mean decks?"]),
        ("dealer_hit_soft17 = true", ["Did you mean dealer_hits_soft_17?"]),
        ("zzz = 1", ["'zzz'", "blackjack rules"]),
        ('base = "casnio"', ["'casnio'", "Did you mean casino?", "european"]),
        ("decks = 2\nDecks = 3", ["decks", "twice"]),
        ("[rules]\ndecks = 2", ["'rules'", "section"]),
        ("hole_card = false", ["surrender", "hole_card"]),
        ('base = "european"\nsurrender = true', ["surrender", "hole_card"]),
        ('early_surrender = "any"\nsurrender = false', ["early_surrender", "surrender = true"]),
        ("starting_chips = 4", ["min_bet (5)", "starting_chips (4)"]),
        ("min_bet = 501", ["min_bet (501)", "max_bet (500)"]),
    ],
)
def test_unknown_and_contradictory_keys_are_refused_by_name(text, words):
    message = refusal(text)
    assert [word for word in words if word not in message] == []


@pytest.mark.parametrize("ending", ["", "\n", "\r\ncoach = true\r\n"])
@pytest.mark.parametrize(
    "line",
    [
        "surrender = no",
        "blackjack_pays = 3:2",
        "seats: 2",
        "decks = 3",
        "seats =",
        "```",
        'base = "x',
    ],
)
def test_a_line_that_is_not_toml_is_shown_with_its_number(line, ending):
    assert f"line 2, {line!r}" in refusal(f"decks = 2\n{line}{ending}")


@pytest.mark.parametrize(
    "text",
    [
        "min_bet = 1000\nmax_bet = 0",
        "min_bet = 500",
        'base = "classic"\nmin_bet = 5000',
        "split_hands = 1\nresplit_aces = true",
        "betting = false\nhole_card = false",
    ],
)
def test_limits_that_just_meet_and_keys_with_no_effect_are_accepted(text):
    given = {key: value for key, value in tomllib.loads(text).items() if key != "base"}
    assert asdict(read(text)).items() >= given.items()


def test_the_duel_never_has_bets():
    assert read('base = "duel"\nbetting = true\nseats = 3') == replace(PRESETS["duel"], seats=3)


def test_a_file_may_be_64_kib_and_no_more():
    assert read(CLEAN.encode().ljust(65536, b"#")) == MEANT
    assert "64 KiB" in refusal(CLEAN.encode().ljust(65537, b"#"))


@pytest.mark.parametrize("text", ["decks = " + "[" * 5000, "decks = " + "9" * 5000], ids=len)
def test_a_file_that_would_overwhelm_the_parser_is_refused(text):
    assert "TOML" in refusal(text)


def test_a_preset_is_found_in_any_case_and_a_misspelt_one_gets_a_suggestion():
    assert preset("Casino") == PRESETS["casino"]
    with pytest.raises(RulesError, match=r"Did you mean european\?"):
        preset("europe")


@pytest.mark.parametrize("name", PRESETS)
def test_a_printed_preset_has_every_key_and_loads_back(name):
    text = format_rules(PRESETS[name])
    assert list(tomllib.loads(text)) == ["base", *KEYS]
    assert read(text) == PRESETS[name]


VALUES = st.one_of(
    st.booleans(),
    st.integers(-1, 9),
    st.integers(),
    st.floats(0, 2),
    st.sampled_from([*PRESETS, "3:2", "6/5", "9-11", "never", "yes", "80%", "1/0"]),
    st.text(max_size=6),
)
LINES = st.dictionaries(st.sampled_from(["base", *KEYS]), VALUES, max_size=2).map(
    lambda chosen: "".join(f"{key} = {json.dumps(value)}\n" for key, value in chosen.items())
)
SPLICED = st.builds(
    lambda at, junk: CLEAN.encode()[:at] + junk + CLEAN.encode()[at:],
    st.integers(0, len(CLEAN)),
    st.binary(max_size=3),
)


@settings(max_examples=examples(150))
@given(st.one_of(LINES.map(str.encode), SPLICED, st.binary(max_size=40)))
def test_any_bytes_are_refused_in_one_safe_line_or_give_rules_that_load_back(data):
    try:
        rules = read(data)
    except RulesError as error:
        assert str(error).startswith("ours.toml: ") and str(error).isprintable()
    else:
        assert read(format_rules(rules)) == rules


NESTING = st.builds(
    lambda start, piece, times, end: (start + piece * times + end).encode(),
    st.sampled_from(["", "decks = ", "[", "[[", "decks = {"]),
    st.sampled_from(["a.", '"a".', "a . ", "[", "{a=", "{a.b=[", "[{a=", "\\", '"', "9", "9_"]),
    st.sampled_from([20, 500, 9000]),
    st.sampled_from(["", "a=1", "a]", "1"]),
)


@given(NESTING)
def test_deep_nesting_and_long_runs_are_refused(data):
    with pytest.raises(RulesError):
        read(data)


def test_a_program_may_give_a_value_in_a_like_type():
    given = Rules(
        decks=numpy.int64(2), seats=3.0, penetration=1, insurance=0, charlie=numpy.int8(5)
    )
    meant = Rules(decks=2, seats=3, penetration=1.0, insurance=False, charlie=5)
    assert repr(checked_rules(given)) == repr(meant)


@pytest.mark.parametrize(
    "rules",
    [
        Rules(decks=99, surrender=True, hole_card=False),
        Rules(decks=[6]),
        Rules(decks=None),
        Rules(decks=True),
        Rules(decks=2.5),
        Rules(penetration=float("nan")),
        Rules(game="poker"),
        Rules(unknown=("side_bets",)),
        "casino",
    ],
)
def test_impossible_rules_from_a_program_are_refused(rules):
    for function in (checked_rules, format_rules):
        with pytest.raises(RulesError):
            function(rules)


def test_the_rules_page_gives_every_key_and_the_presets_true_values():
    page = (Path(__file__).parents[3] / "docs" / "rules.md").read_text(encoding="utf-8")
    rows = [line.strip("| ").split(" | ") for line in page.splitlines() if line.count("|") == 8]
    heading, _, *rows = rows
    assert [row[0].strip("`") for row in rows] == KEYS
    for key, row in zip(KEYS, rows, strict=True):
        for name, cell in zip(heading[3:], row[3:], strict=True):
            listed = getattr(PRESETS["casino"], key) if cell == "-" else json.loads(cell)
            assert getattr(PRESETS[name.strip("`")], key) == listed
    assert read(page.split("```toml")[1].split("```")[0]).penetration == 0.6
