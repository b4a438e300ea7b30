"""A player's decisions in a finished round, each with the view that they had at the time."""

from collections import Counter
from collections.abc import Iterator
from operator import sub
from typing import NamedTuple, cast

from msgspec.structs import replace

from upcard_client.study.coach.shoe import ACE, ranks_with
from upcard_protocol.cards import NO_CARDS, VALUE, Card
from upcard_protocol.chips import TENTHS_PER_CHIP, Tenths, to_chips, to_tenths
from upcard_protocol.decisions import Decision, read_decisions
from upcard_protocol.hands import hand_of, moves_on_offer
from upcard_protocol.record import RoundRecord, SeatRecord
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View
from upcard_protocol.view import YES_OR_NO


class PastChoice(NamedTuple):
    """What was asked, what the player could see, and their answer."""

    kind: str
    view: View
    chosen: str


def past_choices(record: RoundRecord, rules: Rules, name: str) -> Iterator[PastChoice]:
    """What this player chose, from the bet on, without the answers that the table gave for them.

    There are none if the record has no count of the shoe.
    """
    seat = record.seat_of(name)
    if seat is None or record.seen is None:
        return
    made = read_decisions(record.decisions) or _inferred_decisions(record, rules)
    seen, bet = record.seen, seat.first_bet
    stake, spare = bet * TENTHS_PER_CHIP, _spare(seat)
    dealer = hand_of(cast(tuple[Card, ...], record.dealer.cards[:1]))
    cards, hands_held = _first_two(seat, made), 1
    split_off: list[Card] = []

    if rules.betting:
        dealt = [*dealer.cards, *(card for one in record.seats for card in _first_two(one, made))]
        before = tuple(map(sub, seen, ranks_with(NO_CARDS, dealt)))
        yield PastChoice("bet", View(rules, to_chips(spare + stake), before), str(bet))

    for decision in made:
        if decision.seat == seat.seat:
            hand = hand_of(cards, bet=bet, from_split=hands_held > 1)
            options: tuple[str, ...] = YES_OR_NO
            if decision.kind == "move":
                up = VALUE[dealer.cards[0]]
                options = moves_on_offer(rules, hand, hands_held, spare >= stake, up)
            if decision.choice not in options:
                raise ValueError(f"{decision.choice} was not on offer")
            if not decision.forced:
                view = View(rules, to_chips(spare), seen, hand, dealer, options, hands_held)
                yield PastChoice(decision.kind, view, decision.choice)

            if decision.kind == "insurance":
                spare -= to_tenths(seat.insurance)
            elif decision.choice in ("double", "split"):
                spare -= stake
            if decision.choice == "split":
                split_off.append(cards.pop())
                hands_held += 1
            # A move other than a stand takes one card. Each card after that starts the next hand.
            for number, card in enumerate(decision.drew):
                starts_hand = number or decision.choice == "stand"
                cards = [split_off.pop(), card] if starts_hand else [*cards, card]
        seen = ranks_with(seen, decision.drew)


def _first_two(seat: SeatRecord, made: list[Decision]) -> list[Card]:
    """The seat's cards at the deal: those of its hands that it did not draw later."""
    cards = [cast(Card, card) for hand in seat.hands for card in hand.cards]
    drawn = Counter(card for one in made if one.seat == seat.seat for card in one.drew)
    (second,) = (Counter(cards[1:]) - drawn).elements()
    return [cards[0], second]


def _inferred_decisions(record: RoundRecord, rules: Rules) -> list[Decision]:
    """The decisions in a record from release 1.0, which has each seat's moves but not their order.

    Nothing tells which of them the clock made.
    """
    made = []
    if rules.offers_insurance and VALUE[cast(Card, record.dealer.cards[0])] == ACE:
        for seat in record.seats:
            if _spare(seat) >= seat.first_bet * TENTHS_PER_CHIP // 2:
                made.append(Decision(seat.seat, "insurance", "yes" if seat.insurance else "no"))
    for seat in record.seats:
        made += _inferred_moves(seat, rules)
    return made


def _spare(seat: SeatRecord) -> Tenths:
    """The chips that the seat had at the deal, besides its bet."""
    return to_tenths(seat.chips) - to_tenths(seat.net) - seat.first_bet * TENTHS_PER_CHIP


def _inferred_moves(seat: SeatRecord, rules: Rules) -> list[Decision]:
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
