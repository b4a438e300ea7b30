"""`chart`. The cells themselves are checked in the coach's tests."""

import pytest

from tests.client.cli.invoking import facts, on_a_terminal, run

pytestmark = pytest.mark.usefixtures("charts")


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


def test_csv_loads_back_as_the_same_chart(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_bytes(run("chart", "--excel").stdout_bytes)
    assert run("chart", "--csv").stdout.startswith("hand,2,3,4,5,6,7,8,9,T,A\nhard 4,H,")
    basic, loaded = facts("chart"), facts("chart", "--strategy", path)
    assert loaded["departures"] == []
    assert all(loaded[part] == basic[part] for part in ("hard", "soft", "pairs", "dealer"))


def test_a_chart_file_is_marked_where_it_is_played_differently(tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text("2 3 4 5 6 7 8 9 T A\n16 S S S S S H H R Rs H\n88 Y Y Y Y Y Y Y Y Y N")
    shown = run("chart", "--strategy", path)
    assert "no row for hard 5 to hard 15; hard 17 to hard 20; " in shown.stderr
    assert "It leaves basic strategy in 3 cells" in shown.stdout
    assert "   16  S  S  S  S  S  H  H  Rh*Rs*H" in shown.stdout
    assert facts("chart", "--strategy", path)["pairs"]["8"][-2:] == ["Ps", "H"]
    without_surrender = facts("chart", "--strategy", path, "--rules", "chips")["departures"]
    assert "16 v 9" not in without_surrender and "16 v T" in without_surrender


def test_a_chart_file_without_charlies_rows_is_told_so(tmp_path):
    rules, path = tmp_path / "charlie.toml", tmp_path / "mine.csv"
    rules.write_text('base = "chips"\ncharlie = 5')
    for source, told in ((rules, False), ("chips", True)):
        path.write_text(run("chart", "--rules", source, "--csv").stdout)
        shown = " ".join(run("chart", "--rules", rules, "--strategy", path).stdout.split())
        assert ("lacks the rows for long hands" in shown, "With 4 cards" in shown) == (
            told,
            not told,
        )


@pytest.mark.parametrize(
    ("name", "message"), [("bot.py", "is not a chart or a plan"), ("lost.csv", "no such file")]
)
def test_only_a_chart_or_a_plan_can_be_shown(name, message):
    assert message in run("chart", "--strategy", name, status=2).stderr
