"""What line mode says at a game that it does not know, all of it in the server's words."""

from collections.abc import Iterable, Iterator, Sequence

from upcard_client.output.wording import long_card
from upcard_client.session.narration import Remark
from upcard_protocol.events import Event, RoundEnded
from upcard_protocol.view import SeatView, TableView


def remark_line(remark: Remark) -> str:
    """A line of the log, with its tag."""
    return f":{'chat' if remark.tone == 'chat' else 'info'}:> {remark.text}"


def cards_of(cards: Iterable[object]) -> str:
    """`[[k :of hearts] [3 :of spades]]`."""
    return f"[{' '.join(long_card(str(card)) for card in cards)}]"


class GenericFormat:
    """The log as it is, and the cards before each question."""

    def move_prompt(self) -> str | None:
        """None, which means that the server's prompt is used."""
        return None

    def situation(self, view: TableView, seat: SeatView) -> Iterator[str]:
        """The lines that come before a question."""
        if view.phase == "result":
            return
        if view.dealer.cards:
            yield f":deal:> {cards_of(view.dealer.cards)}: {view.dealer.total}"
        yield from (f":play:> {cards_of(hand.cards)}: {hand.total}" for hand in seat.hands)

    def tell(self, event: Event, remarks: Sequence[Remark], me: str) -> Iterator[str]:
        """The lines for one event, of which the log has these remarks."""
        yield from map(remark_line, remarks)
        if isinstance(event, RoundEnded) and (seat := event.record.seat_of(me)) and seat.chips:
            yield f":chip:> You have {seat.chips} chips."
