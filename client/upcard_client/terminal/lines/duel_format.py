"""What line mode says in the duel."""

from collections.abc import Iterator, Sequence

from upcard_client.session.narration import Remark
from upcard_client.terminal.lines.generic_format import remark_line
from upcard_protocol import events
from upcard_protocol.cards import VALUE
from upcard_protocol.events import DEALER, Event
from upcard_protocol.record import HandRecord, RoundRecord
from upcard_protocol.view import SeatView, TableView

_RULE = "-" * 13


class DuelFormat:
    """The duel, turn by turn. Totals are those before the draw."""

    def __init__(self) -> None:
        self._hitting = False
        self._any_turn_told = False

    def move_prompt(self) -> str:
        """The prompt for a move."""
        return "What would you like to do? Hit or Stand? "

    def situation(self, _view: TableView, seat: SeatView) -> Iterator[str]:
        """The line that comes before the prompt."""
        if seat.question and seat.question.is_turn:
            yield f"You have total {seat.hands[0].total}"

    def tell(self, event: Event, remarks: Sequence[Remark], me: str) -> Iterator[str]:
        """The lines for one event, of which the log has these remarks."""
        match event:
            case events.TurnStarted(turn):
                if self._any_turn_told:
                    yield ""
                yield from (_RULE, f"Turn {turn}", _RULE)
                self._any_turn_told = True
            case events.DealerStood(total):
                yield from (f"The dealer has total {total}", "The dealer STANDS")
            case events.Dealt(seat, card, total) if seat == DEALER and card:
                yield f"The dealer has total {total - VALUE[card]}"
                yield f"The dealer HITS and draws {card}"
            case events.Answered(name=name, kind="move", choice=choice) if name == me:
                self._hitting = choice == "hit"
                if not self._hitting:
                    yield "You STAND"
            case events.Dealt(card=card) if self._hitting:
                self._hitting = False
                yield f"You HIT and draw {card}"
            case events.RoundEnded(record):
                results = zip(record.seats, remarks, strict=True)
                yield from (remark_line(told) for seat, told in results if seat.name != me)
                yield from self._ending(record, me)
            case _:
                yield from map(remark_line, remarks)

    def _ending(self, record: RoundRecord, me: str) -> Iterator[str]:
        dealer = record.dealer.total
        if mine := record.seat_of(me):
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
