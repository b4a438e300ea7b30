"""The real full screen, in a pseudo-terminal."""

import re
import signal

import pytest

from tests.processes import serving, started
from tests.terminal import CTRL_C, DOWN, ENTER, ESCAPE, UP, terminal

RESTORED = b"\x1b[?1049l"
TWENTY_AGAINST_19 = "TS TH QS 9H"


def playing(cards=TWENTY_AGAINST_19, *more, **options):
    fixed = ("play", "--rules", "casino", "--pace", "instant")
    return terminal(*fixed, "--cards", cards, *more, **options)


def test_a_newcomer_is_playing_after_one_key_and_leaves_in_friendly_words():
    with terminal() as screen:
        screen.shows("U P C A R D", "classic", "chips", "casino", "european", "duel")
        screen.press(ENTER)
        screen.shows("classic · round 1", "1 deck")
        screen.press("q")
        assert screen.exit_status() == 0
    assert b"Thanks for" in screen.output.rpartition(RESTORED)[2]


def test_the_start_screen_leads_to_a_drill():
    with terminal() as screen:
        screen.shows("U P C A R D", "drill")
        screen.press("d")
        screen.shows("Practise what?")
        screen.press("2")
        screen.shows("Drill: count")


def test_the_chips_game_asks_how_many_decks():
    with terminal() as screen:
        screen.shows("U P C A R D")
        screen.press(DOWN + ENTER)
        screen.shows("How many decks?", "4 decks")
        screen.press("3")
        screen.shows("chips · round 1 · 3 decks", "you have 100")


def test_a_round_with_a_bad_bet_arrows_a_hint_and_a_reason(charts):
    with playing(f"{TWENTY_AGAINST_19} {TWENTY_AGAINST_19}") as screen:
        screen.shows("Your bet:")
        screen.press("2.5" + ENTER)
        screen.shows("A bet is a whole number of chips.", "Your bet:")
        screen.press("20" + UP + ENTER)
        screen.shows("Your turn", "░░?░░", "bet 25", without="9♥")
        screen.press("c")
        screen.shows("Best: stand.", "in chips: stand +1")
        screen.press("k")
        screen.shows("Running count -3")
        screen.press("s")
        screen.shows("20 beats 19.", "WIN +25", "1 hand: won 100%", "Your bet:  25 ")
        screen.press(ENTER)
        screen.shows("round 2", "Your turn", "bet 25")


def test_keys_pressed_before_a_question_do_not_answer_it():
    with playing() as screen:
        screen.shows("Your bet:")
        screen.press(ENTER + "hhh")
        screen.shows("Your turn", "You have 20.")
        screen.press("s")
        screen.shows("20 beats 19.", "WIN +5")


def test_typing_in_the_chat_plays_no_move():
    with playing() as screen:
        screen.shows("Your bet:")
        screen.press(ENTER)
        screen.shows("Your turn")
        screen.press("thush q" + ENTER)
        screen.shows("<login> hush q", "You have 20.")
        screen.press("s")
        screen.shows("20 beats 19.", "WIN +5")


def test_a_half_typed_bet_survives_resizing():
    with playing(width=120, height=40) as screen:
        screen.shows("Your bet:")
        screen.press("25")
        for size in ((120, 40), (40, 10), (120, 40)):
            if size != (screen.screen.columns, screen.screen.lines):
                screen.resize(*size)
            assert screen.shows("Your bet:  25 ", "[Enter]").count("Your bet") == 1
        screen.press(ENTER)
        screen.shows("bet 25")


def test_quitting_with_chips_at_stake_asks_first():
    with playing() as screen:
        screen.shows("Your bet:")
        screen.press(ENTER)
        screen.shows("Your turn")
        screen.press("q")
        screen.shows("You have 5 at stake.")
        screen.press(ENTER + "?")
        screen.shows("Help", "Surrender gives up")
        screen.press(ESCAPE)
        screen.shows("Your turn", without="Help")
        screen.press(CTRL_C + "y")
        assert screen.exit_status() == 0


def test_alone_a_result_stays_until_a_key_is_pressed():
    with terminal("play", "--pace", "instant", "--cards", TWENTY_AGAINST_19) as screen:
        screen.shows("Your turn")
        screen.press("s")
        screen.shows("round 1", "20 beats 19", "Press any key")
        screen.press(" ")
        screen.shows("round 2")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_restores_the_terminal(number):
    with playing() as screen:
        screen.shows("Your bet:")
        screen.process.kill(number)
        assert screen.exit_status() == 0
        assert screen.process.getecho()
    assert b"Thanks for" in screen.output.rpartition(RESTORED)[2]


def test_no_color_and_an_ascii_locale_are_honoured():
    with playing(NO_COLOR="1", LC_ALL="C") as screen:
        screen.shows("Your bet:")
        screen.press(ENTER)
        screen.shows("1>you", "|10   ||Q    |", "+-----+")
    assert screen.output.isascii()
    assert not re.search(rb"\x1b\[[\d;]*\b(3\d|4\d|9\d|10\d)\b[\d;]*m", screen.output)


def test_a_dumb_terminal_gets_line_mode():
    with playing(TERM="dumb") as screen:
        screen.shows("Welcome to Blackjack!", "Bet 5 to 500")
        screen.press("q" + ENTER)
        assert screen.exit_status() == 0
    assert b"\x1b" not in screen.output


def test_settings_and_the_name_are_remembered():
    with playing(TWENTY_AGAINST_19, "--name", "ada") as screen:
        screen.shows("Your bet:")
        screen.press("ma")
        screen.shows("+- Settings")
    with terminal() as screen:
        screen.shows("[n]ame: ada", "+-----+")


def test_the_lobby_moves_a_guest_and_a_lost_link_is_shown():
    with (
        serving("--rules", "casino", "--rules", "chips") as server,
        terminal("join", server.url, "--name", "ada") as screen,
    ):
        screen.shows("casino · round 1")
        screen.press("l")
        screen.shows("casino (here)", "chips", "0/7 seats")
        screen.press(DOWN + ENTER)
        screen.shows("chips · round 1", "you have 100")
        server.kill()
        screen.shows("Connection lost. Reconnecting")


def test_a_host_runs_the_evening_and_is_asked_before_closing_it():
    hosting = ("host", "--bind", "127.0.0.1", "--port", 0, "--rules", "casino", "--pace", "instant")
    with terminal(*hosting, "--cards", "TS 9S 7D QS 9H TD") as host:
        address = re.search(r"blackjack join (\S+)", host.shows("Guests type:", "firewall"))[1]
        with started("join", address, "--name", "bo") as guest:
            host.shows("2 bo")
            host.press("v")
            host.press("ap")
            host.shows("Paused by the host.")
            host.press("ap")
            host.shows("Your bet:")
            host.press("am1" + ENTER)
            host.shows("Match: 0 of 1 played", "Your bet:")
            print("10\ns", file=guest.stdin, flush=True)
            host.answer_afresh(ENTER)
            host.shows("Your turn")
            assert b"\a" in host.output
            host.press("s")
            host.shows("Final standings", "#1", "+10", "a no sits it out")
            host.press("q")
            host.shows("Quitting closes the table for 1 guest.")
            host.press("y")
            host.shows("Final standings", "You have closed the table.", "[Enter] leave")
            host.press("q")
            assert (host.exit_status(), guest.wait()) == (0, 0)
            assert "The host has closed the table." in guest.stderr.read()


def test_a_host_is_told_of_each_of_their_controls_once():
    with playing() as screen:
        screen.shows("you have 1000")
        for command, news in (("/pause", "host paused"), ("/resume", "host resumed")):
            screen.press(command + ENTER)
            screen.shows(news)
        screen.press("t" + "that is all" + ENTER)
        assert screen.shows("> that is all", without="Say:").count("The host resumed") == 1
