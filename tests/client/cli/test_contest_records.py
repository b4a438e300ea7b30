"""A party and a tournament in `history`, `stats`, `review` and the drills."""

import codecs
import csv
import io

from msgspec.structs import replace

from tests.client.cli.invoking import facts, keep, made_up, run
from tests.client.study.review.rounds import CASINO, shoes_played
from upcard_client.host.history.learner import attempts_with_table_play
from upcard_client.testing import serve
from upcard_protocol.tournament import TournamentHand

HAND = TournamentHand(stage=2, hand=3, button=2)


def rows(*arguments):
    return list(csv.DictReader(io.StringIO(run(*arguments, "--csv").stdout)))


def test_a_tournaments_hands_count_but_its_chips_do_not(data):
    keep(data, replace(made_up(1), tournament=HAND))
    assert "┤" not in run("stats").stdout
    keep(data, made_up(2, net=-10), replace(made_up(3), tournament=HAND))
    (ada,) = facts("stats")["players"]
    assert (ada["rounds"], ada["wins"], ada["net"]) == (3, 2, -10)
    assert ada["net_by_round"] == [[0, 0], [1, -10]]
    tables = [row["table"] for row in rows("history")]
    assert tables == ["casino (tournament)", "casino", "casino (tournament)"]


def test_history_shows_a_tournaments_hand_from_the_button(data):
    record, names = made_up(1), ("ada", "bo", "cy")
    seats = tuple(replace(record.seats[0], seat=n, name=name) for n, name in enumerate(names, 1))
    keep(data, replace(record, seats=seats, tournament=HAND))
    _, where, _, *lines = run("history").stdout.splitlines()
    assert "Tournament: stage 2, hand 3" in where
    assert [line.split()[0] for line in lines] == ["bo", "cy", "ada"]


def test_a_rebuy_is_counted_once_though_its_player_changes_copies(data):
    keep(data, made_up(1, rebuys=1), made_up(1, table="casino-2", rebuys=1), made_up(2, rebuys=2))
    assert facts("stats")["players"][0]["rebuys"] == 2


def test_stats_has_a_row_for_each_player_in_which_a_name_stays_text(data):
    keep(data, made_up(1, "=1+1"), made_up(2, "robot-1", net=-10))
    assert run("stats", "--csv").stdout.splitlines() == [
        "name,rounds,wins,losses,pushes,net,rebuys,matches_won,tournaments_won,robot",
        "'=1+1,1,1,0,0,10,0,0,0,0",
        "robot-1,1,0,1,0,-10,0,0,0,1",
    ]
    assert run("stats", "--excel").stdout_bytes.startswith(codecs.BOM_UTF8 + b"name,")
    assert "Choose one" in run("stats", "--csv", "--json", status=2).stderr


def test_stats_has_the_tournament_that_the_host_ran(data, charts):
    with serve("casino", tournament=2, entrants=3, bots=2, seed=1, data=data) as server:
        run("bot", server.url, "--name", "ada", "--rounds", 2)
    found = facts("stats")
    (tournament,) = found["tournaments"]
    champion = tournament["standings"][0]["name"]
    assert (tournament["finished"], len(tournament["stages"])) == (True, 1)
    assert [(player["rounds"], player["net"]) for player in found["players"]] == [(2, 0)] * 3
    assert [row["name"] for row in rows("stats") if row["tournaments_won"] == "1"] == [champion]
    assert f"casino  {champion}" in run("stats").stdout
    assert "tournaments" not in facts("stats", "--name", "nobody")


def test_review_and_the_drills_judge_no_move_in_a_tournament(data, charts):
    def always_stands(kind, _view):
        return {"move": "stand", "bet": 5}.get(kind, "no")

    played = [replace(r, round=n) for n, r in enumerate(shoes_played(CASINO, always_stands, 10), 1)]
    keep(data, *(replace(record, tournament=HAND) for record in played))
    review = facts("review")
    assert (review["decisions"], review["left_out"]) == (0, 10)
    assert not attempts_with_table_play(None, None).attempts
    keep(data, *played, server="another", time=1)
    assert facts("review")["chart_mistakes"] > 0
    assert attempts_with_table_play(None, None).attempts
