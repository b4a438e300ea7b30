"""What a table leaves to the kind of play that is going on at it, such as a match."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import NamedTuple

from upcard_protocol.tournament import TournamentHand, TournamentView
from upcard_protocol.view import MatchView, Standing
from upcard_server.game.round import Box, PersonId
from upcard_server.table.saved import MatchProgress
from upcard_server.table.seating import Player

MAX_QUEUED = 50


class Scoreboard(NamedTuple):
    """The fields of a table's view that depend on the rest of its pit."""

    standings: tuple[Standing, ...]
    ranked: int
    copies: int
    match: MatchView | None
    tournament: TournamentView | None


class Format(ABC):
    """Says who is dealt in at one table, how bets are taken, and what happens after a round.

    The table calls the first group of methods for each round, in the order in which they stand.
    The defaults suit a format that is no contest.
    """

    is_contest = False
    is_tournament = False
    """There the draw gives out the seats, and whoever has one bets on every hand, even if away."""

    @abstractmethod
    def dealt_in(self) -> list[Player]:
        """Who may play the next round, in the order in which they would be dealt to."""

    @abstractmethod
    def successor(self) -> "Format":
        """The format of the next round, which is this one until it is over."""

    @abstractmethod
    def admit(self, person: PersonId) -> None:
        """Get a player's chips ready, before they are asked for a bet or dealt to."""

    @abstractmethod
    def ask_for_bets(self, undecided: list[Player]) -> None:
        """Ask any of these players for a bet or a rebuy. The deal waits for every open question."""

    @abstractmethod
    def count_rebuy(self, person: PersonId) -> None:
        """Add a rebuy to the standings."""

    def tournament_hand(self) -> TournamentHand | None:
        """What the record of the round about to be dealt says of its tournament."""
        return None

    @abstractmethod
    def end_round(self, people: list[PersonId], boxes: list[Box], now: float) -> None:
        """These people's round is over. `boxes` are the hands that count, so none if voided."""

    @abstractmethod
    def open_podium(self) -> None:
        """Ask whatever is asked on the podium, if the format `has_podium`."""

    @abstractmethod
    def take_vote(self, person: PersonId, choice: str) -> None:
        """Take an answer to a question that `open_podium` asked."""

    def leave_podium(self, now: float) -> bool:
        """Whether play goes on, now that nobody on the podium is being asked anything."""
        return False

    # At any time

    @property
    @abstractmethod
    def is_awaited(self) -> bool:
        """Whether others are waiting for this table, so that even a lone player is timed."""

    @property
    def has_podium(self) -> bool:
        """Whether a podium is due before the next round."""
        return False

    @property
    def seals_bets(self) -> bool:
        """Whether the bets on the next round are secret until its deal."""
        return False

    @property
    def max_queued(self) -> float:
        return MAX_QUEUED

    def holds(self, person: PersonId) -> bool:
        """Whether this person has to stay at the table."""
        return False

    @abstractmethod
    def arrange(self, in_round: Collection[int]) -> None:
        """Bring the seats up to date. Those `in_round` stay as they are."""

    @abstractmethod
    def note_attendance(self, now: float) -> None:
        """Somebody may have come, gone or sat out."""

    @abstractmethod
    def scoreboard(self) -> Scoreboard:
        """The standings and any contest, as this table shows them."""

    def save(self) -> MatchProgress | None:
        """What the table has to store, to go on after a restart."""
        return None
