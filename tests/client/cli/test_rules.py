"""`rules`."""

import pytest

from tests.client.cli.invoking import facts, run
from upcard_protocol.rules import PRESETS


def test_the_presets_are_listed():
    lines = run("rules").stdout.splitlines()
    assert [line.split()[0] for line in lines[: len(PRESETS)]] == [*PRESETS] == [*facts("rules")]


@pytest.mark.parametrize("preset", PRESETS)
def test_a_printed_rule_set_reads_back_the_same(preset, tmp_path):
    path = tmp_path / "ours.toml"
    path.write_text(run("rules", preset.upper()).stdout)
    assert facts("rules", path) == facts("rules")[preset]


def test_a_file_is_filled_in_from_its_base(tmp_path):
    path = tmp_path / "ours.toml"
    path.write_text('base = "european"\ndecks = 2')
    assert facts("rules", path) == facts("rules", "european") | {"decks": 2}


def test_wrong_rules_are_refused_with_what_is_wrong(tmp_path):
    path = tmp_path / "ours.toml"
    assert "Check the path" in run("rules", path, status=2).stderr
    path.write_text("decks = 9")
    assert "decks" in run("rules", path, status=2).stderr
    assert "Check the path" in run("rules", "~no-such-user/ours.toml", status=2).stderr
    assert "casino" in run("rules", "casnio", status=2).stderr


def test_a_file_may_be_named_without_its_ending(tmp_path):
    (tmp_path / "friday.toml").write_text("decks = 2")
    assert facts("rules", tmp_path / "friday")["decks"] == 2
