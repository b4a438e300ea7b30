"""Refuses a server's message that is well formed but could not be true.

It is checked once, on arrival, so that nothing which draws or stores it has to.
"""

import functools
from collections.abc import Iterable

from upcard_protocol.cards import DECK, SUITS, RankCounts
from upcard_protocol.events import RoundEnded
from upcard_protocol.hands import Hand, hand_of
from upcard_protocol.messages import Goodbye, Joined, Message, State
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.view import Question, SeatView, TableView

_HIGHEST_TOTAL = 31
"""A hit on 20 that draws the duel's 11."""
_PLAYING_CARDS = frozenset(DECK)


class ImpossibleError(ValueError):
    """What is wrong with a message."""


def check_message(message: Message) -> None:
    """Raise `ImpossibleError` if no table could have sent this."""
    if isinstance(message, State):
        _check_view(message.view)
        _check_records(event.record for event in message.events if isinstance(event, RoundEnded))
    elif isinstance(message, Joined | Goodbye):
        _check_records(message.recent)


def _check_view(view: TableView) -> None:
    if len({seat.number for seat in view.seats}) < len(view.seats):
        raise ImpossibleError("two players have the same seat")
    for seat in view.seats:
        _check_question(seat.question, seat)
        _check_question(seat.ahead, seat)
    # Another game may count its cards in any way.
    if view.rules.known:
        if view.shoe:
            _check_seen(view.shoe.seen, view.rules)
        _check_total(view.dealer)
        for seat in view.seats:
            for hand in seat.hands:
                _check_total(hand)


def _check_question(asked: Question | None, seat: SeatView) -> None:
    if asked is None:
        return
    if not 0 <= asked.hand < max(len(seat.hands), 1) or (asked.is_turn and not seat.hands):
        raise ImpossibleError("a question is about a hand that the seat does not hold")
    if asked.kind != "bet" and not asked.options and asked.least is None:
        raise ImpossibleError("a question has no answers")
    if asked.labels and len(asked.labels) != len(asked.options):
        raise ImpossibleError("a question's labels do not match its options")


def _check_seen(seen: RankCounts, rules: Rules) -> None:
    # A shoe that runs dry may take in one more deck.
    if max(seen) > len(SUITS) * (rules.decks + 1):
        raise ImpossibleError("more cards have been seen than the shoe holds")


@functools.lru_cache(maxsize=1024)  # most of a frame's hands were in the last one
def _check_total(hand: Hand) -> None:
    if hand.total > _HIGHEST_TOTAL:
        raise ImpossibleError(f"a hand has a total of {hand.total}")
    if _PLAYING_CARDS.issuperset(hand.cards) and hand.total != hand_of(hand.cards).total:
        raise ImpossibleError("a hand's total is not that of its cards")


def _check_records(records: Iterable[RoundRecord]) -> None:
    for record in records:
        for seat in record.seats:
            if sum(hand.splits for hand in seat.hands) >= len(seat.hands):
                raise ImpossibleError("a seat has split more often than it has hands")
