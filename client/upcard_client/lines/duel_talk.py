"""What line mode says in the duel."""

from collections.abc import Iterator

from upcard_client.lines.blackjack_talk import remark_line
from upcard_client.narration import Narrator
from upcard_protocol.events import (
    DEALER,
    Answered,
    DealerStood,
    Dealt,
    Event,
    RoundEnded,
    TurnStarted,
)
from upcard_protocol.record import HandRecord, RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.view import SeatView, TableView

_RULE = "-" * 13


class DuelTalk:
    """The duel, turn by turn. Totals are those before the draw."""

    def __init__(self, me: str) -> None:
        self._me = me
        self._narrator = Narrator(me, str)
        self._hitting = False
        self._any_turn_told = False

    def move_prompt(self) -> str:
        """The prompt for a move."""
        return "What would you like to do? Hit or Stand? "

    def situation(self, _view: TableView, seat: SeatView) -> Iterator[str]:
        """The line that comes before the prompt."""
        yield f"You have total {seat.hands[0].total}"

    def tell(self, event: Event, rules: Rules) -> Iterator[str]:
        """The lines for one event."""
        remarks = list(self._narrator.tell(event, rules))
        match event:
            case TurnStarted(turn):
                yield from [""] * self._any_turn_told + [_RULE, f"Turn {turn}", _RULE]
                self._any_turn_told = True
            case DealerStood(total):
                yield from (f"The dealer has total {total}", "The dealer STANDS")
            case Dealt(seat, card, total) if seat == DEALER and card:
                yield f"The dealer has total {total - int(card)}"
                yield f"The dealer HITS and draws {card}"
            case Answered(name=self._me, kind="move", choice=choice):
                self._hitting = choice == "hit"
                yield from [] if self._hitting else ["You STAND"]
            case Dealt(card=card) if self._hitting:
                self._hitting = False
                yield f"You HIT and draw {card}"
            case RoundEnded(record):
                results = zip(record.seats, remarks, strict=True)
                yield from (remark_line(told) for seat, told in results if seat.name != self._me)
                yield from self._ending(record)
            case _:
                yield from map(remark_line, remarks)

    def _ending(self, record: RoundRecord) -> Iterator[str]:
        dealer = record.dealer.total
        if mine := record.seat_of(self._me):
            yield _own_ending(mine.hands[0], dealer)
        elif dealer > 21:
            yield f"The dealer went BUST ({dealer})."
        elif not record.seats:
            yield f"The dealer {'wins' if dealer == 21 else 'can only STAND'} ({dealer})."


def _own_ending(hand: HandRecord, dealer: int) -> str:
    match hand.outcome:
        case "push":
            return f"Push ({hand.total})."
        case "bust":
            return f"You went BUST ({hand.total})! The dealer wins ({dealer})."
        case "lose":
            return f"The dealer wins ({dealer})."
        case _ if dealer > 21 and hand.total != 21:
            return f"The dealer went BUST ({dealer}). You win ({hand.total})!"
        case _:
            return f"You win! ({hand.total})"
