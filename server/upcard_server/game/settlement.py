"""Who won, and what it pays. Every amount is a whole number of tenths of a chip."""

from msgspec.structs import replace

from upcard_protocol.chips import TENTHS_PER_CHIP, Tenths, to_chips
from upcard_protocol.hands import Hand, Outcome, is_charlie
from upcard_protocol.rules import INSURANCE_PAYS, NATURAL_PAYS_TENTHS, Rules
from upcard_server.game.round import Box

_TENTHS_PER_CHIP_BET: dict[Outcome, Tenths] = {
    "win": TENTHS_PER_CHIP,
    "push": 0,
    "lose": -TENTHS_PER_CHIP,
    "bust": -TENTHS_PER_CHIP,
    "surrender": -TENTHS_PER_CHIP // 2,
}


def outcome_of(hand: Hand, dealer: Hand, rules: Rules) -> Outcome:
    """How a hand that is still in the round fares against the dealer's."""
    if hand.total == 21 and hand.natural:
        return "push" if dealer.natural else "blackjack"
    if hand.total > dealer.total or dealer.total > 21:
        return "win"
    if dealer.total == 21 and dealer.natural:
        return "lose"
    if rules.charlie and is_charlie(rules, len(hand.cards), hand.total):
        return "win"
    return "push" if hand.total == dealer.total else "lose"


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
    box.has_outcome = True
    box.hands[index] = replace(hand, outcome=outcome, net=to_chips(won))


def settle(box: Box, dealer: Hand, rules: Rules) -> None:
    for index, hand in enumerate(box.hands):
        if hand.outcome is None:
            close_hand(box, index, outcome_of(hand, dealer, rules), rules)
    if rules.original_bets_only and dealer.natural:
        _return_added_bets(box)
    if box.insurance:
        box.net += insurance_net(box, dealer)


def insurance_net(box: Box, dealer: Hand) -> Tenths:
    return box.insurance * INSURANCE_PAYS if dealer.natural else -box.insurance


def _return_added_bets(box: Box) -> None:
    """Leave the seat with the loss of its first bet alone, which its first hand bears."""
    lost = box.entry.bet
    if box.net < -lost * TENTHS_PER_CHIP:
        box.net = -lost * TENTHS_PER_CHIP
        first, *others = box.hands
        box.hands[:] = [replace(first, net=-lost), *(replace(hand, net=0) for hand in others)]
