"""The decisions in a record from release 1.0, which lists each seat's moves but not their order."""

from collections.abc import Iterator
from typing import cast

from msgspec.structs import replace

from upcard_client.study.coach.shoe import ACE
from upcard_protocol.cards import VALUE, Card
from upcard_protocol.chips import TENTHS_PER_CHIP, Tenths, to_tenths
from upcard_protocol.decisions import Decision
from upcard_protocol.hands import hand_of, moves_on_offer
from upcard_protocol.record import RoundRecord, SeatRecord
from upcard_protocol.rules import Rules


def decisions_by_inference(record: RoundRecord, rules: Rules) -> list[Decision]:
    """The decisions that must have been made. Nothing tells which of them the clock made."""
    made = []
    if rules.betting and rules.insurance and VALUE[cast(Card, record.dealer.cards[0])] == ACE:
        for seat in record.seats:
            if _spare(seat) >= seat.first_bet * TENTHS_PER_CHIP // 2:
                made.append(Decision(seat.seat, "insurance", "yes" if seat.insurance else "no"))
    for seat in record.seats:
        made += _moves(seat, rules)
    return made


def _spare(seat: SeatRecord) -> Tenths:
    """The chips that the seat had at the deal, besides its bet."""
    return to_tenths(seat.chips) - to_tenths(seat.net) - seat.first_bet * TENTHS_PER_CHIP


def _moves(seat: SeatRecord, rules: Rules) -> list[Decision]:
    made: list[Decision] = []
    stake, spare = seat.first_bet * TENTHS_PER_CHIP, _spare(seat) - to_tenths(seat.insurance)
    answers, hands_held = iter(seat.moves), 1
    for cards, doubled in _steps(seat):
        if made:
            made[-1] = replace(made[-1], drew=(*made[-1].drew, cards[-1]))
        hand = hand_of(cards, from_split=hands_held > 1)
        asked = not doubled and moves_on_offer(rules, hand, hands_held, spare >= stake)
        # There is no answer where the dealer's natural ended the round.
        if asked and (move := next(answers, None)):
            made.append(Decision(seat.seat, "move", move))
            hands_held += move == "split"
            spare -= stake if move in ("double", "split") else 0
    return made


def _steps(seat: SeatRecord) -> Iterator[tuple[tuple[Card, ...], bool]]:
    """The hand in play after the deal and after each later card, and whether it has doubled."""
    hands = [cast(tuple[Card, ...], hand.cards) for hand in seat.hands]
    # A split's new hand sits right after the old one, so the newest is always played first.
    split_off: list[list[Card]] = [[] for _ in hands]
    parents: list[int] = []
    for index, hand in enumerate(seat.hands):
        if parents:
            split_off[parents.pop()].insert(0, hands[index][0])
        parents += [index] * hand.splits

    for hand, cards, seconds in zip(seat.hands, hands, split_off, strict=True):
        for second in seconds:
            yield (cards[0], second), False
        for size in range(2, len(cards) + 1):
            yield cards[:size], size > 2 and hand.bet > seat.first_bet
