"""A player's decisions in a finished round, each with the view that they had at the time."""

from collections.abc import Iterator
from typing import cast

from upcard_client.coach.shoe import ACE, ranks_with
from upcard_protocol.cards import VALUE, Card
from upcard_protocol.chips import TENTHS_PER_CHIP, to_chips, to_tenths
from upcard_protocol.hands import hand_of, moves_on_offer
from upcard_protocol.record import RoundRecord, SeatRecord
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View
from upcard_protocol.view import YES_OR_NO, QuestionKind

Decision = tuple[QuestionKind, View, str]
"""What was asked, what the player could see, and the answer."""


def first_bet(seat: SeatRecord) -> int:
    """What the seat bet before the deal, in chips."""
    stakes = len(seat.hands) + seat.moves.count("double")
    return sum(hand.bet for hand in seat.hands) // stakes


def decisions(record: RoundRecord, rules: Rules, name: str) -> Iterator[Decision]:
    """This player's insurance and moves, in order; none if the record has no count of the shoe."""
    seat = record.seat_of(name)
    if seat is None or record.seen is None:
        return
    seen, bet = record.seen, first_bet(seat)
    stake = bet * TENTHS_PER_CHIP
    spare = to_tenths(seat.chips) - to_tenths(seat.net) - stake
    dealer = hand_of(cast(tuple[Card, ...], record.dealer.cards[:1]))
    steps = list(_steps(seat))

    if rules.betting and rules.insurance and VALUE[dealer.cards[0]] == ACE and spare >= stake // 2:
        view = View(
            rules, to_chips(spare), seen, hand_of(steps[0][0], bet=bet), dealer, YES_OR_NO, 1
        )
        yield "insurance", view, "yes" if seat.insurance else "no"
        spare -= to_tenths(seat.insurance)

    for earlier in record.seats[: record.seats.index(seat)]:
        seen = ranks_with(seen, [cards[-1] for cards, _ in _steps(earlier)][1:])

    hands_held = 1
    answers = iter(seat.moves)
    for number, (cards, doubled) in enumerate(steps):
        if number:
            seen = ranks_with(seen, cards[-1:])
        hand = hand_of(cards, bet=bet, from_split=hands_held > 1)
        moves = () if doubled else moves_on_offer(rules, hand, hands_held, spare >= stake)
        # There is no answer where the dealer's natural ended the round.
        if moves and (move := next(answers, None)):
            yield "move", View(rules, to_chips(spare), seen, hand, dealer, moves, hands_held), move
            hands_held += move == "split"
            spare -= stake if move in ("double", "split") else 0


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
            yield cards[:size], size > 2 and hand.bet > first_bet(seat)
