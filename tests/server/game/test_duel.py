"""The duel, draw for draw, as a class would check its own programs against it."""

import random

import pytest

from tests.server.game.dealing import Deal, entries, house, new_game
from upcard_protocol.events import DEALER, DealerStood, Dealt, TurnStarted
from upcard_server.game.duel import dealer_draw, outcome_of

NUMBERS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 11]


def duel(seed, answers="", seats=(1,)):
    return Deal("", answers, base="duel", seed=seed, seats=seats)


def test_with_seed_0_the_dealer_draws_11_then_7_then_stands_above_17():
    rng = random.Random(0)
    assert [dealer_draw(total, rng) for total in (1, 17, 19, 21)] == [11, 7, None, None]


@pytest.mark.parametrize(("seed", "total"), [(0, 18), (1, 24), (4, 21)])
def test_the_dealer_alone_plays_until_over_17(seed, total):
    assert duel(seed, seats=()).record.dealer.total == total


@pytest.mark.parametrize(
    ("seed", "answers", "outcome", "figures"),
    [
        (0, "hit", "lose", {"dealer": 21, "turn": 2}),
        (1, "hit hit", "win", {"dealer": 24, "player": 20}),
        (2, "hit hit stand stand hit", "bust", {"dealer": 20, "player": 24, "turn": 5}),
        (5, "hit hit hit", "win", {"player": 21}),
    ],
)
def test_seeded_duels_end_on_the_known_figures(seed, answers, outcome, figures):
    deal = duel(seed, answers)
    found = {
        "dealer": deal.record.dealer.total,
        "player": deal.seat.hands[0].total,
        "turn": deal.told(TurnStarted)[-1].turn,
    }
    assert deal.outcomes == [outcome]
    assert {key: found[key] for key in figures} == figures


@pytest.mark.parametrize(
    ("seat", "dealer", "both_stood", "outcome"),
    [
        (21, 21, False, "win"),
        (20, 21, False, "lose"),
        (22, 21, False, "lose"),
        (22, 23, False, "bust"),
        (0, 22, False, "win"),
        (19, 18, False, "win"),
        (20, 17, False, None),
        (18, 18, False, None),
        (17, 18, False, None),
        (18, 18, True, "push"),
        (17, 18, True, "lose"),
    ],
)
def test_the_first_ending_that_applies_decides(seat, dealer, both_stood, outcome):
    assert outcome_of(seat, dealer, both_stood) == outcome


def test_standing_loses_only_in_a_turn_in_which_the_dealer_stood_too():
    deal = duel(0, "stand stand")  # The dealer reaches 18 by drawing, in turn 2.
    assert (deal.round.dealer.total, deal.asked) == (18, {1: "move"})
    deal.answer("stand")
    assert (deal.outcomes, deal.told(DealerStood)) == (["lose"], [DealerStood(18)])


def test_each_turn_is_the_dealer_and_then_the_seats_in_order():
    deal = duel(2, "hit " * 6, seats=(2, 5, 7))
    assert [event.seat for event in deal.told(Dealt)][:8] == [DEALER, 2, 5, 7] * 2


def test_a_seat_that_is_out_is_asked_no_more_while_the_others_play_on():
    deal = duel(3, seats=(1, 2))
    while 1 in deal.asked or not deal.round.boxes[1].hands[0].outcome:
        deal.answer("hit" if 1 in deal.asked else "stand")
    moves = deal.round.boxes[1].moves
    assert deal.asked == {2: "move"}
    while deal.asked:
        deal.answer("stand")
    assert deal.seat.moves == moves


def test_a_seed_is_used_for_the_draws_and_nothing_else_round_after_round():
    events = []
    game = new_game(house("duel"), events=events, seed=11)
    for _ in range(5):
        playing = game.deal(entries((1, 2), 0, 0))
        while playing.run():
            playing.answer(min(playing.asks), "hit")
    drawn = [int(event.card) for event in events if isinstance(event, Dealt)]
    rng = random.Random(11)
    assert drawn == [rng.choice(NUMBERS) for _ in drawn]
    assert (game.view(), game.shuffle_due(7)) == (None, None)


def test_the_record_holds_numbers_and_no_chips():
    record = duel(0, "hit").record
    assert record.dealer.cards == (11, 10)
    assert (record.seats[0].hands[0].cards, record.seats[0].chips) == ((7,), 0)
