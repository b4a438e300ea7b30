"""What line mode says at each game. Scripts read the formats of blackjack and the duel."""

from collections.abc import Iterable, Iterator, Sequence

from upcard_client.output.wording import MOVE_KEYS, long_card, sentence
from upcard_client.session.narration import Remark
from upcard_client.session.questions import choices
from upcard_client.session.race import button_words, contender, race_at
from upcard_protocol import events
from upcard_protocol.cards import VALUE, Card
from upcard_protocol.events import DEALER, Event, RoundEnded
from upcard_protocol.record import HandRecord, RoundRecord
from upcard_protocol.tally import Tally, result_of
from upcard_protocol.text import either
from upcard_protocol.view import SeatView, TableView

_RESULT_LABELS = {1: "WIN ", -1: "LOSE", 0: "PUSH"}
_INDENT = " " * 10
_RULE = "-" * 13


def remark_line(remark: Remark) -> str:
    return f":{'chat' if remark.tone == 'chat' else 'info'}:> {remark.text}"


def race_lines(view: TableView, me: str) -> Iterator[str]:
    """Where a tournament stands, before a hand and after a table's last."""
    tournament, race = view.tournament, race_at(view)
    if tournament and not tournament.stage:
        yield tournament.headline
    if race is None or not (race.is_over or view.phase == "betting"):
        return
    if not race.is_over:  # the server announces the result
        yield f"{race.headline}. {button_words(view, race, me)}"
    yield ", ".join(f"{c.name} {'is out' if c.out else c.chips}" for c in race.contenders) + "."
    if mine := contender(race, me):
        yield f"Your standing: {mine.standing}."
    if tournament and tournament.may_pick and not view.seat_of(me):
        yield "Type /pick NAME for your champion, /follow to watch, or /sit to play freely."


def _cards_of(cards: Iterable[object]) -> str:
    """`[[k :of hearts] [3 :of spades]]`."""
    return f"[{' '.join(long_card(str(card)) for card in cards)}]"


def _score(total: int) -> str:
    return f"{total} (bust)" if total > 21 else str(total)


class LineFormat:
    """For a game that we do not know: the log as it is, and the cards before each question."""

    def move_prompt(self) -> str | None:
        """The prompt for a move, or None to use the server's."""
        return None

    def situation(self, view: TableView, seat: SeatView) -> Iterator[str]:
        """The lines that come before a question."""
        if view.phase == "result":
            return
        if view.dealer.cards:
            yield f":deal:> {_cards_of(view.dealer.cards)}: {view.dealer.total}"
        yield from (f":play:> {_cards_of(hand.cards)}: {hand.total}" for hand in seat.hands)

    def tell(self, event: Event, remarks: Sequence[Remark], me: str) -> Iterator[str]:
        """The lines for one event, of which the log has these remarks."""
        yield from map(remark_line, remarks)
        if isinstance(event, RoundEnded) and (seat := event.record.seat_of(me)) and seat.chips:
            yield f":chip:> You have {seat.chips} chips."


class BlackjackFormat(LineFormat):
    """Tells our own round in the fixed format that scripts read, and the rest as the log does."""

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._names: tuple[str, ...] = ()
        self._dealt: dict[int, list[Card]] = {}
        self._upcard_told = False
        self._hands_told: set[str] = set()

    def move_prompt(self) -> str:
        return f": {self._tally.rounds + 1:02} :> "

    def tell(self, event: Event, remarks: Sequence[Remark], me: str) -> Iterator[str]:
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
        if not (seat.question and seat.question.is_turn):
            return
        if not self._upcard_told and view.dealer.cards:
            yield from self._upcard(view.dealer.cards[0], seat.name)
        index, options = seat.question.hand, seat.question.options
        if len(seat.hands) > 1:
            yield f":info:> Hand {index + 1} of {len(seat.hands)}."
        self._hands_told.add(line := f":play:> {_cards_of(seat.hands[index].cards)}")
        yield line
        if seat.question.kind == "move" and options != ("hit", "stand"):
            offers = [
                option if option in MOVE_KEYS else f"{label} ({key})"
                for key, option, label in choices(seat.question)
            ]
            yield f":info:> {'You may ' if offers[1:] else ''}{either(offers)}."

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
            held = f"has {_cards_of(cards)}" if len(cards) == 2 else f"got {long_card(card)}"
            yield f":seat:> {name} {held}: {total}"

    def _results(self, record: RoundRecord, remarks: Sequence[Remark], me: str) -> Iterator[str]:
        results = {seat.name: told.text for seat, told in zip(record.seats, remarks, strict=True)}
        yield from (f":seat:> {text}" for name, text in results.items() if name != me)
        if (seat := record.seat_of(me)) is None:
            return
        for hand in seat.hands:
            line = f":play:> {_cards_of(hand.cards)}"
            if line not in self._hands_told or len(seat.hands) > 1:
                yield line
            label = _RESULT_LABELS[result_of(hand)]
            scores = f"{_score(hand.total)} vs. Dealer: {_score(record.dealer.total)}"
            yield f":{label}:> Score: {scores}"
            yield f"{_INDENT}w/Dealer hand: {_cards_of(record.dealer.cards)}"
        if seat.hands[0].bet:
            result = results[me].removeprefix("You: ")
            yield f":chip:> {sentence(result)}. You have {seat.chips} chips."


class DuelFormat(LineFormat):
    """The duel, turn by turn. A total is told before the card that is drawn to it."""

    def __init__(self) -> None:
        self._hitting = False
        self._any_turn_told = False

    def move_prompt(self) -> str:
        return "What would you like to do? Hit or Stand? "

    def situation(self, view: TableView, seat: SeatView) -> Iterator[str]:
        if seat.question and seat.question.is_turn:
            yield f"You have total {seat.hands[0].total}"

    def tell(self, event: Event, remarks: Sequence[Remark], me: str) -> Iterator[str]:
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
