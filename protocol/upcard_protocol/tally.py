"""Wins, losses and pushes, counted by hand."""

from dataclasses import dataclass

from upcard_protocol.chips import Chips, Tenths, to_chips, to_tenths
from upcard_protocol.hands import Outcome
from upcard_protocol.record import SeatRecord

RESULT_OF: dict[Outcome, int] = {
    "blackjack": 1,
    "win": 1,
    "push": 0,
    "lose": -1,
    "bust": -1,
    "surrender": -1,
}
"""1 for a win, -1 for a loss and 0 for a push."""


@dataclass
class Tally:
    """One player's results over some rounds."""

    rounds: int = 0
    wins: int = 0
    losses: int = 0
    pushes: int = 0
    net_tenths: Tenths = 0

    def add(self, seat: SeatRecord) -> None:
        """Count one more round."""
        results = [RESULT_OF[hand.outcome] for hand in seat.hands]
        self.rounds += 1
        self.wins += results.count(1)
        self.losses += results.count(-1)
        self.pushes += results.count(0)
        self.net_tenths += to_tenths(seat.net)

    @property
    def net(self) -> Chips:
        """Net winnings."""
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
    return sum(RESULT_OF[hand.outcome] for hand in seat.hands)
