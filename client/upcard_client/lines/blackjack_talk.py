"""What line mode says at a blackjack table."""

from collections.abc import Iterable, Iterator

from upcard_client.narration import Narrator, Remark
from upcard_client.wording import rank_and_suit, seat_result
from upcard_protocol.cards import Card
from upcard_protocol.events import (
    DEALER,
    Answered,
    Dealt,
    Event,
    HoleShown,
    RoundEnded,
    RoundStarted,
)
from upcard_protocol.record import RoundRecord, SeatRecord
from upcard_protocol.rules import Rules
from upcard_protocol.tally import RESULT_OF, Tally
from upcard_protocol.view import SeatView, TableView

_SUIT_NAMES = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
_RESULT_LABELS = {1: "WIN ", -1: "LOSE", 0: "PUSH"}
_INDENT = " " * 10


def long_card(card: Card) -> str:
    """`[k :of hearts]`."""
    rank, suit = rank_and_suit(card)
    return f"[{rank.lower()} :of {_SUIT_NAMES[suit]}]" if suit else rank


def remark_line(remark: Remark) -> str:
    """A line of the log, with its tag."""
    return f":{'chat' if remark.tone == 'chat' else 'info'}:> {remark.text}"


def _cards(cards: Iterable[object]) -> str:
    return f"[{' '.join(long_card(str(card)) for card in cards)}]"


def _score(total: int) -> str:
    return f"{total} (bust)" if total > 21 else str(total)


class BlackjackTalk:
    """Our own round in the fixed format, and everything else as the log has it."""

    def __init__(self, me: str) -> None:
        self._me = me
        self._narrator = Narrator(me, long_card)
        self._tally = Tally()
        self._names: tuple[str, ...] = ()
        self._dealt: dict[int, list[Card]] = {}
        self._upcard_told = False
        self._hands_told: set[str] = set()

    def move_prompt(self) -> str:
        """The prompt for a move, with this sitting's round number."""
        return f": {self._tally.rounds + 1:02} :> "

    def tell(self, event: Event, rules: Rules) -> Iterator[str]:
        """The lines for one event."""
        remarks = list(self._narrator.tell(event, rules))
        match event:
            case RoundStarted():
                self._names, self._dealt, self._upcard_told = event.names, {}, False
                self._hands_told.clear()
            case Dealt(seat, card, total) if card and not remarks:
                yield from self._first_cards(seat, card, total)
            case RoundEnded(record):
                yield from self._results(record)
                return
            case Answered(name=self._me, timed_out=False):
                return
            case Dealt() | HoleShown() if self._names == (self._me,):
                return  # alone, the next prompt or the result shows these cards
        yield from map(remark_line, remarks)

    def situation(self, view: TableView, seat: SeatView) -> Iterator[str]:
        """The lines that come before a question about our hand."""
        if not self._upcard_told and view.dealer.cards:
            yield from self._upcard(view.dealer.cards[0])
        assert seat.question is not None
        index, options = seat.question.hand, seat.question.options
        if len(seat.hands) > 1:
            yield f":info:> Hand {index + 1} of {len(seat.hands)}."
        self._hands_told.add(line := f":play:> {_cards(seat.hands[index].cards)}")
        yield line
        if seat.question.kind == "move" and options != ("hit", "stand"):
            yield f":info:> You may {', '.join(options[:-1])} or {options[-1]}."

    def _upcard(self, card: Card) -> Iterator[str]:
        self._upcard_told = True
        yield f":deal:> [:showing {long_card(card)}]"
        if self._me in self._names or not self._names:
            won, lost, pushed = self._tally.percentages()
            yield f":stat:> [:wins {won} % :losses {lost} % :pushes {pushed} %]"

    def _first_cards(self, seat: int, card: Card, total: int) -> Iterator[str]:
        if seat == DEALER:
            yield from self._upcard(card)
            return
        cards = self._dealt.setdefault(seat, [])
        cards.append(card)
        # Cards go round in seat order, so a seat's place among those dealt to gives its name.
        name = dict(zip(self._dealt, self._names, strict=False)).get(seat)
        if name and name != self._me and len(cards) > 1:
            held = f"has {_cards(cards)}" if len(cards) == 2 else f"got {long_card(card)}"
            yield f":seat:> {name} {held}: {total}"

    def _results(self, record: RoundRecord) -> Iterator[str]:
        for seat in record.seats:
            if seat.name != self._me:
                yield f":seat:> {seat.name}: {seat_result(seat, record)}"
        if mine := record.seat_of(self._me):
            yield from self._own_result(mine, record)

    def _own_result(self, seat: SeatRecord, record: RoundRecord) -> Iterator[str]:
        self._tally.add(seat)
        for hand in seat.hands:
            if (line := f":play:> {_cards(hand.cards)}") not in self._hands_told or seat.hands[1:]:
                yield line
            label = _RESULT_LABELS[RESULT_OF[hand.outcome]]
            scores = f"{_score(hand.total)} vs. Dealer: {_score(record.dealer.total)}"
            yield f":{label}:> Score: {scores}"
            yield f"{_INDENT}w/Dealer hand: {_cards(record.dealer.cards)}"
        if seat.hands[0].bet:
            yield f":chip:> {seat_result(seat, record).capitalize()}. You have {seat.chips} chips."
