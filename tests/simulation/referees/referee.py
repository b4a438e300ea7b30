"""What every referee is told."""

from collections import Counter

from tests.simulation.evidence import Requests, Stored
from upcard_protocol.commands import Command
from upcard_protocol.messages import Party, State
from upcard_protocol.view import Question, TableView


class Referee:
    """Holds a run to one group of rules, and raises `AssertionError` when one is broken.

    Each commit is reported before any frame that shows it.
    """

    def __init__(self, requests: Requests, sights: Counter[str]) -> None:
        self.requests = requests
        self.sights = sights

    def restarted(self) -> None:
        pass

    def sent(self, who: str, command: Command) -> None:
        """Somebody's command is about to reach the server."""

    def answered(self, who: str, table: str, question: Question, choice: str | int) -> None:
        """The server has taken a first answer to this question."""

    def committed(self, before: Stored, after: Stored, now: float) -> None:
        pass

    def shown(self, state: State, earlier: TableView | None, stored: Stored) -> None:
        """A table has sent a new state. `earlier` is its last, unless a restart came between."""

    def told(self, party: Party, stored: Stored) -> None:
        pass
