"""Sitting down, queueing, leaving, and the table's own bots."""

import pytest

from tests.server.table.room import Room
from upcard_protocol.commands import Join, Say, SitOut
from upcard_protocol.events import RoundStarted, Said
from upcard_protocol.refusals import Code
from upcard_server.table.format import MAX_QUEUED

TWO_TWENTIES = "T T 9 T T 9"


def test_people_take_the_lowest_free_seat_or_the_one_that_they_ask_for():
    room = Room("ada")
    room.join("bob", seat=5)
    room.join("cy")
    assert room.seated == {1: "ada", 2: "cy", 5: "bob"}


def test_a_seat_that_is_taken_or_does_not_exist_is_refused():
    room = Room("ada", seats=3)
    assert room.refusal("bob", Join(seat=1)) == Code.SEAT_TAKEN
    assert room.refusal("bob", Join(seat=4)) == Code.NOT_FOUND


def test_a_change_of_seat_waits_for_the_end_of_the_round():
    room = Room("ada", "T 9 T 9")
    room.bet()
    room.join("ada", seat=6)
    assert room.seated == {1: "ada"}
    room.answer("ada", "stand")
    assert (room.seated, room.seat("ada").chips) == ({6: "ada"}, 1010)


def test_the_first_deal_waits_for_enough_seats_but_later_ones_do_not():
    room = Room("ada bob cy", base="classic")
    assert room.told(RoundStarted)[0].names == ("ada", "bob", "cy")
    room.leave("cy")
    room.play(2)
    assert (room.dealt_in(), room.view.wait_for) == (["ada", "bob"], 0)


def test_someone_who_sits_down_mid_round_plays_from_the_next():
    room = Room("ada", "T 9 T 9", base="classic")
    room.join("bob")
    assert (room.cards("bob"), room.asked) == ([], {"ada": "move"})
    room.play(2)
    assert (room.dealt_in(0), room.dealt_in(1)) == (["ada"], ["ada", "bob"])


def test_at_a_full_table_people_watch_in_a_queue_for_the_next_free_seat():
    room = Room("ada bob cy di", seats=2)
    assert (room.view.queue, room.view.watching) == (("cy", "di"), 2)
    room.leave("ada")
    assert (room.seated, room.view.queue) == ({1: "cy", 2: "bob"}, ("di",))
    assert room.changes("cy") == ["queued", "sat"]


def test_the_queue_passes_over_someone_whose_link_is_down_but_keeps_their_place():
    room = Room("ada bob cy di", seats=1)
    room.drop("bob")
    room.leave("ada")
    room.join("bob", since=0)
    assert (room.seated, room.view.queue) == ({1: "cy"}, ("bob", "di"))


def test_a_full_queue_still_lets_people_watch():
    room = Room(" ".join(f"guest-{number}" for number in range(MAX_QUEUED + 1)), seats=1)
    assert room.refusal("late", Join()) == Code.LIMIT
    room.join("late", watch=True)
    assert room.view.watching == MAX_QUEUED + 1


def test_standing_up_to_watch_frees_the_seat_and_keeps_the_chips():
    room = Room("ada", "T 9 T 9")
    room.play()
    room.join("ada", watch=True)
    assert (room.seated, room.view.watching) == ({}, 1)
    room.join("ada")
    assert room.seat("ada").chips == 1010


def test_someone_who_sits_out_keeps_the_seat_and_holds_nobody_up():
    room = Room("ada bob")
    room.answer("bob", 50)
    room.send("bob", SitOut(True))
    assert (room.seat("bob").status, room.seat("bob").chips) == ("sitting_out", 1000)
    room.play()
    room.send("bob", SitOut(False))
    room.play()
    assert (room.dealt_in(0), room.dealt_in(1)) == (["ada"], ["ada", "bob"])


def test_sitting_out_mid_round_still_lets_the_hand_be_played():
    room = Room("ada bob", TWO_TWENTIES)
    room.bet()
    room.send("ada", SitOut(True))
    room.answer("ada", "stand")
    room.answer("bob", "stand")
    assert (room.dealt_in(), room.asked) == (["ada", "bob"], {"bob": "bet"})


def test_a_spectator_cannot_sit_out():
    room = Room("ada")
    room.join("eve", watch=True)
    assert room.refusal("eve", SitOut(True)) == Code.UNEXPECTED


def test_leaving_mid_round_stands_every_hand_and_escapes_no_loss():
    room = Room("ada bob", "8 T T 8 T 9 2 3")
    room.bet()
    room.answer("ada", "split")
    room.leave("ada")
    assert (room.seat("ada").status, room.asked) == ("leaving", {"bob": "move"})
    room.answer("bob", "stand")
    assert room.records[0].seat_of("ada").moves == ("split", "stand", "stand")
    assert room.seated == {2: "bob"}
    room.join("ada")
    assert room.seat("ada").chips == 980


def test_leaving_declines_insurance_and_the_last_to_leave_is_still_settled():
    room = Room("ada", "T A T 8", pace="normal")
    room.bet()
    room.wait(5)
    room.leave("ada")
    (seat,) = room.records[0].seats
    assert (seat.insurance, seat.net, room.seated) == (0, 10, {})


def test_leaving_before_the_deal_takes_the_bet_back():
    room = Room("bob")
    room.join("ada")
    room.answer("ada", 100)
    room.leave("ada")
    room.play()
    room.join("ada")
    assert (room.dealt_in(), room.seat("ada").chips) == (["bob"], 1000)


@pytest.mark.parametrize("base", ["classic", "duel"])
@pytest.mark.parametrize("goes", [Room.leave, lambda room, name: room.join(name, watch=True)])
@pytest.mark.parametrize("leaver", ["ada", "bob"])
def test_a_hand_that_was_dealt_counts_though_its_player_goes_before_moving(base, goes, leaver):
    room = Room("ada bob", TWO_TWENTIES, base=base)
    goes(room, leaver)
    room.play()
    assert room.dealt_in() == ["ada", "bob"]


def test_standing_up_on_every_hand_dodges_none_even_at_a_private_table():
    room = Room("ada", base="classic", private=True)
    while len(room.told(RoundStarted)) <= 20:
        room.join("ada", watch=True)
        room.join("ada")
    assert len(room.records) >= 20


def test_quitting_a_private_table_before_a_first_move_leaves_no_record_and_uses_no_number():
    room = Room("ada", "T 9 6 9", base="classic", private=True)
    room.leave("ada")
    assert room.records == []
    room.join("ada")
    room.play()
    assert room.records[0].round == 1


def test_leaving_after_a_first_move_counts():
    room = Room("ada", "2 9 3 9 4", base="classic", private=True)
    room.answer("ada", "hit")
    room.leave("ada")
    assert room.records[0].seats[0].hands[0].outcome == "lose"


def test_in_a_match_nobody_withdraws():
    room = Room("ada", "2 9 3 9", base="classic", match=3, private=True)
    room.leave("ada")
    assert room.records[0].seats[0].hands[0].outcome == "lose"


def test_someone_who_came_for_two_rounds_is_not_dealt_a_third():
    room = Room(base="classic")
    room.join("ada", rounds=2)
    room.play(2)
    assert (len(room.told(RoundStarted)), room.seated) == (2, {})


def test_bots_take_the_last_seats():
    assert Room("ada", bots=2).seated == {1: "ada", 6: "robot-2", 7: "robot-1"}


def test_a_bot_gives_its_seat_to_a_person_after_the_round_and_takes_it_back():
    room = Room("ada", "T T 9 T T 9", seats=2, bots=2)
    room.bet()
    room.join("bob")
    assert room.view.queue == ("bob",)
    room.answer("ada", "stand")
    assert (room.dealt_in(), room.seated) == (["ada", "robot-1"], {1: "ada", 2: "bob"})
    room.leave("bob")
    assert room.seat("robot-1").robot


def test_a_person_may_ask_for_a_bots_seat_and_the_bot_moves_over():
    room = Room("ada", bots=1)
    room.join("bob", seat=7)
    assert room.seated == {1: "ada", 6: "robot-1", 7: "bob"}


def test_the_lobby_line_counts_people_bots_and_spectators_apart():
    room = Room("ada", bots=2)
    room.join("eve", watch=True)
    summary = room.table.summary()
    assert (summary.players, summary.robots, summary.watching) == (1, 2, 1)


def test_chat_is_cut_short_made_safe_and_dropped_if_blank():
    room = Room("ada")
    for text in (" hi\x1b[2J ", "   ", "x" * 500):
        room.send("ada", Say(text))
    assert room.told(Said) == [Said("ada", "hi?[2J"), Said("ada", "x" * 200)]


def test_bots_are_not_dealt_a_round_for_somebody_whose_rounds_are_over():
    room = Room(bots=2)
    room.join("ada", rounds=2)
    room.play(2)
    room.wait(0.5)
    room.leave("ada")
    room.wait(60)
    assert len(room.records) == 2
