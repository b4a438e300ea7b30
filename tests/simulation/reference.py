"""The shuffle as docs/protocol.md words it, and blackjack's payouts. Shares no product code."""

import functools
import hashlib
import itertools
from collections.abc import Sequence
from fractions import Fraction


def commitment(secret: bytes) -> str:
    return hashlib.sha256(b"upcard shoe" + secret).hexdigest()


@functools.lru_cache(maxsize=16)
def shoe_order(secret: bytes, decks: int) -> list[str]:
    blocks = (hashlib.sha256(secret + n.to_bytes(8, "big")).digest() for n in itertools.count())
    words = (block[at] * 256 + block[at + 1] for block in blocks for at in range(0, 32, 2))
    pile = [rank + suit for _ in range(decks) for suit in "SHDC" for rank in "A23456789TJQK"]
    order = []
    while pile:
        word = next(words)
        if word < 65536 // len(pile) * len(pile):
            index = word % len(pile)
            pile[index], pile[-1] = pile[-1], pile[index]
            order.append(pile.pop())
    return order


def total(cards: Sequence[str]) -> int:
    low = sum(min("A23456789TJQK".index(card[0]) + 1, 10) for card in cards)
    return low + 10 if low <= 11 and any(card[0] == "A" for card in cards) else low


def winnings(seat, dealer: Sequence[str], rules) -> Fraction:
    """What a `SeatRecord` should have won, going by its cards, stakes and moves alone."""
    dealer_natural = len(dealer) == 2 and total(dealer) == 21
    won = Fraction(seat.insurance) * (2 if dealer_natural else -1)
    added = seat.moves.count("split") + seat.moves.count("double")
    if dealer_natural and added and rules.original_bets_only:
        return won - Fraction(sum(hand.bet for hand in seat.hands), 1 + added)
    for hand in seat.hands:
        points = total(hand.cards)
        natural = points == 21 and len(hand.cards) == 2 and len(seat.hands) == 1
        if seat.moves == ("surrender",):
            won -= Fraction(hand.bet, 2)
        elif natural:
            won += (
                0 if dealer_natural else hand.bet * Fraction(rules.blackjack_pays.replace(":", "/"))
            )
        elif points > 21 or dealer_natural:
            won -= hand.bet
        elif len(hand.cards) == rules.charlie:
            won += hand.bet
        elif points < total(dealer) <= 21:
            won -= hand.bet
        elif points != total(dealer):
            won += hand.bet
    return won
