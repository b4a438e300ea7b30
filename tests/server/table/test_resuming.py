"""A table that is saved at any moment goes on where it was."""

import pytest
from msgspec.structs import replace

from tests.server.table.room import Room
from upcard_protocol.commands import Answer, Pause, SetBots, SetClocks
from upcard_protocol.events import MatchEnded, RoundVoided, Shuffled
from upcard_protocol.refusals import Code


def restarted(room, **table):
    after = Room(saved=room.save(), seed=99, **table)
    for person in sorted(room.table.present):
        after.join(room.table.names[person], since=0)
    return after


def mid_round(**table):
    """The second round, at bob's first turn."""
    room = Room("ada bob", **table)
    room.play()
    room.bet()
    room.answer("ada", "stand")
    assert room.asked == {"bob": "move"}
    return room


@pytest.mark.parametrize("base", ["classic", "casino", "european", "duel"])
def test_the_same_round_goes_on_with_the_same_cards_shoe_and_turn(base):
    room = mid_round(base=base)
    after = restarted(room, base=base)
    assert (after.view.dealer, after.view.shoe) == (room.view.dealer, room.view.shoe)
    assert (after.cards("bob"), after.asked) == (room.cards("bob"), {"bob": "move"})
    for table in (room, after):
        table.answer("bob", "hit")
        if not table.records or table.records[-1].round == 1:
            table.play()
    assert after.records[0] == room.records[1]


def test_a_restart_gives_fresh_clocks_and_refuses_answers_to_the_old_questions():
    room = mid_round()
    room.wait(25)
    after = restarted(room)
    assert after.seconds_left("bob") == 30
    assert after.refusal("bob", Answer(room.seat("bob").question.id, "hit")) == Code.STALE


def test_seats_are_kept_for_ten_minutes_after_a_restart_and_then_the_round_settles():
    after = Room(saved=mid_round().save())
    after.wait(599)
    assert [seat.status for seat in after.view.seats] == ["away", "away"]
    after.wait(1)
    assert (after.dealt_in(), after.seated) == (["ada", "bob"], {})


def test_a_bet_on_the_old_shoe_goes_back_and_is_asked_for_again_on_a_new_one():
    room = Room("ada bob")
    room.answer("ada", 25)
    after = restarted(room)
    assert (after.seat("ada").chips, after.asked) == (1000, {"ada": "bet", "bob": "bet"})
    assert after.view.shoe.commitment != room.view.shoe.commitment


@pytest.mark.parametrize("base", ["classic", "casino", "duel"])
@pytest.mark.parametrize("in_mid_round", [False, True])
def test_a_restored_backup_deals_no_new_round_from_its_old_shoe(base, in_mid_round):
    room = mid_round(base=base) if in_mid_round else Room(base=base)
    backup = room.save()
    known = backup.tables["table"].shoe.secret
    after = Room("ada bob", saved=backup, seed=99, base=base)
    after.play(3)
    secrets = [played.replay.shoe.secret for played in after.table.take_rounds()]
    assert [secret == known for secret in secrets[:3]] == [in_mid_round, False, False]


def test_a_hand_that_was_withdrawn_stays_withdrawn():
    room = Room("ada bob cy", base="classic", private=True)
    room.leave("bob")
    after = restarted(room, base="classic")
    room.play()
    after.play()
    assert after.records == room.records and after.dealt_in() == ["ada", "cy"]


def test_under_changed_rules_the_round_finishes_under_its_own_then_a_new_shoe_opens():
    room = mid_round()
    after = restarted(room, base="chips")
    assert after.view.rules == room.rules
    after.answer("bob", "surrender")
    chips = [seat.chips for seat in after.records[0].seats]
    assert [shuffle.reason for shuffle in after.told(Shuffled)] == ["rules"]
    assert (after.view.rules, after.view.shoe.left) == (after.rules, 52)
    assert [seat.chips for seat in after.view.seats] == chips


def test_changed_rules_give_back_the_bets_for_a_round_that_was_not_dealt():
    room = Room("ada bob")
    room.answer("ada", 5)
    after = restarted(room, min_bet=50)
    assert (after.seat("ada").chips, after.asked) == (1000, {"ada": "bet", "bob": "bet"})


def test_with_fewer_seats_those_left_over_finish_the_round_and_then_queue():
    after = restarted(mid_round(), seats=1)
    after.play()
    assert (after.dealt_in(), after.seated, after.view.queue) == (
        ["ada", "bob"],
        {1: "ada"},
        ("bob",),
    )


def test_a_round_that_cannot_be_resumed_is_voided_and_its_bets_go_back():
    room = mid_round()
    saved = room.save()
    saved.tables["table"].round = replace(saved.tables["table"].round, journal=((1, "juggle"),))
    after = Room(saved=saved)
    assert [seat.chips for seat in after.view.seats] == [s.chips for s in room.records[0].seats]
    assert after.told(RoundVoided) and after.told(Shuffled)[0].reason == "voided"
    after.join("ada", since=0)
    after.play()
    assert after.records[0].round == 2


def test_a_fault_voids_the_round_returns_every_stake_and_play_goes_on():
    room = Room("ada", "8 A 8 9 3")
    room.answer("ada", 10, "yes", "split")
    room.table.void(room.now)
    assert (room.seat("ada").chips, room.seat("ada").hands, room.asked) == (1000, (), {})
    room.wait(1)
    assert (room.asked, room.view.round, room.records) == ({"ada": "bet"}, 1, [])


def test_what_the_host_changed_outlasts_a_restart():
    room = mid_round()
    for control in (SetClocks(7, 8), SetBots(1), Pause(True)):
        room.control(control)
    view = restarted(room).view
    assert (view.paused, view.rules.turn_seconds, len(view.seats)) == (True, 7, 3)


def test_a_match_goes_on_with_its_standings():
    room = mid_round(match=2)
    after = restarted(room, match=2)
    assert after.view.match == room.view.match
    after.play()
    assert len(after.told(MatchEnded)) == 1


def test_a_podium_is_shown_again():
    room = Room("ada bob", match=1)
    room.play()
    after = restarted(room, match=1)
    assert (after.view.phase, after.view.match) == ("podium", room.view.match)
    assert after.asked == {"ada": "rematch", "bob": "rematch"}


def test_a_clean_stop_keeps_only_the_seats_that_are_in_the_round():
    room = mid_round()
    room.join("cy")
    room.table.suspend(room.now)
    assert Room(saved=room.save()).seated == {1: "ada", 2: "bob"}
