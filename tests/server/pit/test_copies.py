"""The copies of a table share their chips, rules, evening and match."""

import random

import pytest
from msgspec.structs import replace

from tests.server.table.room import Room
from upcard_protocol.commands import MovePlayer, Pause, SetBots, SetMatch, SetRules, SitOut
from upcard_protocol.events import Announced, MatchEnded
from upcard_server.pit.leaderboard import Leaderboard
from upcard_server.table.names import Names
from upcard_server.table.scores import Score

WIN, LOSE = "T 9 T 9 ", "T T 7 T "


def scores(standings):
    return [(line.place, line.name, line.score) for line in standings]


def test_chips_and_the_evening_go_with_a_player_to_another_copy():
    first = Room("ada", WIN)
    second = first.copy("second")
    first.play()
    first.leave("ada")
    second.join("ada")
    assert second.seat("ada").chips == 1010
    second.play()
    assert scores(first.view.standings) == scores(second.view.standings) == [(1, "ada", 20)]


def test_chips_that_are_at_stake_at_one_copy_cannot_be_bet_at_another():
    first = Room("ada bob", "T T T 7 9 T", max_bet=0)
    second = first.copy("second")
    first.bet(1000)
    first.leave("ada")
    assert first.seconds_left("bob") is None
    second.join("ada")
    assert (second.asked, first.seconds_left("bob")) == ({}, 30)
    first.wait(30)
    assert (second.seat("ada").chips, second.asked) == (0, {"ada": "rebuy"})


def test_somebody_who_has_moved_does_not_wait_for_an_absent_player_beyond_the_clock():
    first = Room("ada bob", "T T T 9 9 T", pace="normal")
    second = first.copy("second")
    first.bet()
    first.drop("bob")
    first.leave("ada")
    second.join("ada")
    first.wait(40)
    assert second.asked == {"ada": "bet"}


def test_each_copy_has_bots_with_names_of_their_own():
    first = Room(bots=2)
    second = first.copy("second")
    assert {*first.seated.values(), *second.seated.values()} == {
        f"robot-{number}" for number in (1, 2, 8, 9)
    }


def test_rules_reach_every_copy_but_a_pause_and_bots_only_the_one():
    first = Room("ada")
    second = first.copy("second", "bob")
    for control in (SetRules(replace(first.rules, decks=2)), SetBots(1), Pause(True)):
        first.control(control)
    assert (second.view.rules.decks, second.view.paused, len(second.seated)) == (2, False, 1)
    assert len(second.told(Announced)) == 1


def test_a_match_has_one_podium_when_the_last_copy_has_finished():
    first = Room("ada", WIN + LOSE, match=1)
    second = first.copy("second", "bob")
    first.bet(50)
    first.answer("ada", "stand")
    assert (first.view.match, first.asked, first.told(MatchEnded)) == (None, {"ada": "bet"}, [])
    first.play()  # this one is free play, and does not count
    second.play()
    for table in (first, second):
        (ended,) = table.told(MatchEnded)
        assert scores(ended.standings) == [(1, "ada", 50), (2, "bob", 10)]
        assert (table.view.phase, table.view.match.standings) == ("podium", ended.standings)
    assert len(first.pit.take_changes().matches) == 1


def test_a_match_does_not_wait_for_a_copy_that_everybody_has_left():
    first = Room("ada", WIN, match=1)
    second = first.copy("second", "bob")
    first.play()
    second.leave("bob")
    assert (first.view.phase, scores(first.view.match.standings)) == ("podium", [(1, "ada", 10)])


def test_changing_tables_gains_no_further_rounds_of_a_match():
    first = Room("ada cy", "T T 9 T T 9 " * 2, match=2)
    second = first.copy("second", "bob")
    first.play()
    first.leave("ada")
    second.join("ada")
    second.play(2)
    assert ("ada", 20) in [(line.name, line.score) for line in first.view.match.standings]
    assert first.view.standing_of("ada").score == 30


@pytest.mark.parametrize(("vote", "is_rematch"), [("yes", True), ("no", False)])
def test_the_whole_party_has_one_vote_on_a_rematch(vote, is_rematch):
    first = Room("ada", WIN)
    second = first.copy("second", "bob cy")
    first.control(SetMatch(1))
    first.play()
    second.play()
    first.answer("ada", "yes")
    second.answer("bob", "no")
    assert (first.view.phase, second.seconds_left("cy")) == ("podium", 20)
    second.answer("cy", vote)
    assert (bool(first.view.match), bool(second.view.match)) == (is_rematch, is_rematch)
    assert second.seat("bob").status == ("sitting_out" if is_rematch else "here")


def test_somebody_who_voted_at_one_table_is_not_asked_again_at_the_next():
    first = Room("ada", WIN, pace="normal")
    second = first.copy("second", "bob")
    first.control(SetMatch(1))
    first.play()
    first.wait(3)
    second.play()
    first.answer("ada", "yes")
    first.leave("ada")
    second.join("ada")
    second.wait(3)
    assert (list(second.seated.values()), second.asked) == (["bob", "ada"], {"bob": "rematch"})


def test_a_restart_between_two_copies_last_rounds_keeps_the_match():
    first = Room("ada", WIN, match=1)
    first.copy("second", "bob")
    first.play()
    after = Room(saved=first.save(), match=1, seed=5)
    second = after.copy("second", "bob")
    second.play()
    assert {line.name for line in second.told(MatchEnded)[0].standings} == {"ada", "bob"}


def test_in_a_large_party_a_table_shows_the_leaders_and_its_own_players():
    first = Room("ada", WIN)
    for number in range(1, 60):
        table = first.copy(f"copy {number}", f"p{number}")
        table.bet(10 + number)
        table.answer(f"p{number}", "stand")
    first.play()
    assert scores(first.view.standings) == [
        (1, "p59", 69),
        (2, "p58", 68),
        (3, "p57", 67),
        (60, "ada", 10),
    ]


def test_a_leaderboard_that_is_kept_up_agrees_with_sorting_afresh():
    chance = random.Random(1)
    board = Leaderboard({}, Names({person: str(person) for person in range(1, 30)}))
    for _ in range(500):
        person, betting = chance.choice([*range(1, 30), -1]), chance.random() < 0.9
        if person in board.scores and chance.random() < 0.1:
            board.remove(person)
        else:
            board.scores.setdefault(person, Score())
            board.update(person).absorb(Score(net=10 * chance.randint(-2, 2), lead=1))
        scores = board.scores.items()
        ranks = {p: (p < 0, -(s.net / 10 if betting else s.lead)) for p, s in scores}
        ordered = sorted(ranks.values())
        expected = [(ordered.index(rank) + 1, -rank[1]) for rank in ordered]
        assert [
            (line.place, line.score) for line in board.sort(betting, True).everybody()
        ] == expected


@pytest.mark.parametrize("goes", [Room.leave, lambda room, name: room.send(name, SitOut(True))])
def test_a_hand_that_was_dealt_counts_though_the_match_waits_for_nobody_else(goes):
    first = Room("ada", WIN + LOSE, match=2, pace="normal")
    second = first.copy("second", "bob")
    first.play(2)
    second.play()
    second.wait(3)
    second.bet(500)
    goes(second, "bob")
    second.wait(40)
    assert scores(second.told(MatchEnded)[0].standings) == [(1, "ada", 0), (2, "bob", -490)]


def test_somebody_alone_at_a_copy_is_timed_once_another_is_waiting_for_them():
    first = Room("ada", WIN, match=1)
    second = first.copy("second", "bob")
    assert second.seconds_left("bob") is None
    first.play()
    assert second.seconds_left("bob") == 20
    second.wait(40)
    assert first.view.phase == "podium"


def test_somebody_who_has_finished_cannot_hold_the_match_up_from_an_empty_copy():
    first = Room("ada", WIN, match=1)
    second, third = first.copy("second", "bob"), first.copy("third")
    first.play()
    first.leave("ada")
    third.join("ada")
    second.play()
    assert second.view.phase == "podium"


def test_a_match_waits_for_a_copy_that_was_in_mid_round_when_it_began():
    first = Room("ada", WIN * 2)
    second = first.copy("second", "bob")
    second.bet()
    first.control(SetMatch(1))
    first.play()
    assert first.told(MatchEnded) == []
    second.play(2)
    assert scores(first.told(MatchEnded)[0].standings) == [(1, "ada", 10), (1, "bob", 10)]


def test_bots_that_have_finished_do_not_end_the_match_of_somebody_who_sits_out():
    first = Room("ada", match=3, bots=1)
    second = first.copy("second")
    first.play()
    second.join("tv", watch=True)
    second.play(3)
    first.control(SetBots(0))
    first.send("ada", SitOut(True))
    assert first.told(MatchEnded) == []


def test_an_empty_copy_keeps_no_podium_for_whoever_comes_later():
    first = Room("ada", WIN, match=1)
    second = first.copy("second", "bob")
    second.leave("bob")
    first.play()
    first.answer("ada", "no")
    second.join("cy")
    assert second.asked == {"cy": "bet"}


def test_somebody_who_goes_to_a_copy_that_has_finished_misses_the_rounds_that_they_had_left():
    first = Room("ada", WIN * 4, match=2)
    second = first.copy("second", "bob cy")
    first.play(2)
    second.play()
    second.leave("bob")
    first.leave("ada")
    first.join("bob")
    first.play(2)
    second.play()
    score = first.pit.match.board.scores[first.ids["bob"]]
    assert (score.rounds, score.missed, score.net) == (1, 1, -50)


def test_a_merge_closes_an_offer_of_a_rebuy_that_would_take_the_added_chips():
    first = Room("ada", LOSE, max_bet=0)
    first.bet(1000)
    first.answer("ada", "stand")
    assert first.asked == {"ada": "rebuy"}
    other = Room("ada", WIN, max_bet=0)
    other.play()
    other.leave("ada")
    other.pit.tables = {}
    first.act(lambda _: first.pit.absorb(other.pit))
    assert (first.seat("ada").chips, first.asked) == (1010, {"ada": "bet"})


def test_a_latecomer_at_a_table_of_their_own_has_missed_the_rounds_that_the_others_have_played():
    first = Room("ada", WIN, match=5)
    first.play(4)
    second = first.copy("second", "bob")
    first.play()
    second.play()
    assert scores(second.view.match.standings)[-1] == (0, "bob", -10)


def test_changing_to_a_table_that_is_further_on_costs_no_round_that_is_then_played():
    first = Room("ada cy", match=4)
    first.answer("ada", 10)
    second = first.copy("second", "bob")
    second.play(3)
    first.leave("ada")
    second.join("ada")
    second.leave("ada")
    first.join("ada")
    first.play(4)
    second.play()
    assert first.pit.match.board.scores[first.ids["ada"]].missed == 0


def test_closing_crowns_nobody_while_a_table_has_rounds_to_play():
    first = Room("ada", match=3)
    first.copy("second", "bob").play()
    first.play(3)
    first.close()
    assert (first.told(MatchEnded), first.pit.take_changes().matches) == ([], [])


def test_somebody_who_changes_table_before_the_hosts_move_is_dealt_in_there():
    first = Room("ada bob", "T T T 9 9 T")
    second, third = first.copy("second"), first.copy("third")
    first.bet()
    first.control(MovePlayer("ada", "second"))
    first.leave("ada")
    third.join("ada")
    first.answer("bob", "stand")
    assert (third.asked, second.seated) == ({"ada": "bet"}, {})
