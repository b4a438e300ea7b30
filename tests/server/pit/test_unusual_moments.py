"""Rare moments, at which a hand or a seat could be lost, or a table could stick."""

import dataclasses

from tests.server.table.room import Room
from upcard_protocol.commands import Answer, MovePlayer, SetTournament, TakeBackBet
from upcard_server.pit import copies

DEALT_OUT = "T T T T 9 9 9 9"


def test_closing_settles_a_round_that_a_match_is_waiting_for():
    first = Room("ada", DEALT_OUT, match=1, pace="normal")
    second = first.copy("second", "bob")
    second.bet()
    first.play()
    first.close()
    assert len(second.records) == 1


def test_closing_settles_the_round_of_somebody_who_has_changed_tables():
    first = Room("ada bob", DEALT_OUT, pace="normal")
    second = first.copy("second")
    first.bet()
    first.leave("ada")
    second.join("ada")
    first.close()
    assert first.dealt_in() == ["ada", "bob"]


def test_a_table_left_on_one_podium_deals_again_after_the_next_match():
    first = Room("ada", match=1)
    second = first.copy("second", "bob")
    first.play()
    second.play()
    second.leave("bob")
    first.answer("ada", "yes")
    first.play()
    first.answer("ada", "no")
    second.join("cy")
    assert second.asked == {"cy": "bet"}


def test_a_move_is_called_off_if_the_other_table_fills_up_meanwhile():
    first = Room("ada", DEALT_OUT, seats=1, pace="normal")
    second = first.copy("second")
    first.bet()
    first.control(MovePlayer("ada", "second"))
    second.join("bob")
    first.play()
    first.wait(5)
    first.told(object)
    first.act(first.pit.carry_on)
    assert (first.seated, second.view.queue) == ({1: "ada"}, ())


def test_somebody_who_is_moved_back_to_a_hand_that_they_left_plays_it():
    first = Room("ada bob", DEALT_OUT)
    second = first.copy("second")
    first.bet()
    first.leave("bob")
    second.join("bob")
    first.act(lambda _: copies.change_table(first.pit, first.ids["bob"], second.table, first.table))
    first.answer("ada", "stand")
    assert (first.asked, first.seat("bob").number) == ({"bob": "move"}, 2)


def test_an_answer_on_its_way_as_the_host_moves_its_player_answers_nothing_at_the_new_table():
    first = Room("ada")
    second = first.copy("second")
    question = first.seat("ada").question
    first.told(object)
    first.control(MovePlayer("ada", "second"))
    assert second.refusal("ada", Answer(question.id, 500)) == "stale"


def test_somebody_queueing_for_any_table_gets_a_copy_once_one_may_open():
    room = Room("ada", seats=1)
    room.join("bob")
    room.pit.environment = dataclasses.replace(room.pit.environment, max_tables=2)
    room.act(lambda _: copies.seat_those_queueing(room.pit))
    assert room.pit.tables["table-2"].view().seat_of("bob").question.kind == "bet"


def test_a_bet_on_its_way_as_a_newcomer_brings_a_shuffle_is_not_taken():
    room = Room("ada", decks=1, penetration=1.0)
    while room.view.shoe.left >= 24:
        room.play()
    question, shoe = room.seat("ada").question, room.view.shoe.commitment
    for name in ("bob", "cy", "di", "ed"):
        room.join(name)
    assert room.view.shoe.commitment != shoe
    assert room.refusal("ada", Answer(question.id, 10)) == "stale"


def test_a_result_that_the_clock_clears_is_followed_by_any_shuffle_that_is_due():
    first = Room(betting=False, shuffle_every=1, match=2)
    second = first.copy("second", "bob")
    first.join("ada", lingers=True)
    second.play(2)
    first.play()
    shoe = first.view.shoe.commitment
    assert first.asked == {"ada": "continue"}
    first.wait(20)
    assert first.view.shoe.commitment != shoe


def test_missing_a_sealed_bet_that_was_taken_back_counts_as_one_of_two_delays():
    room = Room("ada bob cy", "T T T T 9 9 9 9")
    room.control(SetTournament(1))
    room.told(object)
    room.act(room.pit.carry_on)
    room.answer("ada", 10)
    room.answer("bob", 10)
    room.send("bob", TakeBackBet())
    room.answer("cy", 10)
    room.wait(20)
    while "bob" not in room.asked:
        room.answer(next(iter(room.asked)), "stand")
    room.wait(30)
    assert room.seat("bob").sat_out_by == "clock"
