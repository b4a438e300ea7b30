"""What release 1.0 stored opens whole."""

import json

from tests.end_to_end.driving import finish_round
from tests.release.releases import TODAY, as_released
from upcard_client import connect
from upcard_client.storage.preferences import Preferences

DEALER_BOT = ("--strategy", "dealer", "--rounds", 3)

WAITS_TO_MOVE = """
import asyncio, json, sys, msgspec
from upcard_client import connect

async def main():
    async with connect(sys.argv[1], name="ada") as table:
        async for _ in table:
            if not (question := table.question):
                continue
            if question.kind == "move" and table.view.round > 2:
                print(json.dumps(msgspec.to_builtins(table.view)), flush=True)
                await asyncio.Event().wait()
            await table.answer({"bet": 10, "move": "stand", "insurance": "no"}[question.kind])

asyncio.run(main())
"""


def test_reports_on_its_three_files_are_as_it_gave_them(released, data, tmp_path):
    stands = ["s"] * 3
    with released.serving("--rules", "casino") as ours:
        released.run("bot", ours.url, "--name", "bo", *DEALER_BOT)
    with released.serving("--data", tmp_path / "elsewhere") as theirs:
        released.run("join", theirs.url, "--name", "Zoë", "--rounds", 3, typed=stands)
    alone = ("--rounds", 3, "--pace", "instant", "--four-colour", "--no-bell")
    released.run("play", *alone, typed=stands)
    assert {path.name for path in data.glob("*.db")} == {"server.db", "play.db", "guest.db"}

    reports = ("history", "stats", "verify", "review")
    old = [released.printed(report) for report in reports]
    table = released.run("history", "--csv").stdout
    assert len(old[0]) == 9
    assert as_released([TODAY.printed(report) for report in reports], old) == old
    assert TODAY.run("history", "--csv").stdout == table

    saved = Preferences.load()
    assert (saved.name, saved.four_colour, saved.bell) == ("Zoë", True, False)
    assert [address.split(":")[-1] for address in saved.servers] == [str(theirs.port)]

    # Writing to each file upgrades it. The tokens still prove the names.
    with TODAY.serving("--rules", "casino") as ours:
        TODAY.run("bot", ours.url, "--name", "bo", *DEALER_BOT)
    with TODAY.serving("--data", tmp_path / "elsewhere") as theirs:
        TODAY.run("join", theirs.url, "--name", "Zoë", "--rounds", 3, typed=stands)
    TODAY.run("play", *alone, typed=stands)
    history = TODAY.printed("history")
    assert as_released(history[:9], old[0]) == old[0]
    assert [record["round"] for record in history[9:]] == [4, 5, 6] * 3
    before, after = (history[index]["seats"][0] for index in (2, 9))
    assert after["chips"] == before["chips"] + after["net"]
    TODAY.run("verify")


async def test_a_round_that_a_kill_cut_short_goes_on(released, tmp_path):
    rules = tmp_path / "friday.toml"
    rules.write_text("decks = 2\nturn_seconds = 0\nbet_seconds = 0\n")
    table = ("--rules", rules, "--match", 10)
    with released.serving(*table) as server, released.script(WAITS_TO_MOVE, server.url) as player:
        before = json.loads(player.stdout.readline())
        server.kill()
        server.wait()
    (seat,) = before["seats"]
    with TODAY.serving(*table) as server:
        async with connect(server.url, name="ada") as ada:
            assert list(ada.seat.hands[0].cards) == seat["hands"][0]["cards"]
            assert (ada.seat.chips, ada.question.kind) == (seat["chips"], "move")
            assert ada.view.match.rounds == 10
            record = await finish_round(ada)
    assert (record.round, record.shoe) == (before["round"], before["shoe"]["commitment"])
    (found,) = TODAY.printed("verify")
    assert found["ok"] and found["files"][0]["rounds"] == record.round
