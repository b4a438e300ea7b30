"""Wins, losses and pushes, counted by hand."""

from dataclasses import dataclass

from upcard_protocol.chips import Chips, Tenths, to_chips, to_tenths
from upcard_protocol.hands import Hand
from upcard_protocol.record import HandRecord, SeatRecord

RESULT_OF: dict[str, int] = {
    "blackjack": 1,
    "win": 1,
    "push": 0,
    "lose": -1,
    "bust": -1,
    "surrender": -1,
}
"""1 for a win, -1 for a loss and 0 for a push."""


def result_of(hand: Hand | HandRecord) -> int:
    """1, -1 or 0, as in `RESULT_OF`. An outcome that we do not know goes by what it paid."""
    return RESULT_OF.get(hand.outcome or "push", (hand.net > 0) - (hand.net < 0))


@dataclass
class Tally:
    """One player's results over some rounds."""

    rounds: int = 0
    wins: int = 0
    losses: int = 0
    pushes: int = 0
    net_tenths: Tenths = 0

    def add(self, seat: SeatRecord, own_chips: bool = True) -> None:
        """Count one more round. One for a tournament's chips adds nothing to the net."""
        results = [result_of(hand) for hand in seat.hands]
        self.rounds += 1
        self.wins += results.count(1)
        self.losses += results.count(-1)
        self.pushes += results.count(0)
        self.net_tenths += to_tenths(seat.net) if own_chips else 0

    @property
    def net(self) -> Chips:
        return to_chips(self.net_tenths)

    def percentages(self) -> tuple[str, str, str]:
        """Wins, losses and pushes, to two decimals; `0.00` before the first hand."""
        hands = self.wins + self.losses + self.pushes or 1
        won, lost, pushed = (
            f"{100 * n / hands:.2f}" for n in (self.wins, self.losses, self.pushes)
        )
        return won, lost, pushed


def lead_of(seat: SeatRecord) -> int:
    """The hands that a seat won in a round, less those that it lost."""
    return sum(result_of(hand) for hand in seat.hands)
