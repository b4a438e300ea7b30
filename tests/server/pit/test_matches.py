"""Matches: a level start, standings, the podium and the rematch."""

import pytest
from msgspec.structs import replace

from tests.server.table.room import Room
from upcard_protocol.commands import SetMatch, SetRules, SitOut
from upcard_protocol.events import Announced, MatchEnded, MatchStarted
from upcard_protocol.rules import PRESETS
from upcard_protocol.tally import RESULT_OF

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


def test_a_latecomer_pays_for_the_round_missed_and_a_leaver_stays_in_the_standings():
    room = Room("ada bob", ADA_WINS, match=3)
    room.play()
    room.leave("bob")
    room.join("cy")
    assert places(room) == [(1, "ada", 10), (2, "cy", -5), (3, "bob", -10)]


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


def test_a_no_sits_the_rematch_out_and_keeps_the_seat_though_others_queue():
    room = Room("ada bob cy", match=1, seats=3, bet_seconds=0)
    room.play()
    for name, vote in (("ada", "yes"), ("bob", "no"), ("cy", "yes")):
        room.answer(name, vote)
    assert (room.seat("ada").chips, places(room)) == (1000, [(1, "ada", 0), (1, "cy", 0)])
    room.join("di")
    room.wait(700)
    room.play()
    assert (room.dealt_in(), room.asked.get("bob")) == (["ada", "cy"], "rematch")


def test_a_tied_vote_is_no_rematch():
    room = Room("ada bob", match=1)
    room.play()
    room.answer("ada", "yes")
    room.answer("bob", "no")
    assert (room.view.match, room.asked) == (None, {"ada": "bet", "bob": "bet"})


@pytest.mark.parametrize(
    ("base", "late", "line"),
    [
        ("casino", 2, (1, "bob", 10)),
        ("casino", 3, (0, "bob", -5)),
        ("classic", 2, (1, "bob", 0)),
        ("classic", 3, (0, "bob", -2)),
    ],
)
def test_missed_rounds_cost_the_score_and_under_half_has_no_place(base, late, line):
    cards = "T T 7 T " * late + "T 9 T 7 A 9 " * (4 - late)
    room = Room("ada", cards, base=base, decks=8, shuffle_every=0, match=4)
    room.play(late - 1)
    room.bet()
    room.join("bob")
    room.play(5 - late)
    assert places(room)[0 if line[0] else -1] == line
    assert room.seat("bob").chips == (1000 + 10 * (4 - late) if base == "casino" else 0)


def test_winning_once_and_sitting_out_wins_no_place():
    room = Room("ada bob", ADA_WINS, match=3)
    room.bet(500)
    room.play()
    room.send("ada", SitOut(True))
    room.play(2)
    assert places(room)[-1] == (0, "ada", 490)


def test_a_latecomer_starts_on_the_chips_with_which_the_match_began():
    room = Room("ada", match=5)
    room.play()
    room.control(SetRules(replace(room.rules, starting_chips=50_000)))
    room.join("bob")
    assert room.seat("bob").chips == 1000


@pytest.mark.parametrize("seconds", [0, 4.5])
def test_a_match_that_is_called_in_or_just_after_a_last_round_comes_after_its_podium(seconds):
    room = Room("ada", "T 9 T 9", match=1, pace="normal")
    room.bet()
    room.wait(1)
    room.answer("ada", "stand")
    room.wait(seconds / 2)
    room.control(SetMatch(3))
    room.wait(6 - seconds / 2)
    assert (room.view.phase, places(room), room.asked) == ("podium", [(1, "ada", 10)], {})
    room.wait(6)
    assert (room.view.match.rounds, room.asked) == (3, {"ada": "bet"})


def test_the_podium_stays_until_there_is_a_person_to_deal_to():
    room = Room("ada", match=1, bots=1, pace="normal")
    room.join("tv", watch=True)
    room.play()
    room.leave("ada")
    room.wait(100)
    assert room.view.phase == "podium"
    room.join("bob")
    assert (room.view.phase, room.view.match.played) == ("betting", 0)


def test_a_match_that_was_left_unfinished_ends_with_its_evening():
    room = Room("ada", "T T 7 T", match=3)
    room.play()
    room.drop("ada")
    room.pit.played_at = 0
    room.act(lambda _: room.pit.begin_evening_if_due(7 * 24 * 3600))
    room.join("ada")
    assert (room.view.match.played, places(room)) == (0, [(1, "ada", 0)])


def test_an_evening_of_chips_and_of_hands_ends_with_the_standings_of_each():
    room = Room("ada", "T 9 T 9")
    room.play()
    room.control(SetRules(PRESETS["classic"]))
    assert room.told(Announced)[-1].text == (
        "New rules from the next round, with a new shoe: "
        "classic (1 deck, dealer hits soft 17, no bets)."
    )
    assert room.view.standings == ()
    room.play(2)
    room.close()
    hands = [("ada", sum(RESULT_OF[r.seats[0].hands[0].outcome] for r in room.records[1:]))]
    ending = room.pit.ending
    assert (ending.unit, [(line.name, line.score) for line in ending.standings]) == ("hands", hands)
    assert [(line.name, line.score) for line in ending.other_standings] == [("ada", 10)]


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


def test_bots_alone_neither_start_a_match_nor_use_one_up():
    room = Room(bots=2, match=2, pace="normal")
    room.join("eve", watch=True)
    room.play(3)
    assert room.view.match is None
    room.wait(3)
    room.join("ada")
    while not room.records[-1].seat_of("ada"):
        room.play()
    room.send("ada", SitOut(True))
    room.play(3)
    assert room.view.match.played == 1


def test_an_entrant_who_never_played_has_no_place():
    room = Room("ada lin", "T T 7 9", match=1)
    room.send("lin", SitOut(True))
    assert [standing.name for standing in room.view.match.standings] == ["ada", "lin"]
    room.play()
    assert [(s.place, s.name, s.score) for s in room.view.match.standings] == [
        (1, "ada", -10),
        (0, "lin", -5),
    ]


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


def test_new_rules_on_the_podium_leave_the_vote_open():
    room = Room("ada bob", match=1)
    room.play()
    room.control(SetRules(PRESETS["classic"]))
    assert (room.view.phase, room.asked) == ("podium", {"ada": "rematch", "bob": "rematch"})


def test_somebody_alone_is_not_asked_about_a_next_round_after_the_last():
    room = Room(match=1, pace="normal")
    room.join("ada", lingers=True)
    room.play()
    assert (room.view.phase, room.asked) == ("result", {})
    room.wait(3)
    assert room.asked == {"ada": "rematch"}
