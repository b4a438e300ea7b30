"""The party's and the tournament's flags and `admin` commands, against a real server."""

import csv
import json

import pytest

from tests.client.cli.invoking import in_process
from upcard_client.output.errors import Failure
from upcard_client.testing import serve

CASINO = ("--rules", "casino")


def test_standings_have_a_row_for_everybody_in_each_format():
    with serve("casino", cards="KS 9S 9H QD 8D TC", match=1) as server:
        assert json.loads(server.admin("standings", "--json"))["tournament"] is None
        server.play([10, "stand"], [25, "stand"])
        facts = json.loads(server.admin("standings", "--json"))
        rows = list(csv.DictReader(server.admin("standings", "--csv").splitlines()))
        assert server.admin("standings", "--excel").startswith("\ufeffname,")
        assert "  2. player-2: -25" in server.admin("standings")
    first = {"place": 1, "name": "player-1", "score": 10, "rebuys": 0, "robot": False}
    assert facts["evening"][0] == first == facts["match"]["standings"][0]
    assert (facts["match"]["finished"], facts["match"]["rounds"]) == (True, 1)
    assert [(r["name"], r["score"], r["match_place"]) for r in rows] == [
        ("player-1", "10", "1"),
        ("player-2", "-25", "2"),
    ]


def test_the_standings_of_a_closed_evening_can_still_be_exported():
    with serve("casino", cards="KS 9H QD 8C") as server:
        server.play([10, "stand"])
        server.admin("close")
        [row] = csv.DictReader(server.admin("standings", "--csv").splitlines())
    assert (row["name"], row["place"], row["score"]) == ("player-1", "1", "10")


def test_a_spreadsheet_gives_the_tables_own_bot_no_place_in_the_evening():
    with serve("casino", seed=1, bots=1) as server:
        server.play("dealer")
        rows = csv.DictReader(server.admin("standings", "--csv").splitlines())
    assert [(row["name"], row["place"]) for row in rows] == [("player-1", "1"), ("robot-1", "")]


async def test_a_script_is_started_and_moved_by_the_host_and_chooses_ahead():
    with serve("casino", cards="KS 9S 9H QD 8D TC", tables=2, wait_for=3) as server:
        async with server.connect("ada") as ada, server.connect("=bo", table="casino-2") as bo:
            server.admin("move", "=bo", "casino")
            server.admin("start")
            for each in (ada, bo):
                await until(each, lambda each=each: each.question)
                await each.answer(10)
            await until(bo, lambda: bo.ahead)
            await bo.choose_ahead("stand")
            await until(ada, lambda: ada.question and ada.view.seat_of("=bo").decided)
            await ada.answer("stand")
            await until(bo, lambda: bo.records)
            assert (bo.view.name, bo.records[0].seats[1].moves) == ("casino", ("stand",))
            assert "\n'=bo,2,-10," in server.admin("standings", "--csv")


async def until(table, condition):
    if not condition():
        await anext(state async for state in table if condition())


def test_a_link_is_the_pages_address_with_a_code_and_needs_pages():
    with serve() as server:
        assert server.admin("link").startswith(f"{server.page}#host=")
    with serve(no_web=True) as server, pytest.raises(Failure, match="--no-web"):
        server.admin("link")


@pytest.mark.parametrize(
    ("flags", "problem"),
    [
        (("--rules", "classic", "--tournament", 5), "needs betting"),
        ((*CASINO, "--tournament", 5, "--match", 5), "Choose one"),
        ((*CASINO, "--entrants", 5), "Add --tournament"),
    ],
)
def test_a_tournament_that_cannot_be_played_is_wrong_usage(flags, problem):
    result = in_process("serve", "--bind", "127.0.0.1", "--port", 0, *flags)
    assert result.returncode == 2 and problem in result.stderr


def test_a_pipe_plays_a_tournament_against_a_bot_and_leaves_with_the_result(charts):
    flags = ("--tournament", 1, "--bots", 1, "--seed", 1, "--cards", "TS TH 9C TD KH 9D")
    talk = in_process("play", *CASINO, *flags, "--name", "ada", typed=["all in", "s"]).stdout
    assert "last hand: most chips wins. Bets are sealed" in talk
    assert "+500. You have 1500 chips." in talk and talk.count("ada is the champion") == 1
    assert "Net for this sitting" not in talk
