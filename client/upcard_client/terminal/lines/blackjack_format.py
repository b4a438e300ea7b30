"""What line mode says at a blackjack table."""

from collections.abc import Iterator, Sequence

from upcard_client.output.wording import MOVE_KEYS, long_card, sentence
from upcard_client.session.narration import Remark
from upcard_client.session.questions import choices
from upcard_client.terminal.lines.generic_format import cards_of, remark_line
from upcard_protocol import events
from upcard_protocol.cards import Card
from upcard_protocol.events import DEALER, Event
from upcard_protocol.record import RoundRecord
from upcard_protocol.tally import Tally, result_of
from upcard_protocol.view import SeatView, TableView

_RESULT_LABELS = {1: "WIN ", -1: "LOSE", 0: "PUSH"}
_INDENT = " " * 10


def _score(total: int) -> str:
    return f"{total} (bust)" if total > 21 else str(total)


class BlackjackFormat:
    """Tells our own round in the fixed format that scripts read, and the rest as the log does."""

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._names: tuple[str, ...] = ()
        self._dealt: dict[int, list[Card]] = {}
        self._upcard_told = False
        self._hands_told: set[str] = set()

    def move_prompt(self) -> str:
        """The prompt for a move, with this session's round number."""
        return f": {self._tally.rounds + 1:02} :> "

    def tell(self, event: Event, remarks: Sequence[Remark], me: str) -> Iterator[str]:
        """The lines for one event, of which the log has these remarks."""
        match event:
            case events.RoundStarted():
                self._names, self._dealt, self._upcard_told = event.names, {}, False
                self._hands_told.clear()
            case events.Dealt(seat, card, total) if card and not remarks:
                yield from self._first_cards(seat, card, total, me)
            case events.RoundEnded(record):
                yield from self._results(record, remarks, me)
                return
            case events.Answered(name=name, timed_out=False) if name == me:
                return
            case events.Dealt() | events.HoleShown() if self._names == (me,):
                return  # alone, the next prompt or the result shows these cards
        yield from map(remark_line, remarks)

    def situation(self, view: TableView, seat: SeatView) -> Iterator[str]:
        """The lines that come before a question about our hand."""
        if not (seat.question and seat.question.is_turn):
            return
        if not self._upcard_told and view.dealer.cards:
            yield from self._upcard(view.dealer.cards[0], seat.name)
        index, options = seat.question.hand, seat.question.options
        if len(seat.hands) > 1:
            yield f":info:> Hand {index + 1} of {len(seat.hands)}."
        self._hands_told.add(line := f":play:> {cards_of(seat.hands[index].cards)}")
        yield line
        if seat.question.kind == "move" and options != ("hit", "stand"):
            *others, last = (
                option if option in MOVE_KEYS else f"{label} ({key})"
                for key, option, label in choices(seat.question)
            )
            yield (
                f":info:> You may {', '.join(others)} or {last}." if others else f":info:> {last}."
            )

    def _upcard(self, card: Card, me: str) -> Iterator[str]:
        self._upcard_told = True
        yield f":deal:> [:showing {long_card(card)}]"
        if me in self._names or not self._names:
            won, lost, pushed = self._tally.percentages()
            yield f":stat:> [:wins {won} % :losses {lost} % :pushes {pushed} %]"

    def _first_cards(self, seat: int, card: Card, total: int, me: str) -> Iterator[str]:
        if seat == DEALER:
            yield from self._upcard(card, me)
            return
        cards = self._dealt.setdefault(seat, [])
        cards.append(card)
        # Cards go round in seat order, so a seat's place among those dealt to gives its name.
        name = dict(zip(self._dealt, self._names, strict=False)).get(seat)
        if name and name != me and len(cards) > 1:
            held = f"has {cards_of(cards)}" if len(cards) == 2 else f"got {long_card(card)}"
            yield f":seat:> {name} {held}: {total}"

    def _results(self, record: RoundRecord, remarks: Sequence[Remark], me: str) -> Iterator[str]:
        results = {seat.name: told.text for seat, told in zip(record.seats, remarks, strict=True)}
        yield from (f":seat:> {text}" for name, text in results.items() if name != me)
        if (seat := record.seat_of(me)) is None:
            return
        for hand in seat.hands:
            line = f":play:> {cards_of(hand.cards)}"
            if line not in self._hands_told or len(seat.hands) > 1:
                yield line
            label = _RESULT_LABELS[result_of(hand)]
            scores = f"{_score(hand.total)} vs. Dealer: {_score(record.dealer.total)}"
            yield f":{label}:> Score: {scores}"
            yield f"{_INDENT}w/Dealer hand: {cards_of(record.dealer.cards)}"
        if seat.hands[0].bet:
            result = results[me].removeprefix("You: ")
            yield f":chip:> {sentence(result)}. You have {seat.chips} chips."
