"""The round record: what `--json` prints and what history keeps."""

from typing import Annotated

from msgspec import Meta

from upcard_protocol.cards import Card, RankCounts
from upcard_protocol.chips import Chips
from upcard_protocol.hands import Move, Outcome
from upcard_protocol.wire import Value

RecordedCards = tuple[Card | Annotated[int, Meta(ge=1, le=11)], ...]
"""Cards in the order drawn; in the duel, numbers."""


class HandRecord(Value, frozen=True):
    """One settled hand."""

    cards: RecordedCards
    total: int
    bet: int
    outcome: Outcome
    net: Chips
    splits: int = 0
    """How many of the seat's splits were made while this hand was being played."""


class SeatRecord(Value, frozen=True):
    """One seat's round. `net` includes insurance, and `chips` is the balance afterwards."""

    seat: int
    name: str
    moves: tuple[Move, ...]
    insurance: Chips
    net: Chips
    chips: Chips
    hands: Annotated[tuple[HandRecord, ...], Meta(min_length=1)]
    rebuys: int = 0
    """All of this player's rebuys at this table so far."""


class DealerRecord(Value, frozen=True):
    """The dealer's final hand."""

    cards: RecordedCards
    total: int


class RoundRecord(Value, frozen=True):
    """One finished round."""

    table: str
    round: int
    shuffled: bool
    dealer: DealerRecord
    seats: tuple[SeatRecord, ...]
    seen: RankCounts | None = None
    """Cards shown since the shuffle, as they stood after the deal. None if the shoe ran dry."""
    shoe: str | None = None
    """The commitment to the shoe that was dealt from."""

    def seat_of(self, name: str) -> SeatRecord | None:
        """This player's part in the round, if they were dealt in."""
        return next((seat for seat in self.seats if seat.name == name), None)
