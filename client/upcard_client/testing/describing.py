"""A table in a few lines, for a failure's message."""

from upcard_protocol.hands import Hand
from upcard_protocol.record import DealerRecord, HandRecord, RoundRecord
from upcard_protocol.view import Question, SeatView, TableView


def describe_question(question: Question) -> str:
    offer = ", ".join(question.options) or f"{question.least} to {question.most}"
    return f"{question.kind} ({offer})"


def describe_table(view: TableView) -> str:
    facts = [f"Table {view.name}", f"round {view.round}", "paused" if view.paused else view.phase]
    if view.wait_for:
        facts.append(f"until {view.wait_for} seats are taken")
    lines = [", ".join(facts)]
    if view.tournament:
        lines.append(view.tournament.headline)
    if view.dealer.cards:
        lines.append(f"dealer: {_hand(view.dealer)}")
    lines += map(_seat, view.seats)
    if view.queue:
        lines.append(f"queue: {', '.join(view.queue)}")
    return "\n  ".join(lines)


def describe_record(record: RoundRecord) -> str:
    lines = [
        f"Table {record.table}, round {record.round}, over",
        f"dealer: {_cards(record.dealer)}",
    ]
    for seat in record.seats:
        hands = "; ".join(f"{_cards(hand)}, {hand.outcome}" for hand in seat.hands)
        moves = ", ".join(seat.moves) or "none"
        lines.append(f"seat {seat.seat}, {seat.name}: {hands}; moves: {moves}")
    return "\n  ".join(lines)


def _seat(seat: SeatView) -> str:
    facts = [*map(_hand, seat.hands), f"{seat.chips} chips"]
    if seat.status != "here":
        facts.append(seat.status.replace("_", " "))
    if seat.question:
        facts.append(f"asked: {describe_question(seat.question)}")
    return f"seat {seat.number}, {seat.name}: {'; '.join(facts)}"


def _cards(hand: Hand | HandRecord | DealerRecord) -> str:
    return f"{' '.join(map(str, hand.cards))} ({hand.total})"


def _hand(hand: Hand) -> str:
    facts = [_cards(hand), hand.bet and f"bet {hand.bet}", hand.outcome]
    return ", ".join(fact for fact in facts if fact)
