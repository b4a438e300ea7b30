"""An evening: changing the rules, idle seats, bets taken back, new names, standings, the ending."""

import pytest
from msgspec.structs import replace

from tests.server.table.room import Room
from upcard_protocol.commands import (
    Pause,
    React,
    SetRules,
    SitOut,
    SitOutPlayer,
    Skip,
    TakeBackBet,
)
from upcard_protocol.events import Announced, Answered, Reacted, Renamed, RoundEnded, Shuffled
from upcard_protocol.refusals import Refusal
from upcard_protocol.rules import PRESETS
from upcard_protocol.view import Highlight

WIN, LOSE = "T 9 T 9 ", "T T 7 T "
ADA_WINS = "T T 9 T 7 T "


def standings(room):
    return [(line.place, line.name, line.score) for line in room.view.standings]


def test_new_rules_come_with_a_new_shoe_and_keep_seats_chips_and_bots():
    room = Room("ada", "T T 9 T 7 T", bots=1)
    room.play()
    news = room.control(SetRules(replace(room.rules, decks=2, surrender=False)))
    assert news.endswith("decks 2 (was 6), surrender off (was on).")
    assert room.told(Announced)[-1].text == news
    assert (room.view.rules.decks, room.view.shoe.left) == (2, 104)
    assert room.told(Shuffled)[-1].reason == "rules"
    assert (room.seated, room.seat("ada").chips) == ({1: "ada", 7: "robot-1"}, 1010)
    assert room.asked == {"ada": "bet"}


@pytest.mark.parametrize("bets", [1, 2])
def test_a_round_that_somebody_has_bet_on_keeps_its_rules(bets):
    room = Room("ada bob", ADA_WINS)
    for name in ("ada", "bob")[:bets]:
        room.answer(name, 10)
    room.control(SetRules(PRESETS["duel"]))
    assert room.view.rules == room.rules
    room.play()
    assert (room.records[0].seats[0].net, room.view.rules.game) == (10, "duel")


def test_an_empty_table_changes_its_rules_at_once():
    room = Room()
    room.control(SetRules(PRESETS["european"]))
    assert room.view.rules == PRESETS["european"]


def test_rules_with_too_few_seats_are_refused_and_the_same_rules_change_nothing():
    room = Room("ada bob")
    with pytest.raises(Refusal, match="1 seat, and 2 people"):
        room.control(SetRules(replace(room.rules, seats=1)))
    assert room.control(SetRules(room.rules)) == "The rules stay as they are."
    assert not room.told(Shuffled)


def test_skipping_stands_every_hand_of_a_split_and_sits_the_player_out():
    room = Room("ada bob", "8 T 9 8 7 T 2 3")
    room.bet()
    room.answer("ada", "split")
    room.control(Skip("ada"))
    stood = Answered(1, "ada", "move", "stand", timed_out=True, skipped=True)
    assert room.told(Answered)[-2:] == [stood] * 2
    assert (room.asked, room.seat("ada").status) == ({"bob": "move"}, "sitting_out")
    room.answer("bob", "stand")
    assert room.asked == {"bob": "bet"}
    room.send("ada", SitOut(False))
    assert room.asked == {"ada": "bet", "bob": "bet"}


def test_sitting_a_player_out_leaves_them_their_turn():
    room = Room("ada bob", ADA_WINS)
    room.bet()
    room.control(SitOutPlayer("ada"))
    assert (room.asked, room.seat("ada").status) == ({"ada": "move"}, "sitting_out")


def test_idlers_give_up_only_as_many_seats_as_are_wanted_and_keep_their_chips():
    room = Room("ada bob", ADA_WINS, seats=2)
    room.play()
    room.send("ada", SitOut(True))
    room.wait(10)
    room.send("bob", SitOut(True))
    room.join("cy")
    room.wait(49)
    assert room.view.queue == ("cy",)
    room.wait(1)
    assert room.seated == {1: "cy", 2: "bob"}
    room.wait(3600)
    assert room.seated == {1: "cy", 2: "bob"}
    room.join("ada")
    assert (room.seated, room.seat("ada").chips) == ({1: "cy", 2: "ada"}, 1010)


def test_a_dropped_seat_goes_after_a_minute_if_somebody_is_queueing():
    room = Room("ada", seats=1)
    room.join("bob")
    room.drop("ada")
    room.wait(59)
    assert room.seated == {1: "ada"}
    room.wait(1)
    assert room.seated == {1: "bob"}


def test_a_bet_can_be_taken_back_until_the_deal():
    room = Room("ada bob")
    assert room.refusal("ada", TakeBackBet()) == "not_on_offer"
    room.answer("ada", 500)
    room.control(Pause(True))
    assert room.refusal("ada", TakeBackBet()) == "paused"
    room.control(Pause(False))
    room.send("ada", TakeBackBet())
    assert (room.seat("ada").chips, room.asked["ada"]) == (1000, "bet")
    room.bet(10)
    assert room.seat("ada").hands[0].bet == 10
    assert room.refusal("ada", TakeBackBet()) == "not_on_offer"


def test_taking_a_bet_back_gains_no_time():
    room = Room("ada bob cy")
    room.answer("ada", 10)
    room.answer("bob", 10)
    room.wait(15)
    room.send("bob", TakeBackBet())
    assert room.seconds_left("bob") == 5


def test_only_a_listed_reaction_is_shown():
    room = Room("ada")
    room.send("ada", React("clap"))
    assert room.told(Reacted) == [Reacted("ada", "clap", "👏")]
    assert room.refusal("ada", React("<b>")) == "not_on_offer"


def test_a_new_name_in_mid_round_keeps_the_hand_the_chips_and_the_match():
    room = Room("ada bob", ADA_WINS * 2, match=3)
    room.play()
    room.bet()
    room.rename("ada", "zoe")
    assert room.told(Renamed) == [Renamed("ada", "zoe")]
    room = Room(saved=room.save(), match=3)
    for name in ("zoe", "bob"):
        room.join(name)
    room.play()
    assert room.dealt_in() == ["zoe", "bob"]
    net = 10 + room.records[0].seats[0].net
    assert room.view.standing_of("zoe").score == net
    assert ("zoe", net) in [(line.name, line.score) for line in room.view.match.standings]


def test_the_evenings_net_survives_leaving_and_a_restart_but_not_closing():
    room = Room("ada", WIN)
    room.play()
    room.leave("ada")
    room = Room("ada", saved=room.save())
    assert standings(room) == [(1, "ada", 10)]
    room.close()
    room = Room("ada", saved=room.save())
    assert (standings(room), room.seat("ada").score) == ([], 10)


def test_the_tables_own_bots_come_after_the_people():
    room = Room("ada", "T T 9 7 T T", bots=1)
    room.play()
    assert standings(room) == [(1, "ada", -10), (2, "robot-1", 5)]
    assert [line.robot for line in room.view.standings] == [False, True]


def test_closing_gives_the_standings_and_highlights():
    room = Room("ada", LOSE + WIN + "A 9 T 9 " * 2 + LOSE)
    room.play(5)
    room.close()
    assert [(line.name, line.score) for line in room.pit.ending.standings] == [("ada", 20)]
    assert room.pit.ending.highlights == (
        Highlight("Biggest win", "ada", "+15 in one round"),
        Highlight("Longest streak", "ada", "3 wins in a row"),
        Highlight("Best comeback", "ada", "+40 after being down"),
        Highlight("Most blackjacks", "ada", "2 blackjacks"),
    )


def test_a_win_that_leaves_a_player_down_is_no_comeback():
    room = Room("ada", LOSE * 2 + WIN)
    room.play(3)
    room.close()
    assert room.pit.ending.highlights == (Highlight("Biggest win", "ada", "+10 in one round"),)


def test_an_evening_without_a_win_has_no_highlights_and_one_without_a_round_no_ending():
    lost, idle = Room("ada", LOSE), Room("ada")
    lost.play()
    for room in (lost, idle):
        room.close()
    assert (lost.pit.ending.highlights, idle.pit.ending) == ((), None)


def test_only_people_who_wait_keep_a_seat_through_a_restart():
    room = Room("script")
    room.join("ada", waits=True)
    room.table.suspend(room.now)
    assert Room(saved=room.save()).seated == {2: "ada"}


def test_the_table_supplies_the_words():
    room = Room("ada bob", "T T 9 6 T T T", starting_chips=300)
    bet = room.seat("ada").question
    assert (bet.prompt, bet.least, bet.most) == ("Place your bet", 5, 300)
    assert room.view.summary == room.table.summary().summary
    assert room.view.summary == "6 decks, dealer stands on 17, pays 3:2"
    room.bet()
    assert room.seat("ada").question.labels == ("Hit", "Stand", "Double", "Surrender")
    room.answer("ada", "hit")
    assert [seat.reasons for seat in room.view.seats] == [("bust with 26",), ()]
    room.answer("bob", "stand")
    assert [seat.reasons for seat in room.view.seats] == [("bust with 26",), ("20 beats 19",)]
    assert room.told(RoundEnded)[0].results == ("bust with 26: -10", "20 beats 19: +10")


def test_a_rematch_vote_follows_its_voter_to_a_new_name():
    room = Room("ada bob cy", match=1)
    room.play()
    room.answer("ada", "no")
    room.rename("ada", "zoe")
    room.answer("bob", "yes")
    room.answer("cy", "yes")
    assert room.seat("zoe").sat_out_by == "vote"


@pytest.mark.parametrize("lost_time", ["a pause", "a restart"])
def test_an_idler_has_a_whole_minute_after_time_that_they_could_not_use(lost_time):
    room = Room("ada", seats=1)
    room.send("ada", SitOut(True))
    if lost_time == "a pause":
        room.control(Pause(True))
        room.wait(100)
        room.control(Pause(False))
    else:
        saved = room.save()
        saved.tables["table"].players[0].sat_out_at = None  # as release 1.0 left it
        room = Room(saved=saved, seats=1)
        room.join("ada", since=0)
    room.join("bob")
    room.wait(59)
    assert room.seated == {1: "ada"}
    room.wait(1)
    assert room.seated == {1: "bob"}


def test_a_bet_that_is_taken_back_is_asked_for_again_though_the_shoe_is_too_low_for_a_latecomer():
    room = Room("ada bob cy", decks=1, penetration=1.0)
    while not (set(room.asked.values()) == {"bet"} and 16 <= room.view.shoe.left < 20):
        room.play()
    room.answer("ada", 10)
    room.answer("bob", 10)
    room.join("di")
    room.send("ada", TakeBackBet())
    assert room.asked == {"cy": "bet", "ada": "bet"}
