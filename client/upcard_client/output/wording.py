"""How cards, totals, results and tables are put into words, for both front ends."""

from collections.abc import Iterable

from upcard_protocol.cards import Card
from upcard_protocol.hands import Hand
from upcard_protocol.messages import Party
from upcard_protocol.text import counted
from upcard_protocol.view import TableSummary

SUIT_SYMBOLS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_SUIT_NAMES = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
MOVE_KEYS = {"hit": "h", "stand": "s", "double": "d", "split": "p", "surrender": "r"}
ANSWER_KEYS = MOVE_KEYS | {"yes": "y", "no": "n"}


def rank_and_suit(card: Card) -> tuple[str, str]:
    """`("10", "H")` for `TH`. A number drawn in the duel has no suit."""
    return (card, "") if card.isdigit() else (card[0].replace("T", "10"), card[1])


def ranks_of(cards: Iterable[Card]) -> str:
    """Cards without their suits: `10 6`."""
    return " ".join(rank_and_suit(card)[0] for card in cards)


def short_card(card: Card) -> str:
    """`10♥`."""
    rank, suit = rank_and_suit(card)
    return rank + SUIT_SYMBOLS.get(suit, "")


def long_card(card: Card) -> str:
    """`[k :of hearts]`, as line mode has it."""
    rank, suit = rank_and_suit(card)
    return f"[{rank.lower()} :of {_SUIT_NAMES[suit]}]" if suit else rank


def total_of(hand: Hand) -> str:
    """`soft 17`, `16`, `blackjack`."""
    if hand.natural and hand.soft:
        return "blackjack"
    return f"soft {hand.total}" if hand.soft and hand.total < 21 else str(hand.total)


def sentence(text: str) -> str:
    """The text with a capital first, and the rest as it is."""
    return text[:1].upper() + text[1:]


def table_facts(table: TableSummary, party: Party | None = None) -> str:
    """`2/7 seats, 1 bot, 6 decks, pays 3:2`. The party's tables have names in place of rules."""
    facts = [f"{table.players}/{table.rules.seats} seats"]
    if table.robots:
        facts.append(counted(table.robots, "bot"))
    if table.watching:
        facts.append(f"{table.watching} watching")
    if table.practice:
        facts.append("practice")
    for copy in party.tables if party and len(party.tables) > 1 else ():
        if copy.name == table.name:
            return f"{', '.join(facts)}: {', '.join(copy.players) or 'nobody yet'}"
    return ", ".join([*facts, table.summary])


def unrecognized(typed: str) -> str:
    return f"Sorry, unrecognized command: {typed}"
