"""Chips and results, as they are counted and shown."""

from upcard_protocol.chips import signed, to_chips, to_tenths
from upcard_protocol.record import HandRecord, SeatRecord
from upcard_protocol.tally import Tally


def seat(outcomes, net=0):
    hands = tuple(HandRecord((), 0, 0, outcome, 0) for outcome in outcomes.split())
    return SeatRecord(1, "ada", (), 0, net, 0, hands)


def test_percentages_have_two_decimals_and_start_at_zero():
    assert Tally().percentages() == ("0.00", "0.00", "0.00")
    assert Tally(wins=30, losses=38, pushes=5).percentages() == ("41.10", "52.05", "6.85")


def test_results_count_hands_with_a_natural_a_win_and_a_bust_or_surrender_a_loss():
    tally = Tally()
    for outcomes in ("blackjack", "surrender", "win bust push lose"):
        tally.add(seat(outcomes))
    assert (tally.rounds, tally.wins, tally.losses, tally.pushes) == (3, 2, 3, 1)


def test_tenths_add_up_exactly():
    tally = Tally()
    for _ in range(1001):
        tally.add(seat("blackjack", 1.2))
    assert tally.net == 1201.2


def test_chips_survive_the_wire_to_the_tenth_even_at_the_largest_bets():
    amounts = [*range(-30, 30), *range(10**14, 10**14 + 30)]
    assert [to_tenths(to_chips(tenths)) for tenths in amounts] == amounts


def test_whole_chips_are_shown_without_a_point():
    assert [signed(to_chips(tenths)) for tenths in (75, -100, 0)] == ["+7.5", "-10", "0"]
