"""Hands what a guest's journal should keep to whoever writes it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from upcard_protocol.events import Event, MatchEnded, Renamed
from upcard_protocol.messages import Greeting, Party
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.tournament import TournamentResult
from upcard_protocol.view import TableView

RecordHook = Callable[[str, RoundRecord, Rules], None]
"""Called with a server's id, a round of ours and its rules. The same round may come twice."""
EventHook = Callable[[str, TableView, MatchEnded | TournamentResult | Renamed], None]
"""Called with a server's id, our view, and a contest's end or a change of name."""


class JournalHooks(NamedTuple):
    """The two callbacks. Neither is called for a server that stores nothing itself."""

    record: RecordHook | None = None
    event: EventHook | None = None

    def keep_records(
        self, server: Greeting, name: str, records: Iterable[RoundRecord], rules: Rules
    ) -> None:
        """Keep only the rounds that we played in."""
        for record in records:
            if self.record and server.stores_rounds and record.seat_of(name):
                self.record(server.server_id, record, rules)

    def keep_events(
        self, server: Greeting, name: str, events: Iterable[Event], view: TableView
    ) -> None:
        """Keep changes of name, and the ends of matches that we played in."""
        if not (self.event and server.stores_rounds):
            return
        for event in events:
            if isinstance(event, Renamed) or (
                isinstance(event, MatchEnded) and any(s.name == name for s in event.standings)
            ):
                self.event(server.server_id, view, event)

    def wants_results(self, server: Greeting, earlier: TableView, view: TableView) -> bool:
        """Whether a tournament has just ended. Its whole result has to be asked for."""
        was_running = earlier.tournament and not earlier.tournament.champion
        has_ended = view.tournament and view.tournament.champion
        return bool(self.event and server.stores_rounds and was_running and has_ended)

    def keep_results(self, server: Greeting, name: str, party: Party, view: TableView) -> None:
        """Keep a tournament that we played in."""
        results = party.results
        if self.event and results and any(placing.name == name for placing in results.standings):
            self.event(server.server_id, view, results)
