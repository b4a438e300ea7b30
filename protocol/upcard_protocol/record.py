"""The round record: what `--json` prints and what history keeps."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from upcard_protocol.cards import Card, RankCounts
from upcard_protocol.chips import Chips
from upcard_protocol.tournament import TournamentHand
from upcard_protocol.wire import Count, Value

RecordedCards = tuple[Card | Annotated[int, Meta(ge=1, le=11)], ...]
"""Cards in the order drawn; in the duel, numbers."""


class HandRecord(Value, frozen=True):
    """One settled hand."""

    cards: RecordedCards
    total: Count
    bet: Count
    outcome: str
    net: Chips
    splits: Count = 0
    """How many of the seat's splits were made while this hand was being played."""


class SeatRecord(Value, frozen=True):
    """One seat's round. `net` includes insurance, and `chips` is the balance afterwards."""

    seat: int
    name: str
    moves: tuple[str, ...]
    insurance: Chips
    net: Chips
    chips: Chips
    hands: Annotated[tuple[HandRecord, ...], Meta(min_length=1)]
    rebuys: Count = 0
    """All of this player's rebuys at this table so far."""

    @property
    def first_bet(self) -> int:
        """What the seat bet before the deal, in chips."""
        stakes = len(self.hands) + self.moves.count("double")
        return sum(hand.bet for hand in self.hands) // stakes


class DealerRecord(Value, frozen=True):
    """The dealer's final hand."""

    cards: RecordedCards
    total: Count


class RoundRecord(Value, frozen=True):
    """One finished round."""

    table: str
    round: Count
    shuffled: bool
    dealer: DealerRecord
    seats: tuple[SeatRecord, ...]
    seen: RankCounts | None = None
    """Cards shown since the shuffle, as they stood after the deal. None if the shoe ran dry."""
    shoe: str | None = None
    """The commitment to the shoe that was dealt from."""
    decisions: str = ""
    """Every seat's decisions in order, for `read_decisions`. Release 1.0 and the duel give none."""
    tournament: TournamentHand | None = None
    """If set, play began at its button, and `chips` are the tournament's."""

    def seat_of(self, name: str) -> SeatRecord | None:
        """This player's part in the round, if they were dealt in."""
        return next((seat for seat in self.seats if seat.name == name), None)

    def with_name(self, seat: int, name: str) -> "RoundRecord":
        seats = (replace(each, name=name) if each.seat == seat else each for each in self.seats)
        return replace(self, seats=tuple(seats))
