"""The parts of a pit, and how its match begins and ends."""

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

    @property
    def running_match(self) -> Match | None:
        return self.match if self.match and self.match.is_running else None

    def start_match(self) -> Match:
        saved = SavedMatch(self.match.number + 1 if self.match else 1, self.setup.match_rounds)
        self.match = Match(saved, self.bank, self.names)
        return self.match

    def finish_match(self, match: Match, tables: list[Table]) -> None:
        """Give the result to the tables that played, whose podiums are then due."""
        match.finished = True
        for person in list(match.board.scores):
            match.strike_off_if_unplayed(person)
        result = match.result(tables[0].rules.betting)
        ids = {self.names[person]: person for person in match.board.scores}
        people = tuple(ids[standing.name] for standing in result.standings)
        self.unstored_matches.append(
            MatchResult(match.rounds, match.rounds, result.standings, people)
        )
        for table in tables:
            table.events.append(MatchEnded(result.standings))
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
