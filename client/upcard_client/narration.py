"""Turns a table's events into the sentences of its log."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from upcard_client.proof import Verdict
from upcard_client.wording import seat_result, standing_line
from upcard_protocol import events
from upcard_protocol.cards import Card
from upcard_protocol.events import DEALER, Event
from upcard_protocol.record import SeatRecord
from upcard_protocol.rules import Rules
from upcard_protocol.tally import lead_of
from upcard_protocol.text import counted

Tone = Literal["plain", "quiet", "good", "bad", "notice", "chat", "alarm"]

SHUFFLING = "Shuffling deck."
PRACTICE = "This is a practice table: its cards are set in advance, and nothing is stored."

_SHUFFLE_REASONS = {
    "penetration": "The cut card came out.",
    "low": "Too few cards were left for another round.",
    "emptied": "The shoe ran dry in the last round.",
    "rules": "The table has new rules.",
    "voided": "The last round was voided.",
    "closed": "The table is closing.",
}
_CHANGES = {
    "sat": "sat down in seat {seat}",
    "queued": "joined the queue for a seat",
    "left": "left the seat",
    "dropped": "lost the link; the seat is kept",
    "returned": "reconnected",
    "sat_out": "sat out",
    "came_back": "came back",
}
_CHOICES = {
    ("move", "stand"): "stood",
    ("move", "split"): "split",
    ("move", "surrender"): "surrendered",
    ("insurance", "yes"): "took insurance",
    ("rebuy", "yes"): "bought back in",
    ("rematch", "yes"): "voted for a rematch",
}
_TIMED_OUT = {"move": " and stood", "bet": " and missed the round"}


class Remark(NamedTuple):
    """One line of the log."""

    text: str
    tone: Tone = "plain"


def verdict_remark(verdict: Verdict) -> Remark:
    """What we found of a shoe."""
    if verdict.result == "mismatch":
        return Remark(f"SHUFFLE MISMATCH: {verdict.detail}. Do not trust this server!", "alarm")
    return Remark(f"Last shoe {verdict.result}: {verdict.detail}.", "quiet")


def result_tone(seat: SeatRecord) -> Tone:
    """Whether a round went well for a seat."""
    result = seat.net if seat.hands[0].bet else lead_of(seat)
    return "good" if result > 0 else "bad" if result < 0 else "plain"


class Narrator:
    """Give it every event, in order. `card_name` is how the front end writes a card."""

    def __init__(self, me: str, card_name: Callable[[Card], str]) -> None:
        self._me = me
        self._card_name = card_name
        self._drawing: events.Answered | None = None
        self._dealer_cards = 0

    def tell(self, event: Event, rules: Rules) -> Iterator[Remark]:
        """What there is to say about this event."""
        match event:
            case events.RoundStarted():
                self._dealer_cards = 0
            case events.Shuffled(reason):
                yield Remark(SHUFFLING, "notice")
                every = f"It is shuffled every {counted(rules.shuffle_every, 'round')}."
                if why := every if reason == "rounds" else _SHUFFLE_REASONS.get(reason):
                    yield Remark(why, "quiet")
            case events.Refilled(new_deck):
                source = "a new deck is opened" if new_deck else "the discards are shuffled"
                yield Remark(f"The shoe is empty: {source}.", "notice")
            case events.Dealt():
                yield from self._card(event, rules)
            case events.HoleShown(card, total):
                self._dealer_cards += 1
                yield Remark(f"Dealer showed {self._card_name(card)}: {total}")
            case events.Peeked():
                yield Remark("Dealer peeked: no blackjack", "quiet")
            case events.DealerStood(total):
                yield Remark(f"Dealer stood on {total}")
            case events.Answered():
                yield from self._answer(event)
            case events.RoundEnded(record):
                for seat in record.seats:
                    tone = result_tone(seat) if seat.name == self._me else "plain"
                    yield Remark(f"{self._who(seat.name)}: {seat_result(seat, record)}", tone)
            case events.RoundVoided():
                yield Remark("The round was voided, and every bet went back.", "notice")
            case events.PlayerChanged(name, change, number) if change in _CHANGES:
                what = _CHANGES[change].format(seat=number)
                yield Remark(f"{self._who(name)} {what}", "quiet")
            case events.MatchStarted(rounds):
                text = f"A match of {counted(rounds, 'round')} begins. Everyone starts level."
                yield Remark(text, "notice")
            case events.MatchEnded(standings):
                yield Remark("The match is over.", "notice")
                yield from (Remark(standing_line(standing), "notice") for standing in standings)
            case events.Said(name, text):
                yield Remark(f"<{name}> {text}", "chat")
            case events.Announced(text):
                yield Remark(text, "notice")

    def _who(self, name: str) -> str:
        return "You" if name == self._me else name

    def _answer(self, answered: events.Answered) -> Iterator[Remark]:
        who, kind, choice = self._who(answered.name), answered.kind, answered.choice
        if answered.timed_out:
            yield Remark(f"{who} ran out of time{_TIMED_OUT.get(kind, '')}", "notice")
        elif kind == "bet":
            yield Remark(f"{who} bet {choice}", "quiet")
        elif choice in ("hit", "double"):
            self._drawing = answered
        elif what := _CHOICES.get((kind, str(choice))):
            yield Remark(f"{who} {what}")

    def _card(self, dealt: events.Dealt, rules: Rules) -> Iterator[Remark]:
        if dealt.card is None:
            return
        drew = f"drew {self._card_name(dealt.card)}: {dealt.total}"
        drew += ", bust" if dealt.total > 21 else ""
        if dealt.seat == DEALER:
            self._dealer_cards += 1
            if self._dealer_cards > 1 or rules.game == "duel":
                yield Remark(f"Dealer {drew}")
        elif drawing := self._drawing:
            self._drawing = None
            doubled = "doubled and " if drawing.choice == "double" else ""
            yield Remark(f"{self._who(drawing.name)} {doubled}{drew}")
