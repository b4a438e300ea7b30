"""An evening's features on the real full screen, in pseudo-terminals."""

import os
import re
import shlex
import signal

import pexpect
import pytest

from tests.processes import BLACKJACK, started
from tests.terminal import DOWN, ENTER, ESCAPE, Terminal, terminal
from upcard_client.output.qr import qr_rows
from upcard_client.testing import serve

CASINO = ("--rules", "casino", "--pace", "instant")
HOSTING = ("host", "--bind", "127.0.0.1", "--port", 0, "--name", "ada", *CASINO)
RIGHT, PAGE_UP, CTRL_Z = "\x1b[C", "\x1b[5~", "\x1a"


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


def address_on(host):
    return re.search(r"blackjack join (\S+)", host.shows("Guests type:"))[1]


def test_a_host_and_a_guest_talk_take_a_bet_back_change_the_rules_and_see_the_ending(tmp_path):
    with terminal(*HOSTING, "--cards", "TS 9S 7D QS 9H TD") as host:
        address = address_on(host)
        host.shows(*(row.strip() for row in qr_rows(f"http://{address}/")))
        with terminal("join", address, "--name", "bo", "--data", tmp_path / "bo") as guest:
            guest.shows("Your bet:")
            guest.press("50" + ENTER)
            guest.shows("You bet 50.", "[u] take the bet back")
            guest.press("u")
            guest.shows("Your bet:")
            guest.press("+")
            host.shows("👏")
            guest.press("tgood luck" + ENTER)
            host.press(ESCAPE)
            host.shows("<bo> good luck", without="Scan to play")
            guest.press("10" + ENTER)
            host.press(ENTER)
            host.shows("Your turn")
            host.press("s")
            guest.shows("Your turn")
            guest.press("s")
            assert re.search(r"1\. bo +\+10", guest.shows("net +10", "Last round: 18 beats 17."))

            host.press("ah")
            host.shows("House rules", "Decks in the shoe")
            host.press(RIGHT)
            host.shows("7  (was 6)")
            host.press("a")
            guest.shows("7 decks", "net +10")

            host.press("al")
            host.shows("Players", "the table is waiting for them")
            host.press("s")
            guest.shows("You are sitting out.")
            host.press(ESCAPE)
            host.shows("Your bet:", without="Players")
            host.press("q")
            host.shows("Quit?")
            host.press("y")
            for screen in (guest, host):
                screen.shows("Final standings", "Biggest win", "+10")
                screen.press("q")
                assert screen.exit_status() == 0


def test_one_key_gives_somebody_their_name_on_another_device(tmp_path):
    with terminal(*HOSTING) as host:
        joining = ("join", address_on(host), "--name", "bo", "--data")
        with started(*joining, tmp_path / "old"):
            host.shows("2 bo")
            with terminal(*joining, tmp_path / "new") as guest:
                guest.shows("Is that you")
                guest.press("y" + ENTER)
                host.shows("says that they are bo", "[b] gives them the chips")
                host.press("b")
                guest.shows("2 you", "Your bet:")
                host.shows("2 bo", without="[b] gives")


def test_a_guests_screen_waits_for_a_server_that_restarts(data):
    with (
        serve("casino", data=data) as server,
        terminal("join", server.url, "--name", "bo") as guest,
    ):
        guest.shows("Your bet:")
        server.close()
        guest.shows("Waiting for it to come back", without="[Enter] bet")
        with serve("casino", port=server.port, data=data):
            guest.shows("Your bet:", "1 you")


def test_what_a_terminal_sends_by_accident_never_bets_or_moves():
    with terminal("play", *CASINO, "--cards", "TS TH 6S 9H 2C") as screen:
        screen.shows("Your bet:  5 ")
        screen.press("é(")
        screen.shows("hold Shift")
        screen.press(ENTER)
        screen.shows("A bet is a whole number", "Your bet:  5 ")
        screen.press("\x1bOr\uff15")
        screen.shows("Your bet:  25 ")
        screen.press(pasted("250\n"))
        screen.shows("Your bet:  250 ")
        screen.press(ENTER)
        screen.shows("Your turn", "bet 250")
        for accident in ("so", "hello there\r", pasted("h"), "wow"):
            screen.press("k")
            screen.shows("Running count")
            screen.press(accident)
            screen.shows("Pasted text is never played.", "You have 16.")
        screen.press("\x1bOr\x1b[?1;2s")
        screen.shows("That key does nothing.")
        screen.press("\u0440")
        screen.shows("Cyrillic", "You have 16.")
        screen.press("η")
        screen.shows("You have 18.")


def test_a_newcomer_is_taught_and_can_list_the_commands_and_scroll_the_chat():
    with terminal("play", *CASINO, width=60, height=20) as screen:
        screen.shows("Tip: Get closer to 21")
        screen.press("/")
        screen.shows("/name NAME", "/takeback")
        screen.press("les\t")
        screen.shows("Command: /lessons", without="/name NAME")
        screen.press(ENTER)
        screen.shows("off", without="Tip:")
        screen.press("t" + "start " + "word " * 30 + ENTER)
        screen.shows("word word", without="start")
        screen.press(PAGE_UP)
        screen.shows("start word")
        screen.press(ESCAPE)
        screen.shows("Your bet:", without="start")
        screen.press("?")
        screen.shows("Hit takes another card", "↓ more")
        screen.press(DOWN * 80)
        screen.shows("The cards are shuffled")


def test_ctrl_z_suspends_and_any_stop_ends_in_a_whole_screen():
    variables = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "PS1": "shell> "}
    shell = pexpect.spawn("bash", ["--norc", "-i"], env=os.environ | variables)
    screen = Terminal(shell, 80, 24)
    try:
        screen.press(f"{shlex.join(BLACKJACK)} play --rules casino\r")
        screen.shows("Your bet:")
        game = os.tcgetpgrp(shell.child_fd)
        for stop in (lambda: screen.press(CTRL_Z), lambda: os.kill(game, signal.SIGSTOP)):
            stop()
            screen.shows("Stopped", "shell>")
            screen.press("fg\r")
            screen.shows("casino · round 1", "Your bet:", without="Stopped")
            screen.press("1")
            screen.shows("Your bet:  1")
        screen.shows("Your bet:  11 ")
        screen.press("q")
        screen.shows("Thanks for", "shell>")
    finally:
        shell.close(force=True)


def test_closing_the_hosts_window_logs_no_fault(data):
    with terminal(*HOSTING) as host:
        host.shows("Your bet:")
        host.process.ptyproc.fileobj.close()
        host.process.wait()
    assert "Traceback" not in (data / "server.log").read_text()


@pytest.mark.parametrize("front_end", [(), ("--plain",)], ids=["full screen", "line mode"])
def test_without_colour_the_code_is_still_black_on_white(front_end):
    with terminal(*HOSTING, *front_end, height=30, NO_COLOR="1") as host:
        rows = qr_rows(f"http://{address_on(host)}/")
        host.shows(*(row.strip() for row in rows))
    cells = [cell for row in host.screen.buffer.values() for cell in row.values()]
    painted = [(cell.fg, cell.bg) for cell in cells if (cell.fg, cell.bg) != ("default",) * 2]
    assert painted == [("000000", "ffffff")] * len("".join(rows))
