"""What choosing ahead, a large party and a tournament add to the picture."""

import re

import pytest
from msgspec.structs import replace

from tests.client.session.scripted import BET, MOVE, ahead_of, racing, view_of
from tests.client.terminal.screen.scenes import SIZES, drawn, hand
from upcard_client.output.qr import qr_rows
from upcard_client.terminal.screen.canvas import Canvas
from upcard_client.terminal.screen.drawing.invitation import draw_host_link
from upcard_client.terminal.screen.drawing.scene import Scene
from upcard_client.terminal.screen.ending import draw_ending
from upcard_protocol.view import Ending, MatchView, SeatView, Standing

CROWD = tuple(Standing(n, f"guest {n}", 500 - n) for n in range(1, 41))
SEVEN = ("bo", "cy", "di", "ed", "flo", "gus", "ada")


def seen(view, size=(80, 24), **more):
    seat = view.seat_of("ada")
    question = seat and (seat.question or seat.ahead)
    return drawn(Scene(view=view, me="ada", question=question, **more), *size)


@pytest.mark.parametrize("size", SIZES)
def test_moves_for_later_are_not_called_our_turn_and_the_choice_shows(size):
    before = seen(ahead_of(MOVE), size)
    assert "Choose ahead" in before and "bo's turn" in before and "[s]tand" in before
    after = seen(ahead_of(MOVE, decided=True), size, chosen="stand")
    assert "You will stand" in after and "2✓you" in after
    assert "Your turn" not in before + after and "✓" not in before


def test_the_next_bet_is_offered_with_the_result_in_view_and_a_push_is_said_once():
    pushed = SeatView(1, "ada", hands=(hand("TS 7D", "push"),), reasons=("push at 17",), ahead=BET)
    screen = seen(view_of(phase="result", seats=(pushed,), dealer=hand("TH 7C")), amount="25")
    assert "Next bet: 25" in screen and "Dealer 17" in screen
    assert re.findall("(?i)push|even", screen) == ["PUSH"]


def test_our_place_is_in_the_whole_party_though_the_view_has_only_a_part_of_it():
    standings = (*CROWD[:3], Standing(57, "ada", -20))
    screen = seen(view_of(BET, standings=standings, ranked=200, copies=29))
    assert "57th of 200" in screen and "[i] all" in screen and "29 tables" in screen


def test_names_that_differ_only_at_their_ends_can_be_told_apart():
    seats = tuple(SeatView(n, f"Christopher {letter}") for n, letter in enumerate("ABCDEFG", 1))
    assert re.findall(r"Chri\w*… (\w)", seen(view_of(seats=seats))) == list("ABCDEFG")


def test_a_bot_that_wins_a_match_is_on_the_podium_and_nobody_without_a_place_is():
    standings = (
        Standing(1, "robot-1", 50, robot=True),
        Standing(2, "ada", 5),
        Standing(0, "bo", 90),
    )
    screen = seen(view_of(phase="podium", match=MatchView(3, 3, standings)))
    assert re.findall(r"#\d", screen) == ["#1", "#2"] and "-  bo" in screen
    assert screen.count("ada") == screen.count("robot-1") == 1


def test_an_ending_names_its_units_and_says_how_many_it_has_no_room_for():
    canvas = Canvas(80, 24)
    draw_ending(canvas, Ending(CROWD, (), "hands", (Standing(1, "bo", 340),)), "Over.", "ada")
    screen = "\n".join(canvas.lines())
    assert "Final standings, in hands won" in screen and "Earlier, in chips  bo +340" in screen
    assert f"[i] {40 - screen.count('guest')} more" in screen


def test_the_code_for_the_hosts_phone_fits_80_by_24():
    canvas, url = Canvas(80, 24), f"http://192.168.100.200:2121/#host={'x' * 22}"
    draw_host_link(canvas, url, 120)
    assert all(row in "\n".join(canvas.lines()) for row in qr_rows(url))


@pytest.mark.parametrize("size", SIZES)
def test_a_contender_sees_the_hand_their_standing_the_button_and_earlier_bets(size):
    seats = (
        SeatView(1, "bo", 250, bet=50),
        SeatView(2, "ada", 200, question=replace(BET, most=200)),
    )
    screen = seen(view_of(seats=seats, tournament=racing()), size)
    for text in ("Stage 1, hand 3 of 10", "2 of 3.", "bo has the button", "bets 50", "[z] all in"):
        assert text in screen


def test_the_race_keeps_its_leader_its_cut_line_and_us_when_room_is_short():
    screen = seen(view_of(BET, tournament=racing(SEVEN, advance=2)))
    assert re.search(r"(?s)1\. bo +700.*2\. cy.* cut .*7\. ada +100", screen)
    assert "[z] the limit" in screen


def test_a_sealed_bet_shows_to_us_alone_and_a_spectator_sees_the_chances():
    seats = (SeatView(1, "bo", 300, decided=True), SeatView(2, "ada", 200, decided=True))
    sealed = seen(view_of(seats=seats, tournament=racing(sealed=True)), chosen=175)
    assert "Your sealed bet is 175." in sealed and sealed.count("175") == 1
    playing = view_of(MOVE, me="bo", tournament=racing(("bo", "cy")), copies=2)
    watching = seen(playing, chances={"bo": 0.996, "cy": 0.004})
    assert re.search(r"bo +99%", watching) and re.search(r"cy +1%", watching)
    assert all(key in watching for key in ("[p]ick a champion", "[w] play freely", "[f]ollow"))


@pytest.mark.parametrize("size", SIZES)
def test_the_champion_is_shown_with_those_who_picked_them(size):
    over = replace(racing(hands_left=0), champion="bo", backers=("lin", "zoe"))
    screen = seen(view_of(phase="podium", tournament=over), size)
    assert "bo is the champion!" in screen and "Picked by lin, zoe." in screen
