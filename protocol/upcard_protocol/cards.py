"""Cards, written as a rank and a suit: `AS`, `TD`, `7H`."""

import re
from collections import Counter
from typing import Annotated

from msgspec import Meta

from upcard_protocol.wire import Count

Card = Annotated[str, Meta(pattern=r"\A([A2-9TJQK][SHDC]|[1-9]|1[01])\Z")]
"""A playing card or, in the duel, the number drawn."""

RANKS = "A23456789TJQK"
SUITS = "SHDC"
DECK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)

RankCounts = Annotated[tuple[Count, ...], Meta(min_length=len(RANKS), max_length=len(RANKS))]
"""How many cards of each rank, in the order of `RANKS`."""

NO_CARDS: RankCounts = (0,) * len(RANKS)
RANK_INDEX = {card: RANKS.index(card[0]) for card in DECK}

VALUE = {card: min(index + 1, 10) for card, index in RANK_INDEX.items()}
"""What each card counts, with an ace as 1."""
VALUE.update({str(number): number for number in range(1, 12)})


class CardsError(ValueError):
    """A list of cards is misspelt, or asks for more than the shoe holds."""


def parse_cards(text: str, decks: int) -> tuple[Card, ...]:
    """Read cards as people type them (`as, 10d 7`). One with no suit is any copy not named."""
    wanted = [_parse_card(word) for word in re.split(r"[\s,]+", text) if word]
    left = Counter(DECK * decks)
    left.subtract(card for card in wanted if card in left)
    cards = []
    for spec in wanted:
        card = spec
        if spec in RANKS:
            card = max((spec + suit for suit in SUITS), key=left.__getitem__)
            left[card] -= 1
        if left[card] < 0:
            shoe = "1 deck holds" if decks == 1 else f"{decks} decks hold"
            copies = decks * (len(SUITS) if spec in RANKS else 1)
            raise CardsError(f"Too many of {spec}: {shoe} {copies}. Name fewer, or add decks.")
        cards.append(card)
    return tuple(cards)


def _parse_card(word: str) -> str:
    spec = word.upper().replace("10", "T")
    if not re.fullmatch(f"[{RANKS}][{SUITS}]?", spec):
        raise CardsError(
            f"{word!r} is not a card. Write a rank (A, 2 to 10, T, J, Q or K) "
            'and, if you like, a suit (S, H, D or C). Quote a list: "T 6".'
        )
    return spec
