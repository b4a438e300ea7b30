"""The words that a server supplies, so that a client needs no rules of its own."""

import functools
import itertools

from upcard_protocol.chips import Chips, half_of, signed
from upcard_protocol.hands import Hand, is_charlie
from upcard_protocol.record import DealerRecord, HandRecord, RoundRecord, SeatRecord
from upcard_protocol.rules import Rules

REACTIONS = {"clap": "👏", "laugh": "😂", "wow": "😮", "ouch": "😭", "luck": "🍀"}
"""What a player may react with, and how each is shown."""

_PROMPTS = {
    "bet": "Place your bet",
    "move": "Your move",
    "surrender": "Give up half your bet now, before the dealer checks for blackjack?",
    "continue": "Ready for the next round?",
    "rematch": "Another match? If most say yes, a no sits it out.",
}


def prompt_for(kind: str) -> str:
    """The words of a question that names no amount."""
    return _PROMPTS.get(kind) or f"{kind.capitalize()}?"


def insurance_prompt(hand: Hand, rules: Rules) -> str:
    """The offer of insurance. Only at 3:2 does an insured natural win the same either way."""
    if hand.natural and rules.blackjack_pays == "3:2":
        return f"Take even money? You win {hand.bet}, whatever the dealer has."
    return f"Insurance, for {half_of(hand.bet)} chips? It wins if the dealer has blackjack."


def rebuy_prompt(chips: Chips, rules: Rules) -> str:
    """The offer of a rebuy to somebody who has these chips left."""
    why = f"Your {chips} is under the minimum bet." if chips else "You are out of chips."
    return f"{why} Rebuy for {rules.starting_chips}? A no gives up your seat."


@functools.lru_cache(maxsize=64)
def labels_for(options: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(option.capitalize() for option in options)


@functools.lru_cache(maxsize=256)
def rules_line(rules: Rules) -> str:
    """`6 decks, dealer stands on 17, pays 3:2`."""
    return ", ".join(rules.summary())


def reason_for(hand: Hand | HandRecord, dealer: Hand | DealerRecord, rules: Rules) -> str:
    """Why a hand ended as it did: `19 beats 18`. Nothing while it is open."""
    total = hand.total
    natural = dealer.total == 21 and len(dealer.cards) == 2 and rules.game == "blackjack"
    match hand.outcome:
        case "bust" | "lose" if natural and -hand.net < hand.bet:
            return "dealer has blackjack, which takes only the first bet"
        case "win" if rules.game == "blackjack" and is_charlie(rules, len(hand.cards), total):
            return f"{len(hand.cards)}-card Charlie"
        case "bust":
            return f"bust with {total}"
        case "surrender":
            return "surrendered"
        case "push":
            return "two blackjacks push" if natural else f"push at {total}"
        case "lose":
            return "dealer has blackjack" if natural else f"{total} loses to {dealer.total}"
        case "win" if dealer.total > 21:
            return f"dealer busts with {dealer.total}"
        case "win":
            return f"{total} beats {dealer.total}" if total > dealer.total else f"reached {total}"
        case other:
            return other or ""


def seat_result(seat: SeatRecord, record: RoundRecord, rules: Rules) -> str:
    """A seat's whole result, with a reason for each part: `19 beats 18: +25`."""
    dealer, parts = record.dealer, []
    for reason, hands in itertools.groupby(seat.hands, lambda h: reason_for(h, dealer, rules)):
        amounts = ", ".join([signed(hand.net) for hand in hands if hand.bet])
        parts.append(f"{reason}: {amounts}" if amounts else reason)
    if seat.insurance:
        parts.append(f"insurance: {signed(seat.net - sum(hand.net for hand in seat.hands))}")
    return "; ".join(parts)
