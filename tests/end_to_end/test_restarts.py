"""A real server is killed or stopped, and started again on the same port."""

import re
import signal
import sys

import pytest
from msgspec.structs import replace

from tests.client.cli.invoking import in_process
from tests.end_to_end import kills
from tests.end_to_end.driving import (
    finish_round,
    play_to_a_move,
    read_until,
    seated,
    steady_port,
    type_line,
    until,
)
from tests.processes import records, serving, started
from upcard_client import TableError
from upcard_client.session.updates import LinkChanged

needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")


async def reconnected(table):
    async for update in table.updates():
        if update == LinkChanged(up=True):
            break
    await anext(aiter(table))


def on_the_table(view):
    """A view less its questions, whose ids are never used twice."""
    return replace(view, seats=tuple(replace(seat, question=None) for seat in view.seats))


@pytest.mark.timeout(300)
def test_kills_at_arbitrary_moments_lose_no_chip_and_no_card():
    counts = kills.run(kills=4, seed=1)
    assert all(counts[f"{pit} rounds"] >= 4 for pit in kills.GUESTS)


def test_a_person_in_line_mode_finishes_the_hand_that_a_kill_cut_short(tmp_path):
    port = steady_port()
    guest = ("join", f"127.0.0.1:{port}", "--json", "--data", tmp_path / "guest")
    with serving(port=port) as first, started(*guest) as ada:
        hand = read_until(ada.stderr, r": \d\d :> ").rpartition(":play:>")[2]
        first.kill()
        read_until(ada.stderr, "Reconnecting")
        with serving(port=port):
            read_until(ada.stderr, "Reconnected.")
            read_until(ada.stderr, ":play:>")  # the hand is asked anew, under another id
            type_line(ada, "s")
            played = records(ada.communicate()[0])
    shown = re.findall(r"\[(\w+) :of (\w)", hand)
    seat = next(record["seats"][0] for record in played if record["seats"][0]["moves"])
    assert seat["hands"][0]["cards"] == [(r.replace("10", "T")[0] + s).upper() for r, s in shown]
    assert ada.returncode == 0


async def test_changed_rules_wait_for_the_round_and_keep_the_chips(tmp_path):
    port, rules = steady_port(), tmp_path / "ours.toml"
    rules.write_text("decks = 6\nturn_seconds = 0\nbet_seconds = 0\n")
    with serving("--rules", rules, port=port) as first:
        async with seated(first) as ada:
            await play_to_a_move(ada)
            before = ada.view
            first.kill()
            first.wait()
            rules.write_text("decks = 2\nstarting_chips = 7\nturn_seconds = 0\nbet_seconds = 0\n")
            with serving("--rules", rules, port=port):
                await reconnected(ada)
                assert on_the_table(ada.view) == on_the_table(before)
                record = await finish_round(ada)
                assert record.shoe == before.shoe.commitment
                await until(ada, lambda: ada.question and ada.question.kind == "bet")
                assert (ada.view.rules.decks, ada.view.shoe.left) == (2, 104)
                assert ada.view.shoe.commitment != before.shoe.commitment
                assert ada.seat.chips == record.seats[0].chips
    assert in_process("verify").returncode == 0


@needs_signals
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "Ctrl-C"])
async def test_a_clean_stop_is_told_to_clients_and_keeps_the_hand(stop, data):
    with serving("--rules", "casino") as server:
        async with seated(server) as ada:
            await play_to_a_move(ada)
            before = ada.seat
            server.send_signal(stop)
            with pytest.raises(TableError, match="The server is stopping") as told:
                await until(ada, lambda: False)
        assert told.value.code == "closed"
        log = server.communicate()[1]
        assert server.returncode == 0
        assert log.endswith("stopped\n") and "Traceback" not in log
    assert not list((data / "admin").iterdir())
    with serving("--rules", "casino") as server:
        async with seated(server) as ada:
            assert (ada.seat.hands, ada.seat.chips) == (before.hands, before.chips)
            assert ada.question.options == before.question.options


@needs_signals
def test_a_guest_is_told_why_the_hosts_table_closed(tmp_path):
    table = ("--bind", "127.0.0.1", "--port", 0, "--rules", "chips", "--pace", "instant")
    with started("host", *table, "--name", "ada") as host:
        read_until(host.stdout, "Guests type: blackjack join ")
        address = host.stdout.readline().strip()
        with started("join", address, "--name", "lin", "--data", tmp_path / "lin") as guest:
            read_until(host.stdout, "lin")
            read_until(guest.stdout, "Table chips")
            host.send_signal(signal.SIGINT)
            assert (host.wait(), guest.wait()) == (0, 0)
            assert "The host has closed the table" in guest.stderr.read()
            assert "Final Statistics" in guest.stdout.read()


@needs_signals
async def test_a_practice_server_that_stops_says_that_nothing_is_kept():
    with serving("--cards", "TS") as server:
        async with seated(server) as ada:
            server.terminate()
            with pytest.raises(TableError, match=r"is stopping\. Nothing is kept"):
                await until(ada, lambda: False)
