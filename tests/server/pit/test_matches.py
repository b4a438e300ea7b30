"""Matches: a level start, standings, the podium and the rematch."""

import pytest

from tests.server.table.room import Room
from upcard_protocol.commands import SetMatch, SitOut
from upcard_protocol.events import MatchEnded, MatchStarted

ADA_WINS = "T T 9 T 7 T "
BOTH_WIN = "T T 9 T T 9 "


def places(room):
    return [(line.place, line.name, line.score) for line in room.view.match.standings]


def test_standings_are_live_and_go_by_net_winnings():
    room = Room("bob ada", "T T 9 7 T T", match=3)
    room.play()
    assert (room.view.match.played, room.view.match.rounds) == (1, 3)
    assert places(room) == [(1, "ada", 10), (2, "bob", -10)]


def test_equal_scores_share_a_place():
    room = Room("ada bob cy", "T T T 9 T T 7 T", match=2)
    room.play()
    assert places(room) == [(1, "ada", 10), (1, "bob", 10), (3, "cy", -10)]


def test_without_betting_standings_go_by_wins_less_losses():
    room = Room("ada bob", ADA_WINS * 2, base="classic", decks=2, match=2)
    room.play(2)
    assert places(room) == [(1, "ada", 2), (2, "bob", -2)]


def test_a_rebuy_is_counted_and_lifts_nobody_in_the_standings():
    room = Room("ada bob", ADA_WINS, match=3, starting_chips=10)
    room.play()
    room.answer("bob", "yes")
    last = room.view.match.standings[-1]
    assert (last.name, last.score, last.rebuys) == ("bob", -10, 1)


def test_everyone_starts_level_and_gets_their_earlier_winnings_back_at_the_end():
    room = Room("ada bob", ADA_WINS + BOTH_WIN)
    room.play()
    room.control(SetMatch(1))
    assert [seat.chips for seat in room.view.seats] == [1000, 1000]
    assert places(room) == [(1, "ada", 0), (1, "bob", 0)]
    room.play()
    assert room.seat("ada").chips == 1020


def test_a_match_that_is_called_mid_round_starts_with_the_next_deal():
    room = Room("ada bob", ADA_WINS)
    room.bet()
    room.control(SetMatch(2))
    assert room.view.match is None
    room.play()
    assert (room.view.match.played, room.told(MatchStarted)) == (0, [MatchStarted(2)])


def test_a_match_that_is_called_during_the_betting_gives_the_bets_back():
    room = Room("ada bob")
    room.answer("ada", 500)
    room.control(SetMatch(2))
    assert (room.seat("ada").chips, room.asked) == (1000, {"ada": "bet", "bob": "bet"})


def test_a_latecomer_starts_level_and_a_leaver_stays_in_the_standings():
    room = Room("ada bob", ADA_WINS, match=3)
    room.play()
    room.leave("bob")
    room.join("cy")
    assert places(room) == [(1, "ada", 10), (2, "cy", 0), (3, "bob", -10)]


def test_leaving_and_coming_back_wipes_out_no_loss():
    room = Room("ada bob", ADA_WINS, match=3)
    room.play()
    room.leave("bob")
    room.join("bob")
    assert (room.seat("bob").chips, places(room)[-1]) == (990, (2, "bob", -10))


def test_the_last_round_leads_to_a_podium_and_the_offer_of_a_rematch():
    room = Room("ada bob", match=2, bots=1)
    room.play(2)
    (ended,) = room.told(MatchEnded)
    assert (room.view.phase, room.view.match.standings) == ("podium", ended.standings)
    assert room.asked == {"ada": "rematch", "bob": "rematch"}


def test_a_rematch_starts_level_again_without_those_who_said_no():
    room = Room("ada bob", ADA_WINS, match=1)
    room.play()
    room.answer("ada", "yes")
    room.answer("bob", "no")
    assert (room.seated, room.seat("ada").chips) == ({1: "ada"}, 1000)
    assert (room.view.match.played, places(room)) == (0, [(1, "ada", 0)])


def test_someone_who_does_not_answer_holds_a_rematch_up_for_one_clock():
    room = Room("ada bob", match=1)
    room.play()
    room.answer("ada", "yes")
    room.wait(20)
    assert (room.asked, room.seat("bob").status) == ({"ada": "bet"}, "sitting_out")


def test_if_nobody_wants_a_rematch_of_the_hosts_match_free_play_returns():
    room = Room("ada bob", ADA_WINS)
    room.control(SetMatch(1))
    room.play()
    room.answer("ada", "no")
    room.answer("bob", "no")
    assert (room.view.match, room.asked) == (None, {"ada": "bet", "bob": "bet"})


def test_calling_a_match_off_gives_back_what_it_set_aside():
    room = Room("ada bob", ADA_WINS)
    room.play()
    room.control(SetMatch(5))
    room.control(SetMatch(0))
    assert (room.view.match, room.seat("ada").chips, room.told(MatchEnded)) == (None, 1010, [])


def test_a_match_that_is_called_off_at_an_idle_table_goes_at_once():
    room = Room("ada bob", ADA_WINS)
    room.play()
    room.control(SetMatch(5))
    room.join("ada", watch=True)
    room.leave("bob")
    room.control(SetMatch(0))
    assert (room.view.match, room.save().accounts[room.ids["ada"]].chips) == (None, 10100)


def test_a_match_that_is_called_off_mid_round_goes_with_that_round_even_if_nobody_stays():
    room = Room("ada", "T 9 T 9", match=5)
    room.bet()
    room.control(SetMatch(0))
    room.leave("ada")
    assert room.view.match is None


def test_a_match_that_everyone_has_walked_away_from_still_shows_its_standings():
    room = Room("ada", "T 9 T 9", match=1)
    room.play()
    room.leave("ada")
    assert (room.seated, places(room)) == ({}, [(1, "ada", 10)])


def test_bots_alone_show_the_podium_for_a_while_and_then_play_again():
    room = Room(bots=2, match=1, pace="normal")
    room.join("eve", watch=True)
    room.play()
    room.wait(5)
    assert room.view.phase == "podium"
    room.wait(5)
    assert len(room.told(MatchStarted)) == 2


def test_an_entrant_who_never_played_is_not_on_the_podium():
    room = Room("ada lin", "T T 7 9", match=1)
    room.send("lin", SitOut(True))
    assert [standing.name for standing in room.view.match.standings] == ["ada", "lin"]
    room.play()
    assert [(s.place, s.name, s.score) for s in room.view.match.standings] == [(1, "ada", -10)]


def test_the_podium_stays_up_however_fast_everyone_votes():
    room = Room("ada", match=1, pace="normal")
    room.play()
    room.wait(3)
    room.answer("ada", "yes")
    room.wait(5)
    assert room.view.phase == "podium"
    room.wait(1)
    assert (room.view.phase, room.view.match.played) == ("betting", 0)


def test_silence_is_no_yes_so_all_keep_their_seats_until_the_next_company():
    room = Room("ada bob cy di ed", match=1)
    room.play()
    for name in ("ada", "bob", "cy", "di"):
        room.answer(name, "no")
    room.wait(20)
    assert (len(room.seated), room.view.match, room.view.phase) == (5, None, "betting")
    room = Room(saved=room.save(), match=1)
    room.join("ada")
    assert room.view.match is None
    for name in list(room.seated.values()):
        room.leave(name)
    room.join("flo")
    assert room.view.match.played == 0


@pytest.mark.parametrize(("cards", "bet", "after"), [("T 9 T 9", 10, 510), ("T T 7 T", 1000, 0)])
def test_a_top_up_is_taken_back_as_far_as_the_balance_covers_it(cards, bet, after):
    room = Room("ada", f"T T 7 T {cards}", max_bet=0)
    room.bet(500)
    room.answer("ada", "stand")
    room.control(SetMatch(1))
    assert room.seat("ada").chips == 1000
    room.bet(bet)
    room.answer("ada", "stand")
    assert (room.view.phase, room.seat("ada").chips) == ("podium", after)


def test_passers_by_leave_nothing_in_a_match():
    room = Room("ada", match=5)
    for number in range(20):
        room.join(f"guest {number}")
        room.leave(f"guest {number}")
    assert [person for person, held in room.save().accounts.items() if held.match] == [
        room.ids["ada"]
    ]


@pytest.mark.parametrize(("people", "winner"), [("ada", "robot-1"), ("ada bob", "ada")])
def test_a_bot_wins_a_match_only_against_somebody_alone(people, winner):
    hands = len(people.split())
    room = Room(people, "T " * hands + "T 9 " + "7 " * hands + "T T", bots=1, match=1)
    room.play()
    assert places(room)[0][1] == winner


@pytest.mark.parametrize("called_off_by", ["the restart", "the host"])
def test_a_bet_made_with_lent_chips_goes_back_with_them(called_off_by):
    room = Room("ada bob", "T T 9 7 T T", max_bet=0)
    room.answer("ada", 900)
    room.answer("bob", 10)
    room.play()
    room.control(SetMatch(5))
    room.answer("ada", 1000)
    saved = room.save()
    if called_off_by == "the restart":
        room = Room(saved=saved, max_bet=0, bots=1)
    else:
        room = Room(saved=saved, max_bet=0)
        room.control(SetMatch(0))
    room.join("ada", since=1)
    assert (room.seat("ada").chips, room.asked["ada"]) == (100, "bet")


@pytest.mark.parametrize("goes", [Room.leave, lambda room, name: room.send(name, SitOut(True))])
def test_a_yes_from_somebody_who_then_goes_unseats_nobody(goes):
    room = Room("ada bob cy", match=1)
    room.play()
    room.answer("ada", "yes")
    goes(room, "ada")
    for name in ("bob", "cy"):
        room.answer(name, "no")
    assert (room.view.match, room.asked) == (None, {"bob": "bet", "cy": "bet"})


def test_closing_on_a_matchs_last_round_leaves_no_podium_without_its_match():
    room = Room("ada", "T 9 T 9", match=1)
    room.bet()
    room.close()
    assert (len(room.told(MatchEnded)), room.view.phase, room.view.match) == (1, "waiting", None)


@pytest.mark.parametrize("comes", ["ada", "bob"])
def test_a_no_from_somebody_who_has_gone_does_not_speak_for_the_next_to_come(comes):
    room = Room("ada", match=1, pace="normal")
    room.play()
    room.wait(3)
    room.answer("ada", "no")
    room.leave("ada")
    room.wait(60)
    room.join(comes)
    assert len(room.told(MatchStarted)) == 2
