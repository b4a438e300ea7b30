"""`blackjack bot` with a whole class, and in a match and a tournament."""

import json
import shutil

import pytest

from tests.client.bots.scripts import script
from tests.client.cli.invoking import facts, run
from upcard_client.testing import serve

pytestmark = pytest.mark.usefixtures("charts")

STANDS = 'def move(view): return "stand"'


def standings(server):
    return json.loads(server.admin("standings", "--json"))


def test_a_class_plays_a_match_whatever_some_of_its_files_do(tmp_path):
    sources = {
        "Ada Lovelace, Countess of Lovelace/bot": STANDS,
        "raises": "def move(view): return 1 / 0",
        "exits": "import os\ndef move(view): os._exit(3)",
        "hangs": "def move(view):\n    while True: print('again')",
        "typo": "def move(view)",
    }
    for name, source in sources.items():
        script(tmp_path / "class", name, source)
    (tmp_path / "class" / "nothing").mkdir()
    export = shutil.make_archive(tmp_path / "export", "zip", tmp_path / "class")
    with serve("casino", match=6, seed=1) as server:
        result = run("bot", server.url, "--strategy", export, "--timeout", 2, status=1)
        match = standings(server)["match"]
    placed = {line["name"] for line in match["standings"] if line["place"]}
    assert match["finished"] and placed == {"Ada Lovelace, Countess o", "raises"}
    assert "raises: 6 rounds" in result.stdout and "The match is over:" in result.stdout
    for trouble in (
        "nothing: nothing was handed in",
        "typo.py, line 1: SyntaxError",
        "raises.py, line 1: ZeroDivisionError",
        "exits has left the table. exits.py: its process ended, with status 3",
        "hangs has left the table. hangs.py, line 2: no answer in 2 s",
        "4 strategies failed: nothing, exits, hangs, typo.",
    ):
        assert result.stderr.count(trouble) == 1, result.stderr
    assert result.stderr.count("[hangs] again") == 10


def test_a_class_sits_through_a_tournament_and_keeps_its_result(tmp_path, data):
    (rules := tmp_path / "pairs.toml").write_text('base = "casino"\nseats = 2')
    script(tmp_path / "class", "ada", STANDS)
    script(tmp_path / "class", "bo", f"{STANDS}\ndef bet(view): return 0")
    script(
        tmp_path / "class", "cy", f"{STANDS}\ndef bet(view): return view.tournament.hands_left * 9"
    )
    with serve(rules, tournament=2, entrants=3, seed=1, data=tmp_path / "host") as server:
        result = run("bot", server.url, "--strategy", tmp_path / "class")
        final = standings(server)["tournament"]
    first, second, third = (line["name"] for line in final["standings"])
    assert result.stderr == "bo: in a tournament, a bet of 0 becomes the minimum.\n"
    assert f"Stage 1, {third}: 2nd of 2, and out.\n" in result.stdout
    ending = f"{first} is the champion.\nStandings: 1. {first}  2. {second}  3. {third}\n"
    assert result.stdout.count(ending) == result.stdout.count("champion") == 1
    assert result.stdout.count("net 0\n") == 3
    (kept,) = facts("stats")["tournaments"]
    assert kept.items() > final.items()


def test_a_match_at_two_tables_is_told_once_and_kept_once(tmp_path):
    (rules := tmp_path / "alone.toml").write_text('base = "casino"\nseats = 1')
    script(tmp_path / "class", "ada", STANDS)
    script(
        tmp_path / "class", "bo", f"{STANDS}\nimport time\ndef bet(_): return time.sleep(0.1) or 5"
    )
    with serve(rules, match=2, tables=2, seed=1, data=tmp_path / "host") as server:
        talk = run("bot", server.url, "--strategy", tmp_path / "class").stdout
    assert "joined alone-2" in talk and talk.count("The match is over") == 1
    assert "ada: 2 rounds" in talk  # she waits for the slower table, and does not play on
    (match,) = facts("stats")["matches"]
    for table in ("alone", "ALONE-2"):
        assert facts("stats", "--table", table)["matches"] == [match]
    assert sorted(line["name"] for line in match["standings"]) == ["ada", "bo"]


def test_a_students_own_folder_is_not_taken_for_a_class(tmp_path):
    script(tmp_path / "ada", "bot", STANDS)
    script(tmp_path / "ada", "notes", "print('to do')")
    script(tmp_path / "ada" / "tests", "test_bot", "assert True")
    with serve("casino") as server:
        talk = run("bot", server.url, "--strategy", tmp_path / "ada", "--rounds", 1).stdout
    assert talk.count("joined") == 1
