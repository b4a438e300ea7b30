"""The deal, insurance, the peek, the dealer's play and the payouts.

With one seat, stacked cards fall: player, up card, player, hole card, then draws.
"""

import pytest

from tests.server.game.dealing import Deal, ranks
from upcard_protocol.events import DEALER, Dealt, HoleShown, Peeked


def test_cards_go_round_the_seats_then_to_the_dealer_twice_with_none_burned():
    deal = Deal("2 3 4 5 6 7 8 9", seats=(1, 4, 7))
    dealt = [(event.seat, event.card and event.card[0]) for event in deal.told(Dealt)]
    assert dealt[:4] == [(1, "2"), (4, "3"), (7, "4"), (DEALER, "5")]
    assert dealt[4:] == [(1, "6"), (4, "7"), (7, "8"), (DEALER, None)]
    assert deal.game.view().left == 6 * 52 - 8


def test_the_hole_card_is_counted_as_seen_only_once_it_is_shown():
    deal = Deal("T 8 T 9")
    assert (sum(deal.game.view().seen), ranks(deal.round.dealer.cards)) == (3, "8")
    deal.answer("stand")
    assert sum(deal.game.view().seen) == 4
    assert [(shown.card[0], shown.total) for shown in deal.told(HoleShown)] == [("9", 17)]


def test_turns_go_in_seat_order_and_skip_a_natural():
    deal = Deal("T A T 9 8 K 7 9", seats=(2, 3, 6))
    assert deal.asked == {2: "move"}
    deal.answer("stand")
    assert deal.asked == {6: "move"}
    deal.answer("stand")
    assert deal.outcomes == ["push", "blackjack", "lose"]


@pytest.mark.parametrize("cards", ["5 9 6 9 T", "A 9 5 9 5"])
def test_any_21_stands_by_itself(cards):
    seat = Deal(cards, "hit").seat
    assert (seat.moves, seat.hands[0].total, seat.net) == (("hit",), 21, 10)


@pytest.mark.parametrize(("seat", "choice"), [(2, "hit"), (1, "split"), (1, "yes"), (5, "hit")])
def test_an_answer_that_is_not_on_offer_changes_nothing(seat, choice):
    deal = Deal("T T 9 8 7 9", seats=(1, 2))
    before = list(deal.events)
    with pytest.raises(ValueError, match="not on offer"):
        deal.round.answer(seat, choice)
    assert deal.round.run()
    assert (deal.events, deal.asked) == (before, {1: "move"})


@pytest.mark.parametrize("cards", ["9 T 9 A", "9 K 9 A", "9 A 9 Q"])
def test_a_dealers_natural_ends_the_round_at_the_peek(cards):
    deal = Deal(cards, insurance=False)
    assert (deal.seat.moves, deal.seat.net, deal.told(Peeked)) == ((), -10, [])


@pytest.mark.parametrize(("upcard", "peeks"), [("A", 1), ("T", 1), ("J", 1), ("9", 0), ("2", 0)])
def test_the_dealer_peeks_only_under_an_ace_or_a_ten(upcard, peeks):
    assert len(Deal(f"9 {upcard} 9 7", insurance=False).told(Peeked)) == peeks


def test_insurance_is_asked_of_every_seat_at_once_and_before_the_peek():
    deal = Deal("T T A 9 9 K", seats=(1, 2))
    assert deal.asked == {1: "insurance", 2: "insurance"}
    deal.round.answer(2, "yes")
    assert deal.round.run() and not deal.told(HoleShown)
    deal.answer("no")
    assert [(seat.insurance, seat.net) for seat in deal.record.seats] == [(0, -10), (5, 0)]


@pytest.mark.parametrize(
    ("cards", "answers", "net"),
    [
        ("T A 9 K", "yes", 0),
        ("T A T 8", "yes stand", 2.5),
        ("T A 8 8", "yes stand", -7.5),
        ("A A K 9", "yes", 5),
        ("A A K K", "yes", 5),
        ("T A 6 8", "yes surrender", -5),
    ],
)
def test_insurance_costs_half_the_bet_and_pays_two_to_one(cards, answers, net):
    seat = Deal(cards, answers, bet=5).seat
    assert (seat.insurance, seat.net, seat.chips) == (2.5, net, 1000 + net)
    assert "yes" not in seat.moves


@pytest.mark.parametrize(
    ("upcard", "table", "question"),
    [
        ("A", {"chips": 15}, "insurance"),
        ("A", {"chips": 14.9}, "move"),
        ("K", {}, "move"),
        ("A", {"insurance": False}, "move"),
        ("A", {"betting": False}, "move"),
    ],
)
def test_insurance_needs_an_ace_the_rule_and_the_chips(upcard, table, question):
    assert Deal(f"T {upcard} 9 7", **table).asked == {1: question}


@pytest.mark.parametrize(
    ("cards", "hits_soft_17", "final"),
    [
        ("T 6 9 T 2 5", False, "6 T 2"),
        ("T 6 9 A 4", False, "6 A"),
        ("T 6 9 A 4", True, "6 A 4"),
        ("T 2 9 A 4 3", True, "2 A 4 3"),
        ("T 6 9 A 5 5 2", True, "6 A 5 5"),
        ("T 6 9 T A 2", True, "6 T A"),
        ("T 7 9 A 2", True, "7 A"),
    ],
)
def test_the_dealer_draws_to_17_and_on_soft_17_only_by_rule(cards, hits_soft_17, final):
    assert Deal(cards, "stand", dealer_hits_soft_17=hits_soft_17).dealer == final


@pytest.mark.parametrize(
    ("cards", "answers"), [("T 2 6 3 T", "hit"), ("T 2 6 3", "surrender"), ("A 2 K 3", "")]
)
def test_the_dealer_shows_but_does_not_draw_when_no_hand_is_waiting(cards, answers):
    assert Deal(cards, answers).dealer == "2 3"


def test_a_bust_loses_even_if_the_dealer_busts_too():
    deal = Deal("T T 6 6 2 T K Q", "hit stand", seats=(1, 2))
    assert (deal.dealer, deal.outcomes) == ("6 T Q", ["bust", "win"])


@pytest.mark.parametrize(
    ("cards", "answers", "outcome", "net"),
    [
        ("T T T 9", "stand", "win", 10),
        ("T T 9 9", "stand", "push", 0),
        ("T T 8 9", "stand", "lose", -10),
        ("5 5 6 6 T T", "hit", "push", 0),
        ("A K K A", "", "push", 0),
        ("A T A 7 A 6", "hit hit stand", "win", 10),
        ("A 6 A T K 9", "hit stand", "win", 10),
    ],
)
def test_the_higher_total_wins_even_money_and_equal_totals_push(cards, answers, outcome, net):
    deal = Deal(cards, answers)
    assert (deal.outcomes, deal.seat.net) == ([outcome], net)


def test_a_natural_beats_a_drawn_21():
    deal = Deal("A T 5 K T 6 T", "stand", seats=(1, 2))
    assert (deal.record.dealer.total, deal.outcomes) == (21, ["blackjack", "lose"])


@pytest.mark.parametrize(("pays", "net"), [("3:2", 10.5), ("6:5", 8.4), ("1:1", 7), ("2:1", 14)])
def test_a_natural_is_paid_exactly_to_the_tenth(pays, net):
    seat = Deal("A 9 K 7", bet=7, chips=100, blackjack_pays=pays).seat
    assert (seat.net, seat.chips) == (net, 100 + net)


def test_losing_the_last_chips_costs_them_once():
    assert Deal("T T 8 9", "stand", chips=10).seat.chips == 0


def test_without_betting_every_amount_is_zero():
    seat = Deal("A 9 K 7", base="classic").seat
    assert (seat.hands[0].outcome, seat.hands[0].bet, seat.net, seat.chips) == (
        "blackjack",
        0,
        0,
        0,
    )


def test_with_no_hole_card_the_dealers_second_card_comes_after_the_turns():
    deal = Deal("T T 2 7 8", base="european")
    assert (len(deal.told(Dealt)), deal.round.hole_card_down, deal.told(Peeked)) == (3, False, [])
    deal.answer("hit stand")
    assert (deal.hands, deal.dealer) == (["T 2 7"], "T 8")


def test_with_no_hole_card_the_dealer_takes_a_second_card_even_after_a_bust():
    assert Deal("T 2 6 T 3", "hit", base="european").dealer == "2 3"


@pytest.mark.parametrize(
    ("cards", "answers", "net"),
    [
        ("6 T 5 9 A", "double", -20),
        ("6 T 5 K A", "double", -20),
        ("8 T 8 3 9 T A", "split double stand", -30),
        ("A T A K Q A", "split", -20),
        ("A T K A", "", 0),
        ("T A 9 K", "yes stand", 0),
        ("T A 6 Q K", "yes hit", 0),
    ],
)
def test_with_no_hole_card_a_natural_takes_all_but_a_natural_and_insurance(cards, answers, net):
    assert Deal(cards, answers, base="european").seat.net == net
