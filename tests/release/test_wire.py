"""Release 1.0 and today's code at one table, as client and as server."""

import pytest

from tests.end_to_end.driving import read_until
from tests.processes import records
from tests.release.releases import TODAY, as_released
from tests.server.net.rig import serving
from upcard_protocol.commands import SetMatch, SetRules
from upcard_protocol.rules import PRESETS


@pytest.fixture(params=["today's server", "1.0's server"])
def host_and_guest(request, released):
    return (TODAY, released) if request.param == "today's server" else (released, TODAY)


def test_bots_of_both_releases_share_a_table_and_see_the_same_rounds(released, host_and_guest):
    host, _ = host_and_guest
    rounds = 40
    with host.serving("--rules", "casino", "--decks", 1, "--wait-for", 2) as server:
        bot = ("bot", server.url, "--strategy", "random", "--rounds", rounds, "--json")
        with released.started(*bot, "--name", "old") as other:
            new = records(TODAY.run(*bot, "--name", "new").stdout)
            printed, complaints = other.communicate()
    old = records(printed)
    assert other.returncode == 0, complaints
    assert len(old) == rounds and sum(record["shuffled"] for record in old) > 2
    assert as_released(new, old) == old


def test_a_person_plays_and_keeps_a_match_and_a_duel(host_and_guest, tmp_path):
    host, guest = host_and_guest
    own = ("--data", tmp_path / "guest")
    tables = ("--rules", "classic", "--rules", "duel", "--match", 7)
    with host.serving(*tables, "--password", "pa55") as server:
        there = (server.url, "--password", "pa55", *own)
        join = ("join", *there, "--name", "ada", "--json", "--table")
        match = guest.run(*join, "classic", "--rounds", 7, typed=["/say hello", *["s"] * 7])
        duel = guest.run(*join, "duel", "--rounds", 1, typed=["s"] * 12)
    played = records(match.stdout + duel.stdout)
    assert [record["table"] for record in played] == ["classic"] * 7 + ["duel"]
    assert "hello" in match.stderr and "verified" in match.stderr.lower()
    assert guest.printed("history", *own) == played


def test_a_guest_is_told_why_the_server_sent_them_away(host_and_guest):
    host, guest = host_and_guest
    with host.serving("--rules", "chips") as server, guest.started("join", server.url) as ada:
        read_until(ada.stdout, "Table chips")
        assert "chips" in guest.run("tables", server.url).stdout
        host.run("admin", "remove", "login")
        assert ada.wait() == 1
        assert "removed" in ada.stderr.read()


def test_a_released_client_is_told_why_it_cannot_have_a_new_rule(released, tmp_path):
    rules = tmp_path / "charlie.toml"
    rules.write_text("charlie = 5\n")
    with TODAY.serving("--rules", "chips", "--rules", rules) as server:
        refused = released.run("join", server.url, "--table", "charlie", status=1).stderr
        with released.started("join", server.url) as ada:
            read_until(ada.stdout, "Table chips")
            TODAY.run("admin", "rules", rules, "--table", "chips")
            assert ada.wait() == 1
            printed, let_go = ada.stdout.read(), ada.stderr.read()
    for words in (refused, let_go):
        assert "upgrade" in words.lower() and "browser" in words
    assert "your chips are kept" in let_go and "Final Statistics" in printed
    TODAY.run("verify")


def test_a_released_client_plays_through_a_change_of_game_in_mid_round(released):
    practice = ("--rules", "chips", "--cards", "TS 7D 9H 5D 8C")
    with TODAY.serving(*practice) as server, released.started("join", server.url) as ada:
        read_until(ada.stdout, "Table chips")
        ada.stdin.write("10\n")
        ada.stdin.flush()
        read_until(ada.stdout, ":play:>")
        TODAY.run("admin", "rules", "duel")
        printed, complaints = ada.communicate("s\n")
    assert (ada.returncode, complaints) == (0, "")
    assert "Score: 19 vs. Dealer: 20" in printed and "Turn 1" in printed


CHECK_SHUFFLES = """
import sys
from upcard_client.proof import ShoeCheck
from upcard_protocol.codec import decode_message
from upcard_protocol.messages import State

check = ShoeCheck("ada")
for message in (decode_message(bytes.fromhex(frame)) for frame in sys.argv[1:]):
    if isinstance(message, State):
        print(*(verdict.result for verdict in check.follow(message)))
"""


async def test_a_released_client_sees_no_cheat_when_its_bet_goes_back_and_betting_ends(released):
    async with serving() as rig:
        ada = await rig.guest("ada", subprotocols=["upcard.v1"])
        await ada.join()
        await rig.player("bo")
        await ada.answer(10)
        await rig.control(SetRules(PRESETS["classic"]))
        await rig.control(SetMatch(5))
        await ada.sees(lambda view: view.phase == "playing" and not view.rules.betting)
    verdicts = released.python("-c", CHECK_SHUFFLES, *(frame.hex() for frame in ada.frames))
    assert verdicts.strip() == "not checked"
