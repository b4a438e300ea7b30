"""Who won, and what it pays. Every amount is a whole number of tenths of a chip."""

from upcard_protocol.chips import TENTHS_PER_CHIP, Tenths, to_chips
from upcard_protocol.hands import Hand, Outcome
from upcard_protocol.rules import NATURAL_PAYS_TENTHS, Rules
from upcard_server.game.round import Box

INSURANCE_PAYS = 2

_TENTHS_PER_CHIP_BET: dict[Outcome, Tenths] = {
    "win": TENTHS_PER_CHIP,
    "push": 0,
    "lose": -TENTHS_PER_CHIP,
    "bust": -TENTHS_PER_CHIP,
    "surrender": -TENTHS_PER_CHIP // 2,
}


def outcome_of(hand: Hand, dealer: Hand) -> Outcome:
    """How a hand that is still in the round fares against the dealer's."""
    if hand.total == 21 and hand.natural:
        return "push" if dealer.natural else "blackjack"
    if hand.total > dealer.total or dealer.total > 21:
        return "win"
    return "push" if hand.total == dealer.total and not dealer.natural else "lose"


def paid_per_chip(outcome: Outcome, rules: Rules) -> Tenths:
    """What this outcome wins, or loses, for each chip bet."""
    if outcome == "blackjack":
        return NATURAL_PAYS_TENTHS[rules.blackjack_pays]
    return _TENTHS_PER_CHIP_BET[outcome]


def close_hand(box: Box, index: int, outcome: Outcome, rules: Rules) -> None:
    """Give one of a seat's hands its outcome, and the seat its winnings or loss."""
    hand = box.hands[index]
    won = hand.bet * paid_per_chip(outcome, rules)
    box.net += won
    box.hands[index] = Hand(
        hand.cards,
        hand.total,
        hand.soft,
        hand.bet,
        hand.from_split,
        hand.doubled,
        outcome,
        to_chips(won),
    )


def settle(box: Box, dealer: Hand, rules: Rules) -> None:
    """Settle a seat's open hands and its insurance."""
    for index, hand in enumerate(box.hands):
        if hand.outcome is None:
            close_hand(box, index, outcome_of(hand, dealer), rules)
    if box.insurance:
        box.net += box.insurance * INSURANCE_PAYS if dealer.natural else -box.insurance
