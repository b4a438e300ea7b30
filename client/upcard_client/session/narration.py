"""Turns a table's events into the sentences of its log."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple, assert_never, get_args

from upcard_client.output.standings import standing_line
from upcard_client.session.race import race_at
from upcard_client.session.shuffle_check import Verdict
from upcard_protocol import events
from upcard_protocol.cards import Card
from upcard_protocol.events import DEALER, Event
from upcard_protocol.lessons import house_rules
from upcard_protocol.messages import Claim
from upcard_protocol.record import SeatRecord
from upcard_protocol.rules import GAMES, Rules
from upcard_protocol.tally import lead_of
from upcard_protocol.text import counted
from upcard_protocol.view import QuestionKind, SeatView, TableView
from upcard_protocol.words import seat_result

Tone = Literal["plain", "quiet", "good", "bad", "notice", "chat", "alarm"]
Place = Literal["log", "news", "felt", "own"]
"""Where the full screen puts a remark; line mode prints all.

`news` stands out for a while before it joins the log. What the `felt` shows already is kept only
for those who look back. Chat and the like have their `own` place, and are not logged.
"""

PRACTICE = "This is a practice table: its cards are set in advance, and nothing is stored."

_SHUFFLE_REASONS = {
    "penetration": "The cut card came out.",
    "low": "Too few cards were left for another round.",
    "emptied": "The shoe ran dry in the last round.",
    "rules": "The table has new rules.",
    "voided": "The last round was voided.",
    "restart": "The server has restarted.",
    "closed": "The table is closing.",
}
_CHANGES = {
    "sat": "sat down in seat {seat}",
    "queued": "joined the queue for a seat",
    "left": "left the seat",
    "dropped": "disconnected; the seat is kept",
    "returned": "reconnected",
    "sat_out": "sat out",
    "came_back": "came back",
    "took_back": "took back the bet",
}
_CHOICES = {
    ("move", "stand"): "stood",
    ("move", "split"): "split",
    ("move", "surrender"): "surrendered",
    ("insurance", "yes"): "took insurance",
    ("surrender", "yes"): "surrendered",
    ("rebuy", "yes"): "bought back in",
    ("rematch", "yes"): "voted for a rematch",
}
_TIMED_OUT = {"move": " and stood", "bet": " and missed the round"}


class Remark(NamedTuple):
    """One line of the log."""

    text: str
    tone: Tone = "plain"
    place: Place = "log"


def verdict_remark(verdict: Verdict) -> Remark:
    if verdict.result == "mismatch":
        return Remark(f"SHUFFLE MISMATCH: {verdict.detail}. Do not trust this server!", "alarm")
    return Remark(f"Last shoe {verdict.result}: {verdict.detail}.", "quiet")


def result_tone(seat: SeatRecord) -> Tone:
    result = seat.net if seat.hands[0].bet or seat.net else lead_of(seat)
    return "good" if result > 0 else "bad" if result < 0 else "plain"


def sitting_out_words(seat: SeatView, view: TableView) -> str:
    """Says that we are sitting out, and why if it was not our choice."""
    if race_at(view):
        return "The table bets the minimum and stands for you."
    if seat.sat_out_by == "vote":
        return "You are sitting this match out."
    why = {"clock": " Your time ran out.", "host": " The host sat you out."}
    return f"You are sitting out.{why.get(seat.sat_out_by or '', '')}"


def rules_words(view: TableView) -> list[str]:
    return [f"This table: {view.summary}.", *(house_rules(view.rules) if view.rules.known else ())]


def claim_words(claim: Claim) -> str:
    """For the host: somebody wants their name on another device."""
    doubt = f", but {claim.name} is still connected" if claim.connected else ""
    return f"Somebody at {claim.address} says that they are {claim.name}{doubt}."


def _results(ended: events.RoundEnded, rules: Rules) -> Sequence[str]:
    """Each seat's result. A round that we missed comes without words."""
    record = ended.record
    if len(ended.results) == len(record.seats):
        return ended.results
    return [seat_result(seat, record, rules) for seat in record.seats]


class Narrator:
    """Call `tell` with every event, in order. `card_name` is how the front end writes a card."""

    def __init__(self, card_name: Callable[[Card], str]) -> None:
        self._me = ""
        self._card_name = card_name
        self._drawing: events.Answered | None = None
        self._dealer_cards = 0
        self._vacated: int | None = None
        """The seat that we have just left."""

    def tell(self, event: Event, rules: Rules, me: str) -> Iterator[Remark]:
        """What there is to say about this event, to the player called `me`."""
        self._me = me
        match event:
            case events.RoundStarted():
                self._dealer_cards, self._vacated = 0, None
            case events.Shuffled(reason):
                yield Remark("Shuffling deck.", "notice")
                span = "round" if rules.shuffle_every == 1 else f"{rules.shuffle_every} rounds"
                every = f"It is shuffled every {span}."
                if why := every if reason == "rounds" else _SHUFFLE_REASONS.get(reason):
                    yield Remark(why, "quiet")
            case events.Refilled(new_deck):
                source = "a new deck is opened" if new_deck else "the discards are shuffled"
                yield Remark(f"The shoe is empty: {source}.", "notice")
            case events.Dealt():
                yield from self._card(event, rules)
            case events.HoleShown(card, total):
                self._dealer_cards += 1
                yield Remark(f"Dealer showed {self._card_name(card)}: {total}", place="felt")
            case events.Peeked():
                yield Remark("Dealer peeked: no blackjack", "quiet")
            case events.DealerStood(total):
                yield Remark(f"Dealer stood on {total}")
            case events.Answered():
                yield from self._answer(event)
            case events.RoundEnded(record):
                for seat, result in zip(record.seats, _results(event, rules), strict=True):
                    tone = result_tone(seat) if seat.name == self._me else "plain"
                    place: Place = "felt" if event.results else "log"
                    yield Remark(f"{self._who(seat.name)}: {result}", tone, place)
            case events.RoundVoided():
                yield Remark("The round was voided, and every bet went back.", "notice")
            case events.PlayerChanged(name, "returned") if name == me:
                pass  # the session has already said "Reconnected."
            case events.PlayerChanged(_, change) if change in _CHANGES:
                yield from self._change(event)
            case events.MatchStarted(rounds):
                text = f"A match of {counted(rounds, 'round')} begins. Everyone starts level."
                yield Remark(text, "notice")
            case events.MatchEnded(standings):
                yield Remark("The match is over.", "notice")
                for standing in standings:
                    yield Remark(standing_line(standing), "notice", "own")
            case events.Said(name, text):
                yield Remark(f"<{name}> {text}", "chat", "own")
            case events.Reacted(name, reaction):
                yield Remark(f"<{name}> *{reaction}*", "chat", "own")
            case events.Renamed(old, new):
                who = "You are" if new == me else f"{old} is"
                yield Remark(f"{who} now called {new}.", "notice")
            case events.Announced(text):
                yield Remark(text, "notice", "news")
            case events.TurnStarted() | events.PlayerChanged():
                pass
            case _:
                assert_never(event)

    def _who(self, name: str) -> str:
        return "You" if name == self._me else name

    def _change(self, changed: events.PlayerChanged) -> Iterator[Remark]:
        name, change, seat = changed.name, changed.change, changed.seat
        yield Remark(f"{self._who(name)} {_CHANGES[change].format(seat=seat)}", "quiet")
        if name == self._me:
            self._vacated = seat if change == "left" else None
        elif change == "sat" and seat == self._vacated:
            text = f"{name} has your seat now. Your chips are kept: type /sit to play again."
            yield Remark(text, "notice")

    def _answer(self, answered: events.Answered) -> Iterator[Remark]:
        who, kind, choice = self._who(answered.name), answered.kind, answered.choice
        if answered.timed_out:
            why = "got skipped" if answered.skipped else "ran out of time"
            then = f" and bet {choice}" if kind == "bet" and choice else _TIMED_OUT.get(kind, "")
            yield Remark(f"{who} {why}{then}", "notice")
        elif kind == "bet":
            yield Remark(f"{who} bet {choice}", "quiet", "felt")
        elif kind == "move" and choice in ("hit", "double"):
            self._drawing = answered
        elif what := _CHOICES.get((kind, str(choice))):
            yield Remark(f"{who} {what}")
        elif kind == "move" or kind not in get_args(QuestionKind):
            yield Remark(f"{who} chose {choice}")

    def _card(self, dealt: events.Dealt, rules: Rules) -> Iterator[Remark]:
        if dealt.card is None:
            return
        drew = f"drew {self._card_name(dealt.card)}: {dealt.total}"
        drew += ", bust" if dealt.total > 21 and rules.game in GAMES else ""
        if dealt.seat == DEALER:
            self._dealer_cards += 1
            if self._dealer_cards > 1 or rules.game != "blackjack":
                yield Remark(f"Dealer {drew}", place="felt")
        elif drawing := self._drawing:
            self._drawing = None
            doubled = "doubled and " if drawing.choice == "double" else ""
            yield Remark(f"{self._who(drawing.name)} {doubled}{drew}")
