"""How cards, totals, results and tables are put into words, for both front ends."""

import itertools

from upcard_protocol.cards import Card
from upcard_protocol.chips import signed
from upcard_protocol.hands import Hand
from upcard_protocol.record import DealerRecord, HandRecord, RoundRecord, SeatRecord
from upcard_protocol.text import counted
from upcard_protocol.view import Standing, TableSummary

SUIT_SYMBOLS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
MOVE_KEYS = {"hit": "h", "stand": "s", "double": "d", "split": "p", "surrender": "r"}


def rank_and_suit(card: Card) -> tuple[str, str]:
    """`("10", "H")` for `TH`. A number drawn in the duel has no suit."""
    return (card, "") if card.isdigit() else (card[0].replace("T", "10"), card[1])


def short_card(card: Card) -> str:
    """`10♥`."""
    rank, suit = rank_and_suit(card)
    return rank + SUIT_SYMBOLS.get(suit, "")


def total_of(hand: Hand) -> str:
    """`soft 17`, `16`, `blackjack`."""
    if hand.natural and hand.soft:
        return "blackjack"
    return f"soft {hand.total}" if hand.soft and hand.total < 21 else str(hand.total)


def _reason_for(hand: HandRecord, against: DealerRecord) -> str:
    """Why a hand ended as it did: `19 beats 18`."""
    total, dealer, dealer_natural = hand.total, against.total, _is_natural(against)
    match hand.outcome:
        case "blackjack":
            return "blackjack"
        case "bust":
            return f"bust with {total}"
        case "surrender":
            return "surrendered"
        case "push":
            return "two blackjacks push" if dealer_natural else f"push at {total}"
        case "lose":
            return "dealer has blackjack" if dealer_natural else f"{total} loses to {dealer}"
        case "win" if dealer > 21:
            return f"dealer busts with {dealer}"
        case "win":
            return f"{total} beats {dealer}" if total > dealer else f"reached {total}"


def seat_result(seat: SeatRecord, record: RoundRecord) -> str:
    """A seat's whole result, with a reason for each part: `19 beats 18: +25`."""
    dealer, parts = record.dealer, []
    for reason, hands in itertools.groupby(seat.hands, lambda hand: _reason_for(hand, dealer)):
        amounts = ", ".join(signed(hand.net) for hand in hands if hand.bet)
        parts.append(f"{reason}: {amounts}" if amounts else reason)
    if seat.insurance:
        won = _is_natural(dealer)
        parts.append(f"insurance: {signed(2 * seat.insurance if won else -seat.insurance)}")
    return "; ".join(parts)


def _is_natural(dealer: DealerRecord) -> bool:
    return dealer.total == 21 and len(dealer.cards) == 2 and isinstance(dealer.cards[0], str)


def rebuys_note(standing: Standing) -> str:
    """` (1 rebuy)`, or nothing."""
    return f" ({counted(standing.rebuys, 'rebuy')})" if standing.rebuys else ""


def standing_line(standing: Standing) -> str:
    """`1. ada: +35 (1 rebuy)`."""
    return f"{standing.place}. {standing.name}: {signed(standing.score)}{rebuys_note(standing)}"


def table_facts(table: TableSummary) -> str:
    """`2/7 seats, 1 bot, 6 decks, dealer stands on 17, pays 3:2`."""
    facts = [f"{table.players}/{table.rules.seats} seats"]
    if table.robots:
        facts.append(counted(table.robots, "bot"))
    if table.watching:
        facts.append(f"{table.watching} watching")
    if table.practice:
        facts.append("practice")
    return ", ".join([*facts, *table.rules.summary()])


def unrecognized(typed: str) -> str:
    """The reply to something that means nothing."""
    return f"Sorry, unrecognized command: {typed}"
