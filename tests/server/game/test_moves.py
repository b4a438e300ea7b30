"""Doubles, splits and surrender.

With one seat, stacked cards fall: player, up card, player, hole card, then draws.
"""

import pytest

from tests.server.game.dealing import Deal, ranks


@pytest.mark.parametrize("table", [{"base": "classic"}, {"base": "chips"}, {"betting": False}])
def test_classic_chips_and_any_table_without_betting_offer_only_hit_and_stand(table):
    assert Deal("5 9 5 9", **table).offer == {"hit", "stand"}


def test_a_casino_pair_is_offered_every_move():
    assert Deal("5 9 5 9").offer == {"hit", "stand", "double", "split", "surrender"}


def test_after_a_hit_only_hit_and_stand_remain():
    assert Deal("4 T 4 7 2", "hit").offer == {"hit", "stand"}


@pytest.mark.parametrize(
    ("cards", "outcome", "net"),
    [("2 9 3 8 2", "lose", -20), ("5 9 6 8 9", "win", 20), ("T 9 6 8 K", "bust", -20)],
)
def test_a_double_is_a_second_bet_for_exactly_one_card(cards, outcome, net):
    seat = Deal(cards, "double").seat
    (hand,) = seat.hands
    assert (len(hand.cards), hand.bet, hand.outcome, seat.net) == (3, 20, outcome, net)


def test_a_double_may_go_over_the_table_maximum():
    assert Deal("5 9 6 8 9", "double", bet=500).seat.net == 1000


@pytest.mark.parametrize(
    ("rule", "hands"),
    [
        ("any", ["53", "54", "64", "65", "T2", "A8", "A9"]),
        ("9-11", ["54", "64", "65"]),
        ("10-11", ["64", "65"]),
        ("never", []),
    ],
)
def test_a_limited_double_goes_by_the_hard_total(rule, hands):
    tried = ["53", "54", "64", "65", "T2", "A8", "A9"]
    offers = {hand: Deal(f"{hand[0]} 7 {hand[1]} 7", double=rule).offer for hand in tried}
    assert [hand for hand in tried if "double" in offers[hand]] == hands


@pytest.mark.parametrize("allowed", [True, False])
def test_a_split_hand_doubles_only_by_rule(allowed):
    assert ("double" in Deal("8 6 8 T 3", "split", double_after_split=allowed).offer) == allowed


@pytest.mark.parametrize(("pair", "splits"), [("KQ", True), ("TJ", True), ("9T", False)])
def test_a_split_needs_equal_values_not_equal_ranks(pair, splits):
    assert ("split" in Deal(f"{pair[0]} 6 {pair[1]} 7").offer) == splits


def test_the_new_hand_gets_its_second_card_only_when_its_turn_comes():
    deal = Deal("8 9 8 9 2 T 9", "split")
    assert [ranks(hand.cards) for hand in deal.round.boxes[1].hands] == ["8 2", "8"]
    deal.answer("hit stand")
    assert deal.round.asks[1].hand == 1
    deal.answer("stand")
    assert (deal.hands, deal.outcomes) == (["8 2 T", "8 9"], ["win", "lose"])
    assert deal.seat.moves == ("split", "hit", "stand", "stand")


def test_a_resplit_hand_sits_right_after_the_hand_that_it_came_from():
    deal = Deal("K 9 Q 9 J 7 8 9", "split split stand stand stand")
    assert (deal.hands, deal.outcomes) == (["K 7", "J 8", "Q 9"], ["lose", "push", "win"])
    assert [hand.splits for hand in deal.seat.hands] == [2, 0, 0]


@pytest.mark.parametrize("most", [1, 2, 3, 4])
def test_splitting_stops_at_the_most_hands_allowed(most):
    deal = Deal("8 9 8 9 8 8 8", "split " * (most - 1), split_hands=most)
    assert "split" not in deal.offer
    assert len(deal.round.boxes[1].hands) == most


def test_every_split_hand_is_played_before_the_next_seat():
    deal = Deal("8 T 9 8 T 9 2 3", "split stand", seats=(1, 2))
    assert deal.asked == {1: "move"}
    deal.answer("stand")
    assert deal.asked == {2: "move"}


def test_the_dealer_plays_on_for_a_split_hand_whose_twin_went_bust():
    deal = Deal("8 6 8 T 6 K 5 Q", "split hit stand")
    assert (deal.outcomes, deal.seat.net) == (["bust", "win"], 0)


def test_split_aces_get_one_card_each_and_stand():
    deal = Deal("A 9 A T 2 5", "split")
    assert (deal.hands, deal.seat.moves) == (["A 2", "A 5"], ("split",))


@pytest.mark.parametrize("cards", ["A 9 A T K Q", "K 9 Q T A A"])
def test_21_on_a_split_hand_is_no_natural(cards):
    deal = Deal(cards, "split")
    assert (deal.outcomes, deal.seat.net) == (["win", "win"], 20)


def test_the_dealer_draws_against_a_split_21_and_may_push_it():
    assert Deal("A 5 A 6 K Q T", "split").outcomes == ["push", "push"]


def test_a_split_ace_that_draws_an_ace_may_only_split_or_stand():
    deal = Deal("A 6 A T A 9 T", "split", resplit_aces=True)
    assert deal.offer == {"split", "stand"}
    deal.answer("stand")
    assert (deal.hands, deal.seat.net) == (["A A", "A 9"], 20)


def test_resplit_aces_also_get_one_card_each():
    assert Deal("A 9 A T A 2 3 4", "split split", resplit_aces=True).hands == ["A 2", "A 3", "A 4"]


@pytest.mark.parametrize(
    "table", [{}, {"resplit_aces": True, "split_hands": 2}, {"resplit_aces": True, "chips": 29}]
)
def test_a_pair_of_split_aces_that_cannot_split_again_stands_by_itself(table):
    assert Deal("A 9 A T A 9", "split", **table).hands == ["A A", "A 9"]


def test_surrender_gives_back_exactly_half():
    deal = Deal("T T 6 9", "surrender", bet=5)
    assert (deal.outcomes, deal.seat.net, deal.seat.chips) == (["surrender"], -2.5, 997.5)


def test_surrender_comes_too_late_against_a_natural():
    assert Deal("T T 6 A").seat.net == -10


def test_surrender_needs_the_rule_and_an_unsplit_hand():
    assert "surrender" not in Deal("T T 6 9", surrender=False).offer
    assert "surrender" not in Deal("8 T 8 9 7", "split").offer


@pytest.mark.parametrize(
    ("cards", "answers", "needed"),
    [
        ("8 9 8 9", "", 20),
        ("8 A 8 9", "yes", 25),
        ("8 9 8 9 8", "split", 30),
        ("8 9 8 9 3 T 8", "split double", 40),
    ],
)
def test_a_move_that_the_player_cannot_pay_for_is_not_offered(cards, answers, needed):
    assert Deal(cards, answers, chips=needed).offer >= {"double", "split"}
    assert not Deal(cards, answers, chips=needed - 0.1).offer & {"double", "split"}
