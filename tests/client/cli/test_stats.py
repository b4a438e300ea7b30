"""`stats`, and the curve that it draws."""

import itertools
import random

from tests.client.cli.invoking import facts, keep, made_up, run
from tests.processes import records
from tests.server.store.history import query
from upcard_client.cli.curve import MOST_SAMPLES, Curve
from upcard_client.preferences import Preferences


def test_totals_agree_with_the_servers_accounts_and_the_history(evening):
    players = facts("stats")["players"]
    accounts = query(evening, "SELECT player, sum(net), sum(lead) FROM accounts GROUP BY player")
    assert sorted((p["name"], p["net"] * 10, p["wins"] - p["losses"]) for p in players) == accounts
    assert [p["net"] for p in players] == sorted((p["net"] for p in players), reverse=True)

    (ada,) = facts("stats", "--name", "ada")["players"]
    seats = [s for r in records(run("history", "--json").stdout) for s in r["seats"]]
    outcomes = [hand["outcome"] for s in seats if s["name"] == "ada" for hand in s["hands"]]
    assert (ada["rounds"], ada["pushes"]) == (48, outcomes.count("push"))
    assert ada["wins"] + ada["losses"] + ada["pushes"] == len(outcomes)
    assert ada["net_by_round"][-1] == [24, ada["net"]]


def test_rebuys_are_added_across_tables_and_servers_but_not_across_rounds(data):
    keep(data, *(made_up(n, rebuys=count) for n, count in enumerate((0, 1, 1, 2))))
    keep(data, made_up(1, "ADA", table="chips", rebuys=1))
    keep(data, made_up(1, rebuys=3), made_up(2, rebuys=4), server="another")
    (ada,) = facts("stats")["players"]
    assert (ada["rounds"], ada["rebuys"], ada["net"]) == (7, 7, 70)
    assert facts("stats", "--last", 2)["players"][0]["rebuys"] == 1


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
    assert "wins less losses over 12 rounds," in run("stats", "--table", "classic").stdout


def test_the_chart_is_the_users_own_or_else_the_busiest_players(data):
    keep(data, made_up(1, "ada"), made_up(2, "bo"), made_up(3, "bo"))
    assert "bo: net chips" in run("stats").stdout
    Preferences().remember(name="Ada")
    assert "ada: net chips" in run("stats").stdout


def test_a_curve_stays_small_and_every_point_on_it_is_true():
    changes = random.Random(1).choices((-50, 0, 75), (6, 1, 4), k=10_001)
    totals, curve = [0, *itertools.accumulate(changes)], Curve()
    for change in changes:
        curve.add(change)
    points = curve.points()
    assert MOST_SAMPLES // 2 <= len(points) <= MOST_SAMPLES + 1
    assert all(totals[step] == total for step, total in points)
    assert (points[0][0], points[-1][0]) == (0, len(changes))
    assert (curve.lowest, curve.highest) == (min(totals), max(totals))
