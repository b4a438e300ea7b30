"""`stats`, and the curve that it draws."""

import itertools
import random
import re
import time

from tests.client.cli.invoking import facts, in_process, keep, made_up, run
from tests.end_to_end.driving import play_until, seated, until
from tests.processes import records
from tests.server.store.history import query
from upcard_client.output.line_chart import MAX_SAMPLES, Curve
from upcard_client.storage.preferences import Preferences
from upcard_client.testing import serve
from upcard_protocol.commands import Rename


def test_totals_agree_with_the_servers_accounts_and_the_history(evening):
    players = facts("stats")["players"]
    accounts = query(
        evening,
        "SELECT coalesce(name, 'robot-1') AS who, sum(net), sum(lead) "
        "FROM accounts LEFT JOIN people ON id = person GROUP BY who",
    )
    assert sorted((p["name"], p["net"] * 10, p["wins"] - p["losses"]) for p in players) == accounts
    nets = [p["net"] for p in players if not p["robot"]]
    assert nets == sorted(nets, reverse=True) and len(nets) == 2

    (ada,) = facts("stats", "--name", "ada")["players"]
    seats = [s for r in records(run("history", "--json").stdout) for s in r["seats"]]
    outcomes = [hand["outcome"] for s in seats if s["name"] == "ada" for hand in s["hands"]]
    assert (ada["rounds"], ada["pushes"]) == (48, outcomes.count("push"))
    assert ada["wins"] + ada["losses"] + ada["pushes"] == len(outcomes)
    assert ada["net_by_round"][-1] == [24, ada["net"]]


def test_rebuys_are_added_across_tables_and_servers_but_not_across_rounds(data):
    Preferences().remember(name="ada")
    keep(data, *(made_up(n, rebuys=count) for n, count in enumerate((0, 1, 1, 2))))
    keep(data, made_up(1, "ADA", table="chips", rebuys=1))
    keep(data, made_up(1, rebuys=3), made_up(2, rebuys=4), server="another")
    (ada,) = facts("stats")["players"]
    assert (ada["rounds"], ada["rebuys"], ada["net"]) == (7, 7, 70)
    assert facts("stats", "--last", 2)["players"][0]["rebuys"] == 1


def test_namesakes_at_two_servers_are_two_players_unless_the_name_is_ours(data):
    for server, net in (("one", 10), ("another", -10)):
        keep(data, made_up(1, "Sam", net), made_up(2, "login", net), server=server)
    nets = {player["name"]: player["net"] for player in facts("stats")["players"]}
    assert nets == {"Sam": 10, "login": 0, "Sam (2)": -10}
    assert [player["rounds"] for player in facts("stats", "--name", "sam")["players"]] == [2]


def test_the_chart_rises_and_falls_with_the_chips(data):
    keep(data, *(made_up(n, net=net) for n, net in enumerate([10] * 6 + [0] + [-10] * 10)))
    lines = run("stats").stdout.splitlines()
    assert lines[:4] == [
        "Player  Rounds  Wins  Losses  Pushes     Won  Net  Rebuys",
        "ada         17     6      10       1  35.29%  -40       0",
        "",
        "ada: net chips over 17 rounds, ending on -40",
    ]
    top, zero, bottom = (line for line in lines if "┤" in line)
    assert top.startswith("  +60 ┤") and 25 < top.index("╭") < top.index("╮") < 45
    assert zero.startswith("    0 ┤─")
    assert bottom.startswith("  -40 ┤") and bottom.endswith("─") and len(bottom) == 79
    plain = run("stats", charset="ascii").stdout_bytes
    assert plain.isascii() and b"?" not in plain


def test_a_lone_push_draws_a_flat_line(data):
    keep(data, made_up(1, net=0))
    assert f"  0 ┤{'─' * 74}\n" in run("stats").stdout


def test_without_betting_the_chart_is_of_wins_less_losses(evening):
    assert "Wins less losses over 12 rounds\n" in run("stats", "--table", "classic").stdout


def test_players_are_charted_together_with_the_user_or_else_the_busiest_first(data):
    keep(data, made_up(1, "ada", net=-10), made_up(2, "bo"), made_up(3, "bo"))
    assert " 1 bo +20   2 ada -10\n" in run("stats").stdout
    Preferences().remember(name="Ada")
    lines = run("stats").stdout.splitlines()
    assert {"Net chips over 3 rounds", "1 ada -10   2 bo +20"} < {line.strip() for line in lines}
    top, _, bottom = (line.partition("┤")[2] for line in lines if "┤" in line)
    assert set(top) == set(" ╭─2") and set(bottom) == set(" ╰─1")
    assert bottom.index("╰") < 20 and top.index("╭") > 55


def test_the_tables_own_bots_come_after_the_people_and_are_not_charted(data):
    keep(data, made_up(1, "robot-1"), made_up(2, "robot-1"), made_up(3, "bo", net=-10))
    assert [(p["name"], p["robot"]) for p in facts("stats")["players"]] == [
        ("bo", False),
        ("robot-1", True),
    ]
    assert "bo: net chips over 1 of 3 rounds" in run("stats").stdout
    assert facts("review")["name"] == "bo"


def test_only_a_guests_records_are_called_partial(evening, data):
    assert "Partial" not in run("stats").stdout
    keep(data, made_up(1), made_up(2))
    assert "Partial records: 2 rounds as a guest" in run("stats").stdout
    assert facts("stats")["rounds_as_guest"] == 2


def test_rebuys_before_the_start_are_not_counted(data):
    keep(data, made_up(1, rebuys=3))
    keep(data, made_up(2, rebuys=3), made_up(3, rebuys=4), time=time.time())
    assert facts("stats", "--since", "yesterday")["players"][0]["rebuys"] == 1


def test_a_curve_stays_small_and_every_point_on_it_is_true():
    changes = random.Random(1).choices((-50, 0, 75), (6, 1, 4), k=10_001)
    totals, curve = [0, *itertools.accumulate(changes)], Curve()
    for step, change in enumerate(changes, start=1):
        curve.add(change, 2 * step)
    points = curve.points()
    assert MAX_SAMPLES // 2 <= len(points) <= MAX_SAMPLES + 1
    assert all((totals[step], 2 * step) == (total, place) for step, total, place in points[1:])
    assert (points[0][0], points[-1][0]) == (0, len(changes))
    assert (curve.lowest, curve.highest) == (min(totals), max(totals))


async def test_a_renamed_winner_keeps_their_rounds_and_their_match(data):
    with serve("chips", match=2, data=data) as server:
        async with seated(server) as ada:
            await play_until(ada, lambda: ada.view.phase == "podium")
            await ada.send(Rename("Countess"))
            await until(ada, lambda: ada.view.seat_of("Countess"))
    for name in ("ada", "countess"):
        found = facts("stats", "--name", name)
        assert [(p["name"], p["rounds"]) for p in found["players"]] == [("Countess", 2)]
        assert [(m["table"], m["winners"]) for m in found["matches"]] == [("chips", ["Countess"])]
    assert re.search(r"Winner +Score\n\S+ \S+  chips  Countess", run("stats").stdout)
    assert facts("review", "--name", "ada")["rounds"] == 2


def test_a_guests_own_folder_follows_their_new_name_and_has_their_match(tmp_path):
    with serve("chips", match=2, data=tmp_path / "host") as server:
        join = ("join", server.url, "--rounds")
        in_process(*join, 1, "--name", "ada", typed=["1", "s"])
        in_process(*join, 1, "--name", "ada", typed=["/name Countess", "1", "s"])
    found = facts("stats")
    assert [(p["name"], p["rounds"]) for p in found["players"]] == [("Countess", 2)]
    assert [match["winners"] for match in found["matches"]] == [["Countess"]]


def test_a_match_that_host_and_guest_both_kept_counts_once_and_only_within_the_last_rounds(data):
    with serve("classic", match=1, data=data) as server:
        in_process("join", server.url, "--rounds", 3, typed=["s", "y"] * 3)
    assert len(facts("stats")["matches"]) == 3
    assert "Wins in 3 matches: login 3" in run("stats").stdout
    assert len(facts("stats", "--last", 1)["matches"]) == 1
