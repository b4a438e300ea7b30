"""What a table leaves to the kind of play that is going on at it, such as a match."""

from abc import ABC, abstractmethod

from upcard_protocol.view import MatchView, Standing
from upcard_server.game.round import Box, PersonId
from upcard_server.table.saved import MatchProgress
from upcard_server.table.seating import Player


class Format(ABC):
    """Says who is dealt in at one table, how bets are taken, and what happens after a round.

    The table calls the first group of methods for each round, in the order in which they stand.
    The defaults suit a format that is no contest.
    """

    is_contest = False

    @property
    @abstractmethod
    def is_awaited(self) -> bool:
        """Whether other tables are waiting for this one, so that even a lone player is timed."""

    @property
    def has_podium(self) -> bool:
        """Whether a podium is due before the next round."""
        return False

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

    @abstractmethod
    def end_round(self, people: list[PersonId], boxes: list[Box]) -> None:
        """These people's round is over. `boxes` are the hands that count, so none if voided."""

    def open_podium(self) -> None:
        """Ask whatever is asked on the podium. Called only if the format `has_podium`."""
        raise NotImplementedError

    def take_vote(self, person: PersonId, choice: str) -> None:
        """Take an answer to a question that `open_podium` asked."""
        raise NotImplementedError

    def close_podium(self, now: float) -> None:
        """Act on the answers, once they are all in."""
        raise NotImplementedError

    # At any time

    @abstractmethod
    def note_departure(self, person: PersonId) -> None:
        """This player no longer has a place at the table."""

    @abstractmethod
    def note_attendance(self) -> None:
        """Somebody may have come, gone or sat out."""

    @abstractmethod
    def standings(self) -> tuple[Standing, ...]:
        """The evening so far, as this table shows it."""

    def match_view(self) -> MatchView | None:
        """The match, as this table shows it."""
        return None

    def save(self) -> MatchProgress | None:
        """What has to be stored to go on after a restart."""
        return None
