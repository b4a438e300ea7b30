"""Hands what a guest's journal should keep to whoever writes it."""

from collections.abc import Callable, Iterable

from upcard_protocol.events import MatchEnded, Renamed
from upcard_protocol.messages import Greeting, Party, State
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.tournament import TournamentResult
from upcard_protocol.view import TableView

RecordHook = Callable[[str, RoundRecord, Rules], None]
"""Called with a server's id, a round of ours and its rules. The same round may come twice."""
EventHook = Callable[[str, TableView, MatchEnded | TournamentResult | Renamed], None]
"""Called with a server's id, our view, and a contest's end or a change of name."""


class JournalHooks:
    """Picks out what concerns us for the two callbacks, unless the server itself stores nothing."""

    def __init__(
        self, on_record: RecordHook | None = None, on_event: EventHook | None = None
    ) -> None:
        self._on_record, self._on_event = on_record, on_event
        self._server_id: str | None = None
        self._renamings: list[Renamed] = []
        self._awaits_results = False

    def connected(self, server: Greeting) -> None:
        self._server_id = server.server_id if server.stores_rounds else None

    def note_renaming(self, renamed: Renamed) -> None:
        """Our name was changed on another device. No event reports that: only the welcome does."""
        self._renamings.append(renamed)

    def keep_records(self, name: str, records: Iterable[RoundRecord], rules: Rules) -> None:
        """Keep the rounds that we played in."""
        for record in records:
            if self._on_record and self._server_id and record.seat_of(name):
                self._on_record(self._server_id, record, rules)

    def keep_events(self, name: str, state: State) -> None:
        """Keep changes of name, and the ends of matches that we played in."""
        for event in (*self._renamings, *state.events):
            if isinstance(event, Renamed) or (
                isinstance(event, MatchEnded) and any(s.name == name for s in event.standings)
            ):
                self._keep(state.view, event)
        self._renamings.clear()

    def wants_results(self, earlier: TableView, view: TableView) -> bool:
        """Whether a tournament has just ended. If so, ask for the `Party`, for `keep_results`."""
        was_running = earlier.tournament and not earlier.tournament.champion
        has_ended = view.tournament and view.tournament.champion
        wants = bool(self._on_event and self._server_id and was_running and has_ended)
        self._awaits_results |= wants
        return wants

    def keep_results(self, name: str, party: Party, view: TableView) -> None:
        """Keep the tournament that has just ended, if we played in it."""
        results = party.results if self._awaits_results else None
        self._awaits_results = False
        if results and any(placing.name == name for placing in results.standings):
            self._keep(view, results)

    def _keep(self, view: TableView, event: MatchEnded | TournamentResult | Renamed) -> None:
        if self._on_event and self._server_id:
            self._on_event(self._server_id, view, event)
