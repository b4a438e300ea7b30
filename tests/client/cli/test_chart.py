"""`chart`. The cells themselves are checked in the coach's tests."""

import pytest

from tests.client.cli.invoking import facts, on_a_terminal, run


def test_json_has_the_edge_and_every_row_at_casino_rules():
    found = facts("chart")
    assert found["edge"] == pytest.approx(-0.0033, abs=5e-5)
    assert found["dealer"] == [*"23456789TA"]
    assert found["hard"]["16"] == [*"SSSSSHH", "Rh", "Rh", "Rh"]
    assert [len(found[part]) for part in ("hard", "soft", "pairs")] == [17, 9, 10]


def test_the_grid_and_its_legend_fit_one_screen():
    lines = run("chart").stdout.splitlines()
    assert len(lines) <= 23 and max(map(len, lines)) < 80
    assert lines[1].startswith("House edge 0.330%")
    assert lines[3:5] == [
        "Hard   2  3  4  5  6  7  8  9 10  A     Pairs  2  3  4  5  6  7  8  9 10  A",
        "  5-8  H  H  H  H  H  H  H  H  H  H       2,2  P  P  P  P  P  P  H  H  H  H",
    ]
    assert lines[13].startswith("  17+  S  S")
    assert lines[20].startswith("  A,7  S  Ds Ds Ds Ds S  S  H  H  H")
    assert lines[20].endswith("Rh surrender, or else hit")


def test_a_rule_file_and_decks_are_charted_with_only_the_moves_that_they_allow(tmp_path):
    path = tmp_path / "kind.toml"
    path.write_text('base = "chips"\ndecks = 4\nblackjack_pays = "2:1"')
    shown = run("chart", "--rules", path, "--decks", 1).stdout
    assert shown.startswith("Basic strategy for kind: 1 deck,")
    assert "Player's edge" in shown and "S  stand" in shown
    assert "double" not in shown and "split" not in shown


def test_the_duel_has_no_chart():
    assert "Choose blackjack rules" in run("chart", "--rules", "duel", status=2).stderr


def test_a_terminal_gets_colour_unless_it_asks_for_none(monkeypatch):
    def backgrounds(screen):
        return {cell.bg for row in screen.buffer.values() for cell in row.values()}

    monkeypatch.setenv("TERM", "xterm-256color")
    coloured = on_a_terminal("chart", "--rules", "classic")
    monkeypatch.setenv("NO_COLOR", "1")
    narrow = on_a_terminal("chart", "--rules", "classic", columns=40)
    assert len(backgrounds(coloured)) == 3 and backgrounds(narrow) == {"default"}
    assert [line.split()[0] for line in narrow.display if " 9 10  A" in line] == [
        *("Hard", "Soft", "Pairs")
    ]
