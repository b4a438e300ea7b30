"""Hands what a guest's journal should keep to whoever writes it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from upcard_protocol.events import Event, MatchEnded, Renamed
from upcard_protocol.messages import Greeting
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.view import TableView

RecordHook = Callable[[str, RoundRecord, Rules], None]
"""Called with a server's id, a round of ours and its rules. The same round may come twice."""
EventHook = Callable[[str, TableView, MatchEnded | Renamed], None]
"""Called with a server's id, a view, and a match's end or a change of name that came with it."""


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
