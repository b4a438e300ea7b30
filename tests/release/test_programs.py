"""Scripts and bots that were written for release 1.0 get the answers that they got from it."""

import json

import pytest

from tests.release.releases import TODAY, as_released

ONE_DECK = ("--rules", "casino", "--decks", 1)


def test_simulate_gives_a_seed_its_released_results(released, tmp_path):
    files = [released.root / "examples" / name for name in ("cautious.py", "hi_lo.py")]
    trial = ("simulate", *ONE_DECK, "--rounds", 1500, "--seed", 7, "--jobs", 1)
    strategies = ("basic", "counter", "dealer", "random", *files)
    (old,) = released.printed(*trial, *strategies, "--data", tmp_path / "old")
    (new,) = TODAY.printed(*trial, *strategies)
    assert len(old["results"]) == len(strategies)
    assert as_released(new, old) == old

    (old_chart,) = released.printed("chart", *ONE_DECK, "--data", tmp_path / "old")
    (new_chart,) = TODAY.printed("chart", *ONE_DECK)
    assert new_chart["edge"] == pytest.approx(old_chart.pop("edge"), abs=1e-9)
    assert as_released(new_chart, old_chart) == old_chart


@pytest.mark.parametrize(
    ("table", "typed"),
    [
        (("casino", "--cards", "8S AH 8D 6C 3H 9S TC"), ["10", "y", "p", "d", "s"]),
        (("duel", "--seed", 3), ["s"] * 12),
    ],
    ids=["casino", "duel"],
)
def test_a_scripted_game_takes_the_same_answers_and_gives_the_same_record(released, table, typed):
    game = ("play", "--rules", *table, "--rounds", 1, "--pace", "instant", "--name", "ada")
    old, new = (each.printed(*game, typed=typed) for each in (released, TODAY))
    assert len(old) == 1
    assert as_released(new, old) == old


def test_the_apis_example_plays_its_ten_rounds(released):
    with TODAY.serving("--rules", "casino") as server:
        lines = TODAY.python(released.root / "examples/api/play_ten.py", server.url).splitlines()
    assert [line.split(":")[0] for line in lines] == [f"Round {n}" for n in range(1, 11)]


def test_a_rule_file_that_it_wrote_means_the_same(released, tmp_path):
    path = tmp_path / "friday.toml"
    path.write_text(released.run("rules", "european").stdout, encoding="utf-8")
    position = ("odds", "--rules", path, "--hand", "5 6", "--dealer", "T", "--json")
    old, new = (json.loads(each.run(*position).stdout) for each in (released, TODAY))
    assert new["ev"] == pytest.approx(old["ev"], abs=1e-12)
    assert new["best"] == old["best"] and set(new) >= set(old)
    assert set(old["ev"]) == {"stand", "hit", "double"}
