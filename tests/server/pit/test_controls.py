"""What a host may change while a table runs."""

import pytest
from msgspec.structs import replace

from tests.server.table.room import Room
from upcard_protocol.commands import Answer, Pause, SetBots, SetClocks, SetMatch, SetRules
from upcard_protocol.events import Announced, Shuffled
from upcard_protocol.refusals import Code
from upcard_protocol.rules import PRESETS


def dealt(**table):
    room = Room("ada bob", "T T 9 T T 9", **table)
    room.bet()
    return room


def test_a_pause_stops_answers_and_clocks_and_resuming_renews_them():
    room = dealt()
    room.wait(25)
    room.control(Pause(True))
    assert (room.view.paused, room.seconds_left("ada")) == (True, None)
    assert room.refusal("ada", Answer(room.seat("ada").question.id, "hit")) == Code.PAUSED
    room.wait(10_000)
    room.control(Pause(False))
    assert room.seconds_left("ada") == 30


def test_a_dead_link_loses_no_seat_during_a_pause():
    room = dealt()
    room.drop("bob")
    room.control(Pause(True))
    room.wait(10_000)
    room.control(Pause(False))
    room.wait(119)
    assert room.seat("bob").status == "away"


def test_the_hand_of_someone_who_leaves_during_a_pause_stands_once_play_resumes():
    room = dealt()
    room.control(Pause(True))
    room.leave("ada")
    assert room.asked == {"ada": "move"}
    room.control(Pause(False))
    assert room.asked == {"bob": "move"}


def test_new_clocks_apply_at_once_from_their_start_and_cost_no_shuffle():
    room = dealt()
    room.wait(25)
    room.control(SetClocks(turn_seconds=10))
    assert (room.seconds_left("ada"), room.view.rules.bet_seconds) == (10, 20)
    room.play(2)
    assert (room.view.rules.turn_seconds, room.told(Shuffled)) == (10, [])


def test_a_clock_of_0_is_no_clock():
    room = dealt()
    room.control(SetClocks(turn_seconds=0))
    assert room.seconds_left("ada") is None


def test_added_bots_fill_only_the_free_seats_and_play_from_the_next_round():
    room = dealt(seats=4)
    room.control(SetBots(7))
    room.play(2)
    assert [len(record.seats) for record in room.records] == [2, 4]


def test_a_bot_that_is_removed_finishes_its_round():
    room = Room("ada", "T T 9 T T 9", bots=1)
    room.bet()
    room.control(SetBots(0))
    room.play()
    assert (room.dealt_in(), room.seated) == (["ada", "robot-1"], {1: "ada"})


def test_everyone_is_told_what_the_host_changed():
    room = dealt()
    news = [room.control(control) for control in (Pause(True), SetClocks(0, 5), SetBots(1))]
    assert room.told(Announced) == [Announced(text) for text in news]
    assert "no limit to move, 5 s to bet" in news[1] and "1 bot." in news[2]


def test_closing_a_table_settles_the_round_and_reveals_the_shoe_even_when_paused():
    room = dealt(pace="normal")
    room.control(Pause(True))
    room.close()
    assert [seat.net for seat in room.records[0].seats] == [10, 10]
    assert [(told.reason, bool(told.old_secret)) for told in room.told(Shuffled)] == [
        ("closed", True)
    ]


def test_a_hosts_controls_end_with_the_sitting():
    room = dealt()
    for control in (SetBots(3), SetMatch(5), SetClocks(7, 7)):
        room.control(control)
    room.close()
    again = Room("ada", saved=room.save())
    assert (again.seated, again.view.match, again.view.rules) == ({1: "ada"}, None, room.rules)


def test_a_table_that_was_left_at_the_bet_takes_up_new_rules_at_once():
    room = Room("ada", charlie=5)
    room.leave("ada")
    room.control(SetRules(replace(room.rules, charlie=0)))
    assert room.view.rules.charlie == 0


def test_bots_may_fill_the_seats_of_rules_that_are_yet_to_come():
    room = dealt(seats=2)
    room.control(SetRules(replace(room.rules, seats=7)))
    assert room.control(SetBots(5)) == "The table now keeps 5 bots."


def test_a_match_starts_again_when_the_betting_stops():
    room = Room("ada bob", match=5)
    room.play(2)
    room.control(SetRules(replace(room.rules, decks=2)))
    assert (room.view.rules.decks, room.view.match.played) == (2, 2)
    room.control(SetRules(replace(room.rules, betting=False)))
    assert (room.view.rules.betting, room.view.match.played) == (False, 0)


def test_a_table_that_is_opened_again_has_no_match_of_the_last_hosts():
    room = Room("ada")
    room.control(SetMatch(5))
    room.play(2)
    room.leave("ada")
    room.act(lambda _: room.pit.reopen())
    room.join("bob")
    assert (room.view.match, room.asked) == (None, {"bob": "bet"})


def test_a_podium_that_is_due_comes_before_a_restarts_new_rules():
    room = Room("ada", match=1)
    room.play()
    room = Room(match=1, decks=2, saved=room.save())
    room.join("ada")
    assert (room.view.phase, room.asked) == ("podium", {"ada": "rematch"})
    room.answer("ada", "yes")
    assert room.view.rules.decks == 2


@pytest.mark.parametrize("base", ["classic", "casino"])
def test_somebody_who_has_never_bet_starts_on_the_new_rules_chips(base):
    room = Room("ada", base=base)
    room.control(SetRules(PRESETS["chips"]))
    if base == "classic":
        room.play()
    room.join("bob")
    assert [seat.chips for seat in room.view.seats] == [100, 100]


def test_somebody_who_has_bet_keeps_their_chips_under_new_rules():
    room = Room("ada", "T T T T")
    room.play()
    room.control(SetRules(PRESETS["chips"]))
    assert (room.view.rules.starting_chips, room.seat("ada").chips) == (100, 1000)
