"""Clocks, dead links, and answers that come out of turn, twice or late."""

import pytest

from tests.server.table.room import MEEK, Room
from upcard_protocol.commands import Answer, Say, SitOut, Skip
from upcard_protocol.events import Answered
from upcard_protocol.refusals import Code

TWO_TWENTIES = "T T 9 T T 9"
LOW_HANDS = "2 2 9 3 3 9 2 2"


def dealt(cards=TWO_TWENTIES, **rules):
    room = Room("ada bob", cards, **rules)
    room.bet()
    return room


def test_alone_or_among_bots_and_spectators_there_is_no_clock():
    room = Room("ada", "T T 9 T T 9", bots=1)
    room.join("eve", watch=True)
    room.wait(10_000)
    room.bet()
    room.wait(10_000)
    assert (room.asked, room.seconds_left("ada")) == ({"ada": "move"}, None)


def test_the_clock_runs_only_while_another_connected_player_is_waiting():
    room = Room("ada", "T 9 T 9", base="classic")
    room.wait(500)
    room.join("bob")
    assert room.seconds_left("ada") == 30
    room.drop("bob")
    assert room.seconds_left("ada") is None


def test_someone_in_the_queue_is_waiting_too():
    assert Room("ada bob", seats=1).seconds_left("ada") == 20


def test_the_bet_clock_starts_with_the_first_bet():
    room = Room("ada bob")
    room.wait(500)
    room.answer("ada", 10)
    assert room.seconds_left("bob") == 20


def test_a_turn_that_runs_out_stands():
    room = dealt()
    room.wait(29.9)
    assert room.asked == {"ada": "move"}
    room.wait(0.1)
    assert room.told(Answered)[-1] == Answered(1, "ada", "move", "stand", timed_out=True)
    assert room.seconds_left("bob") == pytest.approx(30)


def test_each_decision_gets_a_whole_clock():
    room = dealt(LOW_HANDS)
    room.wait(25)
    room.answer("ada", "hit")
    assert room.seconds_left("ada") == 30


def test_insurance_that_runs_out_is_declined():
    room = dealt("T T A T T K")
    room.answer("ada", "yes")
    room.wait(30)
    assert [(seat.insurance, seat.net) for seat in room.records[0].seats] == [(5, 0), (0, -10)]


def test_a_missing_bet_sits_the_round_out():
    room = Room("ada bob", "T 9 T 9")
    room.answer("ada", 10)
    room.wait(20)
    room.answer("ada", "stand")
    assert (room.dealt_in(), room.asked) == (["ada"], {"ada": "bet", "bob": "bet"})


def test_a_table_with_no_clock_waits_for_anyone_who_is_connected():
    room = dealt(turn_seconds=0)
    room.wait(10_000)
    assert room.asked == {"ada": "move"}


def test_after_two_time_outs_in_a_row_a_player_sits_out_until_they_are_back():
    room = Room("ada bob", "T 9 T 9 " * 3)
    for _ in range(2):
        assert room.seat("bob").status == "here"
        room.answer("ada", 10)
        room.wait(20)
        room.answer("ada", "stand")
    assert (room.seat("bob").status, room.asked) == ("sitting_out", {"ada": "bet"})
    room.send("bob", SitOut(False))
    assert room.asked == {"ada": "bet", "bob": "bet"}


def test_an_answer_between_two_time_outs_starts_the_count_again():
    room = Room("ada bob", TWO_TWENTIES + " " + TWO_TWENTIES)
    for _ in range(2):
        room.bet()
        room.wait(30)
        room.answer("bob", "stand")
    assert room.seat("ada").status == "here"


def test_once_sitting_out_a_players_other_hands_hold_nobody_up():
    room = dealt("8 T 9 8 T 9 8 8 2 2 2 2")
    room.answer("ada", "split", "split", "split")
    room.wait(60)
    assert room.asked == {"bob": "move"}


def test_someone_who_sits_down_during_the_betting_does_not_make_it_longer():
    room = Room("ada bob", "T 9 T 9")
    room.answer("ada", 10)
    room.wait(15)
    room.join("cy")
    assert room.seconds_left("cy") == room.seconds_left("bob") == 5


def test_a_hit_out_of_turn_is_refused_and_restarts_no_clock():
    room = dealt()
    room.wait(10)
    assert room.refusal("bob", Answer(room.seat("ada").question.id, "hit")) == Code.NOT_ASKED
    assert room.seconds_left("ada") == 20


def test_chat_and_reconnecting_win_no_time():
    room = dealt()
    room.wait(10)
    room.send("ada", Say("thinking"))
    room.drop("ada")
    room.join("ada", since=0)
    assert room.seconds_left("ada") == 20


def test_the_same_hit_twice_draws_one_card():
    room = dealt(LOW_HANDS)
    hit = Answer(room.seat("ada").question.id, "hit")
    room.send("ada", hit)
    assert room.refusal("ada", hit) == Code.STALE
    assert room.cards("ada") == ["2 3 2"]


def test_a_hit_that_comes_after_the_clock_is_never_applied_to_a_later_hand():
    room = dealt("8 T 9 8 T 9 2 3")
    room.answer("ada", "split")
    hit = Answer(room.seat("ada").question.id, "hit")
    room.wait(30)
    assert room.refusal("ada", hit) == Code.STALE
    assert room.cards("ada") == ["8 2", "8 3"]


@pytest.mark.parametrize("choice", ["split", "HIT", "yes", 10])
def test_a_move_that_is_not_on_offer_is_refused(choice):
    room = dealt(LOW_HANDS)
    assert room.refusal("ada", Answer(room.seat("ada").question.id, choice)) == Code.NOT_ON_OFFER


def test_a_link_that_drops_on_its_turn_stands_and_finds_its_winnings_on_return():
    room = dealt()
    room.drop("ada")
    assert room.seat("ada").status == "away"
    room.wait(30)
    room.answer("bob", "stand")
    room.join("ada", since=0)
    assert (room.seat("ada").number, room.seat("ada").chips) == (1, 1010)
    assert room.changes("ada") == ["sat", "dropped", "returned"]


def test_a_dead_link_gets_30_seconds_at_a_table_with_no_clock():
    room = dealt(turn_seconds=0)
    room.wait(100)
    room.drop("ada")
    assert room.seconds_left("ada") == 30


def test_a_dead_links_seat_is_kept_for_ten_minutes_and_then_counts_as_left():
    room = Room("ada", "T 9 T 9")
    room.bet()
    room.drop("ada")
    room.wait(599)
    assert room.asked == {"ada": "move"}
    room.wait(1)
    assert (room.records[0].seats[0].net, room.seated) == (10, {})


def test_a_reconnect_does_not_say_that_the_player_is_back_but_a_fresh_join_does():
    room = Room("ada")
    room.send("ada", SitOut(True))
    room.drop("ada")
    room.join("ada", since=0)
    assert room.seat("ada").status == "sitting_out"
    room.join("ada")
    assert room.seat("ada").status == "here"


def test_waking_from_sleep_renews_every_deadline():
    room = dealt()
    room.drop("ada")
    room.clock.now += 5000
    room.table.renew(room.now)
    assert (room.seat("ada").status, room.seconds_left("ada")) == ("away", 30)


def test_a_latecomer_who_misses_the_end_of_a_bet_clock_has_not_run_out_of_time():
    room = Room("ada lin")
    room.answer("ada", 10)
    room.wait(19.5)
    room.join("eve")
    room.wait(0.5)
    assert {room.table.names[who]: p.timeouts for who, p in room.table.players.items()} == {
        "ada": 0,
        "lin": 1,
        "eve": 0,
    }


def test_a_seat_says_who_sat_it_out_until_the_player_comes_back():
    room = Room("ada bob cy di")
    room.control(Skip("bob"))
    room.send("cy", SitOut(True))
    while room.seat("di").status == "here":
        if "ada" in room.asked:
            room.answer("ada", MEEK[room.asked["ada"]])
        room.wait(1)
    assert [seat.sat_out_by for seat in room.view.seats] == [None, "host", None, "clock"]
    room.send("di", SitOut(False))
    assert room.seat("di").sat_out_by is None
