"""A seat's result, as the server words it."""

import pytest

from upcard_protocol.hands import hand_of
from upcard_protocol.record import DealerRecord, HandRecord, RoundRecord, SeatRecord
from upcard_protocol.rules import Rules
from upcard_protocol.words import seat_result


@pytest.mark.parametrize(
    ("hands", "dealer", "insurance", "reason"),
    [
        ([(19, "win", 25)], "TS 8S", 0, "19 beats 18: +25"),
        ([(22, "bust", -25), (18, "push", 0)], "TS 8S", 0, "bust with 22: -25; push at 18: 0"),
        ([(12, "win", 25), (13, "win", 25)], "TS 6S 6H", 0, "dealer busts with 22: +25, +25"),
        ([(20, "lose", -25)], "AS KS", 12.5, "dealer has blackjack: -25; insurance: +25"),
        ([(16, "surrender", -12.5)], "AS 9S", 12.5, "surrendered: -12.5; insurance: -12.5"),
    ],
)
def test_every_result_has_its_reason(hands, dealer, insurance, reason):
    settled = tuple(HandRecord((), total, 25, outcome, net) for total, outcome, net in hands)
    net = sum(hand.net for hand in settled) + insurance * (2 if dealer == "AS KS" else -1)
    seat = SeatRecord(1, "ada", (), insurance, net, 0, settled)
    cards = tuple(dealer.split())
    record = RoundRecord("casino", 1, False, DealerRecord(cards, hand_of(cards).total), (seat,))
    assert seat_result(seat, record, Rules()) == reason
