"""A host who quits ends the evening. One whose window closes has only suspended it."""

import asyncio
import re
import signal
import sys

import pytest

from tests.client.cli.invoking import in_process
from tests.end_to_end.driving import read_until, steady_port, type_line
from tests.processes import started
from tests.terminal import CTRL_C, ENTER, terminal
from upcard_client import connect
from upcard_client.cli.event_loop import run
from upcard_client.net.address import Address
from upcard_client.net.dialing import dial
from upcard_client.net.signals import stop_signals
from upcard_protocol.commands import Hello, Join
from upcard_protocol.messages import Goodbye, Welcome

TOKEN = "t" * 16

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")


@pytest.mark.parametrize("front_end", [(), ("--plain",)], ids=["full screen", "line mode"])
def test_guests_wait_out_a_closed_window_and_leave_when_the_host_quits(front_end, tmp_path, data):
    address = f"127.0.0.1:{(port := steady_port())}"
    rules = tmp_path / "ours.toml"
    rules.write_text("betting = true\nturn_seconds = 0\nbet_seconds = 0\n")
    hosting = ("host", "--bind", "127.0.0.1", "--port", port, "--rules", rules, "--name", "ada")
    with terminal(*hosting, *front_end) as first:
        first.shows("127.0.0.1")
        with (
            terminal("join", address, "--plain", "--name", "lin", "--data", tmp_path) as lin,
            started("watch", address, "--data", tmp_path / "script") as script,
        ):
            read_until(script.stdout, "Table ours")
            lin.shows("Table ours")
            lin.press("25" + ENTER)
            read_until(script.stdout, "lin bet 25")

            first.process.ptyproc.fileobj.close()
            assert first.process.wait() == 0
            assert not list((data / "admin").iterdir())
            assert "Traceback" not in (data / "server.log").read_text()
            assert script.wait() == 0 and "The server is stopping" in script.stderr.read()

            with terminal(*hosting, "--plain") as second:
                lin.shows("Reconnected")
                second.shows("Table ours")
                second.press("10" + ENTER)
                lin.shows("ada bet 10")
                lin.press("25" + ENTER)  # a restart opens a new shoe, so her bet went back
                second.shows("lin", ":of ")
                second.press(CTRL_C)
                assert (second.exit_status(), lin.exit_status()) == (0, 0)
            assert "The host has closed the table." in lin.text


async def test_the_hosts_seat_outlives_admin_close_and_the_ending_outlives_their_quitting():
    hosting = ("host", "--bind", "127.0.0.1", "--port", 0, "--rules", "casino", "--pace", "instant")
    with terminal(*hosting, "--cards", "TS 9S 7D QS 9H TD") as host:
        address = Address.parse(re.search(r"blackjack join (\S+)", host.shows("Guests type:"))[1])
        assert (await asyncio.to_thread(in_process, "admin", "close")).returncode == 0
        host.shows("the server is still up", "[o]pen again")
        host.press("o")
        host.shows("Your bet:")
        async with connect(address, name="bo", token=TOKEN) as bo:
            await bo.answer(10)
            await anext(state async for state in bo if bo.seat.bet)
            host.press(ENTER)
            host.shows("Your turn")
            host.press("q")
            host.shows("Quit?")
            host.press("y")
            host.shows("Final standings", "You have closed the table.")
        async with dial(address, None) as reloaded:
            reloaded.send(Hello("bo", TOKEN))
            await reloaded.expect(Welcome)
            reloaded.send(Join(since=0))
            assert len((await reloaded.expect(Goodbye)).ending.standings) == 2
        host.press("q")
        assert host.exit_status() == 0


def test_a_host_in_a_pipe_is_asked_whether_to_play_on_after_admin_close():
    with started("host", "--bind", "127.0.0.1", "--port", 0, "--rules", "casino") as host:
        for answer in ("", "q"):
            read_until(host.stdout, "Bet 5 to 500")
            assert in_process("admin", "close").returncode == 0
            read_until(host.stdout, "Press Enter to play on")
            type_line(host, answer)
        assert host.wait() == 0


async def test_the_host_is_warned_about_people_and_not_about_the_tv():
    with started("host", "--bind", "127.0.0.1", "--port", 0, "--rules", "casino") as host:
        address = read_until(host.stdout, r"blackjack join \S+\n").split()[-1]
        async with (
            connect(address, name="TV", suffix=0, watch=True),
            connect(address, name="TV", suffix=0, watch=True),
            connect(address, name="lin", watch=True),
        ):
            type_line(host, "q")
            assert "closes the table for 1 guest." in read_until(host.stdout, r"Quit\?")


def test_a_second_hang_up_does_not_kill_the_process_while_it_says_goodbye():
    async def hang_up_twice():
        with stop_signals() as stopped:
            signal.raise_signal(signal.SIGHUP)
            await stopped
        return signal.getsignal(signal.SIGHUP)

    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    try:
        assert run(hang_up_twice()) != signal.SIG_DFL
    finally:
        signal.signal(signal.SIGHUP, before)
