"""A match: a set number of rounds from a level start, with one set of standings for the pit."""

from upcard_protocol.rules import Rules
from upcard_protocol.view import MatchView, Standing
from upcard_server.game.round import Box, PersonId
from upcard_server.pit.leaderboard import Leaderboard
from upcard_server.pit.saved import SavedMatch
from upcard_server.table.bank import Bank
from upcard_server.table.names import Names, is_robot
from upcard_server.table.scores import MatchScore
from upcard_server.table.state import TableState


class Match:
    """The score of everyone who has taken part, including those who have left."""

    def __init__(self, saved: SavedMatch, bank: Bank, names: Names) -> None:
        self.number, self.rounds = saved.number, saved.rounds
        self.finished, self.called_off = saved.finished, saved.called_off
        scores = {
            person: account.match
            for person, account in bank.accounts.items()
            if account.match and account.match.match == self.number
        }
        self.board = Leaderboard(scores, names)
        self.tables: list[TableState] = []
        """Those that have joined it."""
        self.tables_done: set[str] = set()
        self.a_table_is_done = False
        """From then on the match ends as soon as it is waiting for no other table."""
        self._people = {person for person in scores if not is_robot(person)}
        self._bank = bank

    @property
    def is_running(self) -> bool:
        return not (self.finished or self.called_off)

    @property
    def _robots_last(self) -> bool:
        """The tables' own bots are rivals only to a person who has no others."""
        return len(self._people) > 1

    def score_to_count(self, person: PersonId) -> MatchScore | None:
        """This player's score, if their next round would count towards it."""
        return None if self.is_done(person) else self.board.scores.get(person)

    def is_done(self, person: PersonId) -> bool:
        return person in self.board.scores and self.board.scores[person].done

    def enter(self, person: PersonId, rules: Rules) -> None:
        """Put a newcomer on the board, level with the rest at the start."""
        if person not in self.board.scores:
            score = self._bank.accounts[person].match = MatchScore(match=self.number)
            self.board.scores[person] = score
            self.board.update(person)
            if not is_robot(person):
                self._people.add(person)
            self._bank.level(person, rules)

    def count(self, box: Box, is_last: bool) -> None:
        """Count a round, which may be its table's last. Changing tables earns nobody more."""
        if self.score_to_count(box.entry.person):
            score = self.board.update(box.entry.person)
            score.add(box)
            score.rounds += 1
            score.done = is_last or score.rounds >= self.rounds

    def strike_off_if_unplayed(self, person: PersonId) -> None:
        """Forget an entrant who was never dealt in: their score of nothing must win no place."""
        if (score := self.board.scores.get(person)) and not score.rounds:
            self.board.remove(person)
            self._people.discard(person)
            self._bank.accounts[person].match = None
            self._bank.changed.add(person)

    def result(self, betting: bool) -> MatchView:
        return MatchView(self.rounds, self.rounds, self.board.top(betting, self._robots_last))

    def standings_at(self, table: TableState, has_copies: bool) -> tuple[Standing, ...]:
        return self.board.shown_at(table, has_copies, self._robots_last)

    def save(self) -> SavedMatch:
        return SavedMatch(self.number, self.rounds, self.finished, self.called_off)
