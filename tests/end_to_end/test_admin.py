"""`admin`, `tables` and /healthz, against a real server with a player at its table."""

import asyncio
import json

import click
import pytest

from tests.client.cli.invoking import in_process
from tests.end_to_end.driving import (
    finish_round,
    health,
    play_to_a_move,
    play_until,
    seated,
    until,
)
from tests.processes import serving
from upcard_client import TableError
from upcard_client.net.address import Address
from upcard_client.net.dialing import dial
from upcard_protocol.commands import Hello
from upcard_protocol.messages import Notice, Welcome

TWO_TABLES = ["casino", "chips"]


async def test_each_table_control_reaches_the_table_that_it_names(blackjack):
    server = blackjack(TWO_TABLES)
    async with (
        seated(server) as ada,
        seated(server, "lin", table="chips") as lin,
    ):
        assert "paused" in server.admin("pause", "--table", "casino")
        await until(ada, lambda: ada.view.paused)
        assert ada.question is None
        assert (await finish_round(lin)).round == 1
        assert "resumed" in json.loads(server.admin("resume", "--json"))["result"]
        await until(ada, lambda: ada.question)

        server.admin("clocks", "--turn", 0, "--bet", 900)
        for table in (ada, lin):
            await until(table, lambda table=table: table.view.rules.bet_seconds == 900)
            assert table.view.rules.turn_seconds == 0

        server.admin("bots", 2, "--table", "chips")
        await until(lin, lambda: sum(seat.robot for seat in lin.view.seats) == 2)

        server.admin("match", 2, "--table", "chips")
        await play_until(lin, lambda: lin.view.phase == "podium")
        assert (lin.view.match.played, len(lin.view.match.standings)) == (2, 3)


async def test_a_removed_player_is_told_and_kept_out(blackjack):
    server = blackjack()
    async with seated(server) as ada:
        assert server.admin("remove", "ADA") == "Removed ada."
        with pytest.raises(TableError, match="The host removed you"):
            await until(ada, lambda: False)
    with pytest.raises(TableError) as refused:
        await seated(server).__aenter__()
    assert refused.value.code == "removed"


async def test_a_released_name_goes_to_the_next_token_with_its_chips(blackjack):
    server = blackjack(TWO_TABLES)
    async with seated(server, token="the token that is lost") as ada:
        chips = (await finish_round(ada)).seats[0].chips
    with pytest.raises(TableError) as refused:
        await seated(server).__aenter__()
    assert refused.value.code == "name_taken"
    server.admin("release", "ada")
    async with seated(server) as ada:
        assert ada.seat.chips == chips


def test_admin_needs_the_folder_of_a_server_that_is_running(tmp_path):
    with serving():
        elsewhere = in_process("admin", "pause", "--data", tmp_path / "elsewhere")
        no_such_table = in_process("admin", "pause", "--table", "poker")
    killed = in_process("admin", "pause")
    assert no_such_table.returncode == 1 and "Try: classic" in no_such_table.stderr
    for result in (elsewhere, killed):
        assert result.returncode == 1 and "No server is running from" in result.stderr


async def test_tables_and_healthz_need_no_password(blackjack):
    server = blackjack(TWO_TABLES, password="sesame")
    async with server.connect("ada"):
        text = (await asyncio.to_thread(in_process, "tables", server.url)).stdout
        facts = (await asyncio.to_thread(in_process, "tables", server.url, "--json")).stdout
    assert await asyncio.to_thread(health, server.port) == (200, "ok\n")
    assert f"(needs a password): blackjack join 127.0.0.1:{server.port}" in text
    assert "casino: 1/7 seats, practice, 6 decks" in text
    listed = [(t["name"], t["players"], t["password"]) for t in json.loads(facts)["tables"]]
    assert listed == [("casino", 1, True), ("chips", 0, True)]


async def test_new_rules_keep_the_seat_and_the_chips(blackjack, tmp_path):
    friday = tmp_path / "friday.toml"
    friday.write_text("betting = true\ndecks = 2\nstarting_chips = 7\n")
    server = blackjack(TWO_TABLES)
    async with seated(server) as ada:
        chips = (await finish_round(ada)).seats[0].chips
        server.admin("rules", friday, "--table", "casino")
        await until(ada, lambda: ada.view.rules.decks == 2)
        assert ada.seat.chips == chips
    friday.write_text("decks = 99\n")
    refused = in_process("admin", "rules", friday)
    assert refused.returncode == 2 and "decks" in refused.stderr


async def test_skip_answers_for_a_player_and_sit_out_lets_them_finish(blackjack):
    server = blackjack("casino", cards="TS 9S 7D 9H 8C TD", wait_for=2)
    async with seated(server) as ada, seated(server, "lin") as lin:
        await asyncio.gather(play_until(lin, lambda: lin.seat.hands), play_to_a_move(ada))
        server.admin("sit-out", "lin")
        server.admin("skip", "ADA")
        await play_to_a_move(lin)
        assert [seat.moves for seat in (await finish_round(lin)).seats] == [("stand",)] * 2
        await until(lin, lambda: {seat.status for seat in lin.view.seats} == {"sitting_out"})
    with pytest.raises(click.ClickException, match="nobody"):
        server.admin("skip", "nobody")


async def test_a_request_for_a_name_is_listed_and_denied_or_allowed(blackjack):
    server = blackjack("casino")
    async with seated(server) as ada:
        chips = (await finish_round(ada)).seats[0].chips
    assert server.admin("requests") == "Nobody is asking."
    async with dial(Address.parse(server.url)) as phone:
        claim = Hello("Ada", "the token of her new phone", claim=True)
        phone.send(claim)
        await phone.expect(Notice)
        assert "ada: asked for from 127.0.0.1\n" in server.admin("requests")
        server.admin("deny", "ada")
        with pytest.raises(TableError) as denied:
            await phone.expect(Welcome)
        assert denied.value.code == "forbidden"
        phone.send(claim)
        await phone.expect(Notice)
        listed = json.loads(server.admin("requests", "--json"))["requests"]
        assert listed == [{"name": "ada", "address": "127.0.0.1", "connected": False}]
        server.admin("allow", "ada")
        await phone.expect(Welcome)
    async with seated(server, token=claim.token) as ada:
        assert ada.seat.chips == chips
