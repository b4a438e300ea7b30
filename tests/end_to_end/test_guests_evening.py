"""A guest's evening at a terminal: their name, another device, accidents, and the ending."""

import re

import pytest

from tests.client.cli.invoking import in_process
from tests.processes import started
from tests.terminal import ENTER, terminal
from upcard_client.testing import serve

WIDE = {"width": 130, "height": 100}


def test_a_guest_is_asked_their_name_once_and_claims_it_from_another_device(tmp_path):
    hosting = ("host", "--plain", "--bind", "127.0.0.1", "--port", 0, "--rules", "casino")
    laptop, spare = ({"BLACKJACK_DATA": str(tmp_path / name), **WIDE} for name in "ab")
    cards = ("--pace", "instant", "--cards", "TS 9S 7D QS 9H TD", "--name", "host")
    with terminal(*hosting, *cards, **WIDE) as host:
        address = re.search(r"blackjack join (\S+)", host.shows("Guests type:", "Bet 5"))[1]
        with terminal("join", address, "--plain", **laptop) as first:
            first.shows("Your name [login]:")
            first.press("ada" + ENTER)
            first.shows("Bet 5")
            for line, news in (
                ("25", "ada bet 25"),
                ("/takeback", "ada took back"),
                ("40", "t 40"),
            ):
                first.press(line + ENTER)
                host.shows(news)
            host.press("10" + ENTER)
            for player in (host, first):
                player.shows(": 01 :>")
                player.press("s" + ENTER)
            first.shows("You have 1040 chips.")
            first.press("/name Ada L" + ENTER)
            host.shows("ada is now called Ada L.")

            with terminal("join", address, "--plain", "--name", "Ada L", **spare) as second:
                second.shows("Is that you")
                second.press("y" + ENTER)
                host.shows("says that they are Ada L, but Ada L is still connected")
                host.press("/allow" + ENTER)
                second.shows("You have 1040 chips.")
                assert first.exit_status() == 1 and "to another device" in first.text

                with terminal("join", address, "--plain", **laptop) as again:
                    assert "Your name" not in again.shows("called Ada L already", "Is that you")
                host.press("q" + ENTER)
                host.shows("Quit?")
                host.press("y" + ENTER)
                assert (host.exit_status(), second.exit_status()) == (0, 0)
    for screen, words in ((host, "2nd of 2, 10 chips up"), (second, "1st of 2, 40 chips up")):
        assert "1. Ada L: +40" in screen.text and "Biggest win: Ada L" in screen.text
        assert f"You finish {words}." in screen.text


@pytest.mark.parametrize("front_end", [(), ("--plain",)])
def test_a_closed_window_is_a_dropped_link_and_the_hand_waits(data, front_end):
    with serve("casino", cards="TS 7D 2H TD 9C", data=data) as server:
        joining = ("join", server.url, "--name", "ada")
        with terminal(*joining, *front_end, **WIDE) as window:
            window.shows("5 to 500")
            window.press(ENTER if not front_end else "5" + ENTER)
            window.shows(": 01 :>" if front_end else "Your turn")
            window.process.ptyproc.fileobj.close()
            assert window.process.wait() == 0
        back = in_process(*joining, "--rounds", 1, typed=["h"])
    assert "Score: 21 vs. Dealer: 17" in back.stdout


def test_a_person_waits_for_a_server_that_restarts_and_a_script_does_not(data):
    with (
        serve("casino", data=data) as server,
        terminal("join", server.url, "--name", "ada", "--plain", **WIDE) as person,
        started("join", server.url, "--name", "bo") as script,
    ):
        person.shows("Bet 5 to 500")
        while "You sat down" not in script.stdout.readline():
            assert script.poll() is None
        server.close()
        person.shows("The server has stopped. Waiting for it to come back")
        assert script.wait() == 0
        with serve("casino", port=server.port, data=data):
            person.shows("Reconnected.")
            person.press("/say back" + ENTER)
            person.shows("<ada> back")


def test_every_key_still_works_at_a_table_that_is_opened_after_an_answer():
    with terminal("play", "--pace", "instant", "--cards", "5S TH 4S 9H 2C") as screen:
        screen.shows("Your turn")
        screen.press("s")
        screen.shows("9 loses to 19")
        screen.press("/open classic" + ENTER)
        screen.shows("classic-2", "Your turn")
        screen.answer_afresh("h")
        screen.shows("You have 11")
