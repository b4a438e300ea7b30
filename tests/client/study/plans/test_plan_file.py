"""Plan files, on disk."""

from pathlib import Path

import pytest

from upcard_client.study.coach.chart import Row
from upcard_client.study.plans.built_in import HI_LO
from upcard_client.study.plans.cells import PlanError
from upcard_client.study.plans.counts import SYSTEMS
from upcard_client.study.plans.loading import MAX_BYTES, load_plan, looks_like_strategy, save_plan
from upcard_client.study.plans.plan import Plan, Steps
from upcard_protocol.rules import Rules

CLEAN = """\
chart = "basic"
count = "hi-opt-2"
insure = 3

[bets]
0 = 1
2 = 2.5

[plays]
"16 v T" = { -1 = "Rh", 0 = "Rs" }
"T,T v 6" = { 3 = "S", 4 = "Ps" }
"""
CHART = "hand,2,3,4,5,6,7,8,9,T,A\n5-21" + ",S" * 10


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "plan.toml").write_bytes(text.encode(encoding))
        return load_plan(tmp_path / "plan.toml")

    return load


def test_a_clean_plan(load):
    assert load(CLEAN) == Plan(
        count=SYSTEMS["hi-opt-2"],
        insure=3,
        bets=Steps((0, 2), (1, 2.5)),
        plays={
            (Row("hard", 16), 10): Steps((-1, 0), ("Rh", "Rs")),
            (Row("pair", 10), 6): Steps((3, 4), ("S", "Ps")),
        },
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("count", "Count"),
        ("[bets]", "[BETS]"),
        ("hi-opt-2", "Hi-Opt II"),
        ('"hi-opt-2"', "[0, 1, 1, 2, 2, 1, 1, 0, 0, -2]"),
        ("hi-opt-2", "0 +1 +1 2 2 1 1 0 0 -2"),
        ('"basic"', "\u201cBasic\u201d"),
        ("insure = 3", 'insure = "+3"'),
        ("insure = 3", "insure = 3.0"),
        ("0 = 1\n2 = 2.5", '+2 = "2.50"\n0 = 1'),
        ("-1 =", "\u22121 ="),
        ("4 =", "+4 ="),
        ("16 v T", "Hard 16 vs. 10"),
        ("16 v T", "16vT"),
        ("hi-opt-2", "hi\u2013opt\u20132"),
        ("T,T v 6", "10\u201310\u00a0v 6"),
        ("T,T v 6", "10-10 against six"),
        ('"Rh"', '"surrender"'),
    ],
)
def test_a_plan_as_people_type_it(load, old, new):
    assert load(CLEAN.replace(old, new), "utf-16") == load(CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("insure", "insurance", "unknown key 'insurance'. Did you mean insure"),
        ("insure", "decks", "That is a house rule"),
        ("chart", "Count", "'count' is set twice"),
        ("hi-opt-2", "hi-low", "Did you mean hi-lo"),
        ('"hi-opt-2"', "[1, 2]", "ten tags"),
        ("insure = 3", "insure = 2.5", "insure: 2.5 is not a count"),
        ("insure = 3", "insure = true", "insure: true is not a count"),
        ("2 = 2.5", "2 = 0.5", "bets, at 2: 0.5 is not a bet"),
        ("2 = 2.5", "2 = 1.000", "1.000 is not a bet"),
        ("2 = 2.5", "1.5 = 2", '"1.5" is not a count'),
        ("2 = 2.5", "-0 = 2", "the count 0 is given twice"),
        ("2 = 2.5", "insure = 2", r"insure stands under \[bets\]"),
        ("16 v T", "3 v T", "does not name a hand and an up card"),
        ("16 v T", "16", "does not name a hand and an up card"),
        ("T,T v 6", "15-16 v 10", 'at 4: "Ps" is not a move here'),
        ('T,T v 6" = { 3 = "S", 4 = "Ps" }', 'h16 v 10" = "S"', "16 v T has two plays"),
        ('"Rh"', "Rh", "line 10, .* is not valid TOML"),
        ("basic", "lost.csv", "lost.csv: there is no such file"),
        ("basic", "", 'chart cannot be "". It must be "basic", or'),
        (CLEAN, "# nothing", "the file is empty"),
    ],
)
def test_a_fault_is_named(load, old, new, message):
    with pytest.raises(PlanError, match=f"plan.toml: .*{message}"):
        load(CLEAN.replace(old, new))


def test_a_step_that_is_missing_below_the_lowest_is_pointed_out(load):
    assert load(CLEAN).notices == ()
    ramp, play = load(CLEAN.replace("0 = 1\n", "").replace('-1 = "Rh", ', "")).notices
    assert "plan.toml: the lowest bet, 2.5 minimums, is also made at every count below 2" in ramp
    assert "plan.toml: the play '16 v T' has one move" in play


def test_one_value_for_every_count_is_saved_as_it_was_meant(load, tmp_path):
    plan = load('bets = 5\n[plays]\n"16 v T" = "S"')
    save_plan(plan, tmp_path / "saved.toml")
    saved = load_plan(tmp_path / "saved.toml")
    assert saved == plan and saved.notices == plan.notices == ()


@pytest.mark.parametrize(
    ("text", "is_plan"),
    [
        (CLEAN, True),
        ("Count = hi-lo", True),
        ("[bets]\n1 = 0.5", True),
        ("decks = 2\ninsurance = true", False),
        ('[project]\nname = "count"', False),
    ],
)
def test_a_plan_is_told_from_other_toml_even_if_it_has_a_fault(tmp_path, text, is_plan):
    (tmp_path / "some.toml").write_text(text)
    assert looks_like_strategy(tmp_path / "some.toml") == is_plan


def test_the_size_limit(load):
    assert load(CLEAN.ljust(MAX_BYTES, "#")) == load(CLEAN)
    with pytest.raises(PlanError, match="at most 256 KiB"):
        load(CLEAN.ljust(MAX_BYTES + 1, "#"))


def test_a_workbook_is_named_as_one(tmp_path):
    (tmp_path / "chart.csv").write_bytes(b"PK\x03\x04\0 and so on")
    with pytest.raises(PlanError, match="may be a workbook"):
        load_plan(tmp_path / "chart.csv")


def test_a_saved_plan_finds_its_chart_from_another_folder(load, tmp_path):
    (tmp_path / "mine.csv").write_text(CHART)
    plan = load(CLEAN.replace("basic", "mine.csv").replace('"hi-opt-2"', str([0.25] * 10)))
    (notice,) = plan.notices
    assert "mine.csv: no row for soft 13 to soft 20; A,A to T,T. Basic" in notice
    (tmp_path / "elsewhere").mkdir()
    save_plan(plan, tmp_path / "elsewhere/saved.toml", "A comment\nof two lines")
    assert load_plan(tmp_path / "elsewhere/saved.toml") == plan


def test_a_saved_plan_keeps_the_punctuation_in_its_charts_name(tmp_path):
    (chart := tmp_path / "Ada\u2019s \u201cchart\u201d \u2013 v2.csv").write_text(CHART)
    save_plan(load_plan(chart), tmp_path / "saved.toml")
    assert load_plan(tmp_path / "saved.toml").chart.path == chart


def test_the_example_is_the_built_in_hi_lo_plan():
    assert load_plan(Path(__file__).parents[4] / "examples/hi-lo.toml") == HI_LO.under(Rules())
