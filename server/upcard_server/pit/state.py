"""The parts of a pit, and how its match begins and ends."""

from itertools import chain

from upcard_protocol.events import MatchEnded
from upcard_server.game.round import PersonId
from upcard_server.pit.evening import Evening
from upcard_server.pit.match import Match
from upcard_server.pit.saved import MatchResult, SavedMatch, SavedPit
from upcard_server.table.bank import Bank
from upcard_server.table.settings import Environment
from upcard_server.table.table import Table


class PitState:
    """All that a pit knows. `formats` and `controls` change it."""

    def __init__(self, name: str, saved: SavedPit, environment: Environment) -> None:
        snapshot = saved.snapshot
        self.name = name
        self.environment = environment
        self.names = names = environment.names
        self.configured, self.setup = snapshot.configured, snapshot.setup
        self.tables: dict[str, Table] = {}
        self.woken: dict[str, Table] = {}
        """The tables that have something to do or to show, because of what happened at another."""
        self.bank = Bank(name, saved.accounts, snapshot.house)
        self.evening = Evening(snapshot.evening, self.bank, names)
        self.match = Match(snapshot.match, self.bank, names) if snapshot.match else None
        """The latest, which may be over."""
        self.matches_declined = snapshot.matches_declined
        self.unstored_matches: list[MatchResult] = []
        self.awaits_merge = False
        """No match starts while this pit is waiting for a quiet moment to merge with another."""
        self._awaited: Table | None = None

    @property
    def has_copies(self) -> bool:
        return len(self.tables) > 1

    @property
    def running_match(self) -> Match | None:
        return self.match if self.match and self.match.is_running else None

    def start_match(self) -> Match:
        saved = SavedMatch(self.match.number + 1 if self.match else 1, self.setup.match_rounds)
        self.match = Match(saved, self.bank, self.names)
        return self.match

    def finish_match_if_due(self, match: Match) -> bool:
        """Finish the match once a table has played its rounds and no other is awaited."""
        if match.finished or not match.a_table_is_done:
            return False
        # Most calls find the same table still playing, so it is looked at before all the rest.
        tables = chain([self._awaited] if self._awaited else [], self.tables.values())
        self._awaited = next((table for table in tables if table.format.is_awaited), None)
        if self._awaited is None:
            self._finish(match)
        return match.finished

    def _finish(self, match: Match) -> None:
        match.finished = True
        for person in list(match.board.scores):
            match.strike_off_if_unplayed(person)
        standings = match.result(match.tables[0].rules.betting).standings
        ids = {self.names[person]: person for person in match.board.scores}
        people = tuple(ids[standing.name] for standing in standings)
        self.unstored_matches.append(MatchResult(match.rounds, match.rounds, standings, people))
        match.tables = [table for table in match.tables if table.players or table.present]
        for table in match.tables:
            table.events.append(MatchEnded(standings))
        self._end_levelling()

    def call_off_match(self) -> None:
        """End any match, and any podium. A round that is being played still counts towards it."""
        if self.match:
            self.match.called_off = True
            self._end_levelling()
        for table in self.tables.values():
            if table.phase == "podium":
                table.start_over()

    def _end_levelling(self) -> None:
        """After a match, give everyone their own chips. Those who hold cards get them later."""
        for table in self.tables.values():
            if table.phase == "betting":  # its bets may have been made with lent chips
                table.start_over()
        for person in self.bank.accounts:
            self.undo_levelling_if_due(person)
        self.woken |= self.tables

    def undo_levelling_if_due(self, person: PersonId) -> None:
        """Give a player their own chips, unless they are still in the match or hold cards."""
        match = self.running_match
        if not (match and match.score_to_count(person)) and person not in self.bank.in_round:
            self.bank.undo_levelling(person)
