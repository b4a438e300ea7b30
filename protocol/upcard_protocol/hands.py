"""A hand of cards, and the moves that the rules allow on it."""

from collections.abc import Iterable
from typing import Literal

from upcard_protocol.cards import VALUE, Card
from upcard_protocol.chips import Chips
from upcard_protocol.rules import Rules
from upcard_protocol.wire import Count, Value

Move = Literal["hit", "stand", "double", "split", "surrender"]
Outcome = Literal["blackjack", "win", "push", "lose", "bust", "surrender"]

_HARD_TOTALS_THAT_DOUBLE = {"9-11": (9, 10, 11), "10-11": (10, 11), "never": ()}


class Hand(Value, frozen=True):
    """Cards in the order drawn, with their total and, once it is known, their result."""

    cards: tuple[Card, ...] = ()
    total: Count = 0
    soft: bool = False
    """An ace is counting as 11."""
    bet: Count = 0
    """In whole chips, a double included."""
    from_split: bool = False
    doubled: bool = False
    outcome: str | None = None
    """An `Outcome`, or a later version's word."""
    net: Chips = 0
    stood: bool = False
    """Its player chose to stand."""

    @property
    def natural(self) -> bool:
        """Whether this is 21 on the first two cards of an unsplit hand."""
        return self.total == 21 and len(self.cards) == 2 and not self.from_split

    @property
    def first_bet(self) -> int:
        """The bet without any double."""
        return self.bet // 2 if self.doubled else self.bet

    def plus(self, card: Card) -> "Hand":
        """This hand with one more card. An ace counts 11 unless that would bust it."""
        value = VALUE[card]
        total, soft = self.total + value, self.soft
        if value == 1 and total <= 11:
            total, soft = total + 10, True
        elif soft and total > 21:
            total, soft = total - 10, False
        cards = self.cards + (card,)  # noqa: RUF005 (unpacking is slower, and this is every card)
        return Hand(cards, total, soft, self.bet, self.from_split, self.doubled)


def hand_of(cards: Iterable[Card], *, bet: int = 0, from_split: bool = False) -> Hand:
    hand = Hand(bet=bet, from_split=from_split)
    for card in cards:
        hand = hand.plus(card)
    return hand


def is_charlie(rules: Rules, cards: int, total: int) -> bool:
    """Whether a hand wins by its number of cards."""
    return 0 < rules.charlie <= cards and total <= 21


def dealer_hits(total: int, soft: bool, hits_soft_17: bool) -> bool:
    """Whether the dealer takes another card on this hand."""
    return total < 17 or (total == 17 and soft and hits_soft_17)


def moves_on_offer(
    rules: Rules, hand: Hand, hands_held: int = 1, can_pay: bool = True, up: int = 0
) -> tuple[Move, ...]:
    """The moves that a hand may make; none if it stands by itself.

    `hands_held` counts the seat's hands, and `can_pay` says whether it can afford a second bet.
    `up` is the value of the dealer's card, an ace being 1.
    """
    if hand.total >= 21 or hand.doubled or 0 < rules.charlie <= len(hand.cards):
        return ()
    if len(hand.cards) > 2 or not rules.betting:
        return ("hit", "stand")
    first, second = hand.cards
    may_split = can_pay and hands_held < rules.split_hands and VALUE[first] == VALUE[second]
    if hand.from_split and VALUE[first] == 1:
        return _moves_of_split_ace(rules, may_split and rules.resplit_aces)
    moves: tuple[Move, ...] = ("hit", "stand")
    if (
        can_pay
        and (rules.double_after_split or not hand.from_split)
        and (rules.double == "any" or hand.total in _HARD_TOTALS_THAT_DOUBLE[rules.double])
    ):
        moves += ("double",)
    if may_split:
        moves += ("split",)
    # With no peek, surrender to a possible natural is early surrender, a question of its own.
    if rules.surrender and not hand.from_split and (rules.hole_card or up not in (1, 10)):
        moves += ("surrender",)
    return moves


def _moves_of_split_ace(rules: Rules, may_split: bool) -> tuple[Move, ...]:
    if rules.hit_split_aces:
        return ("hit", "stand", "split") if may_split else ("hit", "stand")
    return ("stand", "split") if may_split else ()
