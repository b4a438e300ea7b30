"""Round after round: bets, rebuys, shuffles, pacing, and what stays hidden."""

import pytest

from tests.server.table.room import Room
from tests.simulation import reference
from upcard_protocol.codec import decode_message, encode
from upcard_protocol.commands import Answer
from upcard_protocol.events import Dealt, Refilled, RoundStarted, Shuffled
from upcard_protocol.messages import State
from upcard_protocol.refusals import Code

SEVEN = "ada bob cy di ed flo gus"


def test_bets_are_asked_of_all_at_once_and_the_last_one_starts_the_deal():
    room = Room("ada bob", "T T 9 T T 9")
    room.answer("bob", 25)
    assert (room.view.phase, room.seat("bob").bet, room.seat("bob").chips) == ("betting", 25, 975)
    room.answer("ada", 5)
    assert (room.view.phase, room.seat("bob").chips) == ("playing", 975)


@pytest.mark.parametrize("bet", [0, -10, 4, 501, 2**64 - 1, "10", "nan", True, 7.5])
def test_a_bad_bet_is_refused_and_costs_nothing(bet):
    room = Room("ada")
    assert room.refusal("ada", Answer(room.seat("ada").question.id, bet)) == Code.BAD_BET


def test_with_no_maximum_a_bet_is_limited_by_the_players_chips():
    room = Room("ada", "T 9 T 9", base="chips")
    assert room.refusal("ada", Answer(room.seat("ada").question.id, 101)) == Code.BAD_BET
    room.answer("ada", 100, "stand")
    assert room.seat("ada").chips == 200


def test_a_rebuy_sets_the_chips_to_the_starting_amount_and_hides_no_loss():
    room = Room("ada", "T T 8 9", starting_chips=14)
    room.play()
    assert (room.seat("ada").chips, room.asked) == (4, {"ada": "rebuy"})
    room.answer("ada", "yes")
    seat = room.seat("ada")
    assert (seat.chips, seat.rebuys, seat.score, seat.question.kind) == (14, 1, -10, "bet")


def test_exactly_the_minimum_bet_needs_no_rebuy():
    room = Room("ada", "T T 8 9", starting_chips=15)
    room.play()
    assert room.asked == {"ada": "bet"}


def test_declining_a_rebuy_leaves_the_seat_and_sitting_down_again_brings_no_free_chips():
    room = Room("ada", "T T 8 9", starting_chips=10)
    room.play()
    room.answer("ada", "no")
    assert (room.seated, room.view.watching) == ({}, 1)
    room.join("ada")
    assert (room.seat("ada").chips, room.asked) == (0, {"ada": "rebuy"})


def test_the_ledger_balances_against_the_house():
    room = Room("ada bob", bots=1, starting_chips=20, min_bet=10)
    room.play(30)
    changes = room.pit.take_changes()
    assert {movement.kind for movement in changes.movements} == {"buy_in", "round", "rebuy"}
    for who, account in changes.accounts.items():
        assert account.chips == sum(m.paid - m.staked for m in changes.movements if m.person == who)
    assert changes.snapshot.house == -sum(account.chips for account in changes.accounts.values())


def test_one_player_at_classic_sees_a_shuffle_before_rounds_7_13_and_19():
    room = Room("ada", base="classic")
    room.play(20)
    assert [record.round for record in room.records if record.shuffled] == [7, 13, 19]
    assert [shuffle.reason for shuffle in room.told(Shuffled)] == ["rounds"] * 3


def test_one_deck_does_not_last_three_players_six_rounds_but_two_decks_do():
    reasons = {}
    for decks in (1, 2):
        room = Room("ada bob cy", base="classic", decks=decks)
        room.play(20)
        reasons[decks] = {shuffle.reason for shuffle in room.told(Shuffled)}
    assert reasons == {1: {"low"}, 2: {"rounds"}}


def test_any_shuffle_restarts_the_count_of_rounds():
    room = Room(SEVEN, "T J Q K " * 8, decks=2, shuffle_every=2, penetration=0.15, insurance=False)
    room.play()
    for name in SEVEN.split()[1:]:
        room.leave(name)
    room.play(3)
    assert [shuffle.reason for shuffle in room.told(Shuffled)] == ["penetration", "rounds"]
    assert [record.round for record in room.records if record.shuffled] == [2, 4]


def test_a_round_in_which_the_cut_card_comes_out_finishes_from_the_same_shoe():
    room = Room("ada", "2 9 3 9 2 2 4", decks=1, penetration=0.1)
    commitment = room.view.shoe.commitment
    room.answer("ada", 10, "hit", "hit", "hit")
    assert (room.cards("ada"), room.told(Shuffled)) == (["2 3 2 2 4"], [])
    room.answer("ada", "stand")
    (shuffle,) = room.told(Shuffled)
    assert (room.records[0].shuffled, room.records[0].shoe) == (False, commitment)
    assert (shuffle.reason, room.view.shoe.left, room.asked) == ("penetration", 52, {"ada": "bet"})


def test_a_shuffle_reveals_the_secret_that_the_old_shoe_was_committed_to():
    room = Room("ada", shuffle_every=1)
    commitment = room.view.shoe.commitment
    room.play()
    (shuffle,) = room.told(Shuffled)
    assert reference.commitment(shuffle.old_secret) == commitment != shuffle.commitment
    first_three = [event.card for event in room.told(Dealt)[:3]]
    assert first_three == reference.shoe_order(shuffle.old_secret, 6)[:3]


def test_a_shoe_that_has_been_bet_on_is_not_swapped_for_a_latecomer():
    room = Room("ada bob", base="classic", betting=True, shuffle_every=0)
    while not 12 <= room.view.shoe.left < 16:
        room.play()
    commitment, played = room.view.shoe.commitment, len(room.records)
    room.answer("ada", 10)
    room.join("cy")
    room.play(2)
    assert (room.records[played].shoe, room.dealt_in(played)) == (commitment, ["ada", "bob"])
    assert room.dealt_in() == ["ada", "bob", "cy"]


def test_seven_seats_that_hit_until_bust_run_one_deck_dry_with_no_duplicate_or_stall():
    room = Room(SEVEN, "T T T T J J J J Q Q Q Q K K K K", base="classic", seed=2)
    room.play()
    while len(room.records) < 3:
        room.answer(next(iter(room.asked)), "hit")
    dry = room.records[1]
    cards = [*dry.dealer.cards, *(card for seat in dry.seats for card in seat.hands[0].cards)]
    assert room.told(Refilled) == [Refilled(new_deck=False)]
    assert len(cards) == len(set(cards)) > 36
    assert [record.shuffled for record in room.records] == [False, True, True]
    assert room.told(Shuffled)[0].reason == "emptied"


@pytest.mark.parametrize("upcard", ["9S", "TS", "AS"])
def test_deals_that_differ_only_in_hidden_cards_look_the_same_until_the_reveal(upcard):
    def frames(hidden, seed):
        room = Room("ada bob", f"5S 6S {upcard} 5H 6H {hidden} 2C", pace="normal", seed=seed)
        commitment = room.view.shoe.commitment.encode()
        steps = [
            room.bet,
            *[lambda: room.wait(0.2)] * 10,
            lambda: [room.answer(name, "yes") for name in room.asked if upcard == "AS"],
            lambda: room.join("eve", watch=True),
            lambda: room.answer("ada", "hit"),
            lambda: room.drop("bob"),
            lambda: room.join("bob", since=0),
            lambda: room.answer("ada", "stand"),
            lambda: room.wait(5),
        ]
        for step in steps:
            step()
            frame = encode(State(0, room.now, room.view, room.table.take_events()))
            yield frame.replace(commitment, b""), room.table.deadline()
        assert room.view.hole_card and room.asked == {"bob": "move"}

    assert list(frames("9D", seed=1)) == list(frames("3C", seed=2))


def test_a_seven_seat_frame_is_under_two_kilobytes():
    room = Room(SEVEN, "2 3 4 5 6 7 8 9 " * 2)
    room.bet()
    room.table.take_events()
    room.answer("ada", "hit")
    state = State(1000, room.now, room.view, room.table.take_events())
    assert decode_message(encode(state)) == state
    assert len(encode(state)) < 2048


def test_at_normal_pace_cards_come_one_at_a_time_and_the_result_stays_on_show():
    room = Room("ada", "T 6 T 5 2 4", base="classic", pace="normal")
    cards_shown = []
    while room.view.phase != "result":
        cards_shown.append((len(room.told(Dealt)), len(room.view.dealer.cards)))
        if room.asked:
            room.answer("ada", "stand")
        else:
            room.wait(room.table.deadline() - room.now)
    assert sorted(set(cards_shown)) == [(1, 0), (2, 1), (3, 1), (4, 1), (4, 2), (5, 3), (6, 4)]
    room.wait(2)
    assert (room.view.phase, room.view.round) == ("result", 1)


def test_each_pace_is_quicker_than_the_last_and_instant_has_no_pauses():
    def seconds(pace):
        room = Room("ada", pace=pace)
        start = room.now
        room.play(3)
        return room.now - start

    assert seconds("normal") > seconds("fast") > seconds("instant") == 0


def test_someone_alone_sees_a_result_until_they_press_a_key():
    room = Room("", "T 9 T 9", base="classic")
    room.join("ada", lingers=True)
    room.answer("ada", "stand")
    room.wait(10_000)
    assert (room.view.phase, room.asked) == ("result", {"ada": "continue"})
    room.answer("ada", "deal")
    assert len(room.told(RoundStarted)) == 2


def test_a_result_is_held_no_longer_once_a_second_person_sits_down():
    room = Room("", "T 9 T 9", base="classic")
    room.join("ada", lingers=True)
    room.answer("ada", "stand")
    room.join("bob")
    assert room.told(RoundStarted)[-1].names == ("ada", "bob")


def test_with_betting_the_result_stays_on_show_until_the_next_bet():
    room = Room("", "T 9 T 9")
    room.join("ada", lingers=True)
    room.play()
    assert (room.asked, room.seat("ada").hands[0].outcome) == ({"ada": "bet"}, "win")


def test_bots_deal_nothing_with_nobody_connected():
    room = Room(bots=3)
    room.table.tick(room.now)
    assert (room.told(RoundStarted), room.table.deadline()) == ([], None)
    room.join("eve", watch=True)
    room.leave("eve")
    room.wait(100)
    assert len(room.told(RoundStarted)) == len(room.records) == 1


@pytest.mark.parametrize("base", ["casino", "classic", "duel"])
def test_bots_alone_play_for_a_spectator_at_a_capped_rate(base):
    room = Room(base=base, bots=2)
    room.join("eve", watch=True, lingers=True)
    room.wait(1)
    assert 10 <= len(room.records) <= 21
