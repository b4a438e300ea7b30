"""Checks each shoe against the hash that the server published before the betting."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from upcard_protocol import events
from upcard_protocol.cards import DECK, Card
from upcard_protocol.events import DEALER, Event
from upcard_protocol.hands import Hand
from upcard_protocol.messages import State
from upcard_protocol.record import DealerRecord, HandRecord
from upcard_protocol.shuffle import Shuffle, commitment_to
from upcard_protocol.view import TableView

_MAX_CARDS_IN_A_ROUND = 600


@dataclass(frozen=True)
class Verdict:
    """The result of checking one shoe's shuffle."""

    result: Literal["verified", "not checked", "mismatch"]
    detail: str


@dataclass
class _SeenShoe:
    commitment: str
    decks: int
    cards: dict[int, Card] = field(default_factory=dict)
    """The cards that we saw, by their place in the order of drawing."""
    last_round_at: int = 0
    interrupted: bool = False
    """Frames were missed, so cards may have been shown that are not in `cards`."""
    has_mismatch: bool = False


class ShoeCheck:
    """Call `follow` with every state. It counts the cards itself, and trusts no stated position."""

    def __init__(self) -> None:
        self.verdict: Verdict | None = None
        """The latest, except that a mismatch is never forgotten."""
        self._shoe: _SeenShoe | None = None
        self._expected_frame: tuple[str, int] | None = None
        self._position: int | None = None
        self._hole_position = 0
        self._on_table: defaultdict[int, list[Card]] | None = None
        self._has_bet = self._shuffled_after_bet = False
        self._found: list[Verdict] = []

    def lose_track(self) -> None:
        """Note that states may be missed before the next one, as when the link goes down."""
        self._expected_frame = None

    def follow(self, state: State, me: str) -> list[Verdict]:
        """Take in a state, and return any verdicts that it leads to for the player called `me`."""
        view, self._found = state.view, []
        if not view.rules.known:  # an unknown rule's draws could look like cheating
            self._shoe = self._expected_frame = None
            return []
        if self._expected_frame != (view.name, state.sequence):
            self._catch_up(view, state.events)
        self._expected_frame = (view.name, state.sequence + 1)
        for event in state.events:
            if isinstance(event, events.Shuffled):
                self._change_shoe(event, view)
            elif self._shoe:
                self._follow_event(event, self._shoe, me)
        if self._shoe:
            self._check_view(view, self._shoe)
        return self._found

    def _catch_up(self, view: TableView, told: Iterable[Event]) -> None:
        self._position = self._on_table = None
        self._has_bet = self._shuffled_after_bet = False
        shuffle = next((each for each in told if isinstance(each, events.Shuffled)), None)
        if shuffle:
            commitment = commitment_to(shuffle.old_secret) if shuffle.old_secret else None
        else:
            commitment = view.shoe.commitment if view.shoe else None
        if self._shoe and self._shoe.commitment == commitment:
            self._shoe.interrupted = True
            return
        if self._shoe and self._shoe.cards:
            self._report(Verdict("not checked", "we did not stay to see its secret"))
        self._shoe = _SeenShoe(commitment, view.rules.decks) if commitment and not shuffle else None

    def _follow_event(self, event: Event, shoe: _SeenShoe, me: str) -> None:
        match event:
            case events.RoundStarted():
                self._start_round(event, shoe, me)
            case events.Answered(name=name, kind="bet") if name == me:
                self._has_bet, self._shuffled_after_bet = True, False
            case events.PlayerChanged(name, "took_back") if name == me:
                self._has_bet = False
        if self._position is None or self._on_table is None:
            return
        match event:
            case events.Dealt(seat, card):
                if card:
                    shoe.cards[self._position] = card
                    insort(self._on_table[seat], card)
                else:
                    self._hole_position = self._position
                self._position += 1
            case events.HoleShown(card):
                shoe.cards[self._hole_position] = card
                insort(self._on_table[DEALER], card)
            case events.RoundEnded(record):
                self._check_hands(DEALER, [record.dealer])
                for played in record.seats:
                    self._check_hands(played.seat, played.hands)
            case events.RoundVoided():
                self._on_table = None

    def _start_round(self, started: events.RoundStarted, shoe: _SeenShoe, me: str) -> None:
        expected = started.position if self._position is None else self._position
        if started.position != expected or not 0 <= expected <= len(DECK) * shoe.decks:
            self._report_mismatch("cards went missing between rounds")
        if self._shuffled_after_bet and me in started.names:
            self._report_mismatch("the shoe was changed after your bet")
        self._position = shoe.last_round_at = started.position
        self._on_table = defaultdict(list)
        self._has_bet = self._shuffled_after_bet = False

    def _check_view(self, view: TableView, shoe: _SeenShoe) -> None:
        if view.shoe is None or view.shoe.commitment != shoe.commitment:
            self._report_mismatch("the shoe was changed without a shuffle")
        if view.phase == "playing":
            self._check_hands(DEALER, [view.dealer])
            for seat in view.seats:
                self._check_hands(seat.number, seat.hands)

    def _check_hands(self, seat: int, hands: Iterable[Hand | HandRecord | DealerRecord]) -> None:
        cards = sorted(str(card) for hand in hands for card in hand.cards)
        if self._on_table is not None and cards != self._on_table[seat]:
            self._report_mismatch("a hand does not hold the cards that were dealt to it")

    def _change_shoe(self, shuffled: events.Shuffled, view: TableView) -> None:
        if self._shoe and not self._shoe.has_mismatch:
            self._report(_verdict_on(self._shoe, shuffled.old_secret))
        elif shuffled.old_secret and not self._shoe:
            self._report(Verdict("not checked", "it was dealt before we came"))
        self._shoe = (
            _SeenShoe(shuffled.commitment, view.rules.decks) if shuffled.commitment else None
        )
        self._position = view.rules.burn
        self._shuffled_after_bet = self._has_bet and view.rules.betting
        # Empty, not None: any card still in play after a shuffle was not dealt from this shoe.
        self._on_table = defaultdict(list)

    def _report_mismatch(self, detail: str) -> None:
        if self._shoe and not self._shoe.has_mismatch:
            self._shoe.has_mismatch = True
            self._report(Verdict("mismatch", detail))

    def _report(self, verdict: Verdict) -> None:
        self._found.append(verdict)
        if not (self.verdict and self.verdict.result == "mismatch"):
            self.verdict = verdict


def _verdict_on(shoe: _SeenShoe, secret: bytes | None) -> Verdict:
    if secret is None:
        return Verdict("not checked", "the server kept its secret")
    if commitment_to(secret) != shoe.commitment:
        return Verdict("mismatch", "its secret is not the one that was promised")
    if not shoe.cards:
        return Verdict("not checked", "we saw no whole round of it")
    if max(shoe.cards) > len(DECK) * shoe.decks + _MAX_CARDS_IN_A_ROUND:
        return Verdict("mismatch", "it dealt more cards than it could hold")
    order = Shuffle(secret, shoe.decks)
    for position in range(max(shoe.cards) + 1):
        if position == shoe.last_round_at:
            order.begin_round()
        card = order.draw()
        if (dealt := shoe.cards.get(position, card)) != card:
            return Verdict("mismatch", f"card {position + 1} should have been {card}, not {dealt}")
    in_order = f"{len(shoe.cards)} cards that we saw were in the promised order"
    if shoe.interrupted:
        return Verdict("not checked", f"we missed part of it, though {in_order}")
    return Verdict("verified", f"all {in_order}")
