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
        self._bank = bank

    @property
    def is_running(self) -> bool:
        return not (self.finished or self.called_off)

    def score_to_count(self, person: PersonId) -> MatchScore | None:
        """This player's score, if their next round would count towards it."""
        score = self.board.scores.get(person)
        return None if score is None or score.done else score

    def enter(self, person: PersonId, rules: Rules) -> None:
        """Put a newcomer on the board, level with the rest at the start."""
        if person not in self.board.scores:
            score = self._bank.accounts[person].match = MatchScore(match=self.number)
            self.board.scores[person] = score
            self.board.update(person)
            self._bank.level(person, rules)

    def count(self, box: Box) -> None:
        """Count a settled round. Nobody gets more than their share by changing tables."""
        if self.score_to_count(box.entry.person):
            score = self.board.update(box.entry.person)
            score.add(box)
            score.rounds += 1
            score.done = score.rounds >= self.rounds

    def retire(self, person: PersonId) -> None:
        """Count no more of this player's rounds, and give them their own chips again."""
        if score := self.score_to_count(person):
            score.done = True
            self._bank.changed.add(person)
            self._bank.undo_levelling(person)

    def strike_off_if_unplayed(self, person: PersonId) -> None:
        """Forget an entrant who was never dealt in: their score of nothing must win no place."""
        if (score := self.board.scores.get(person)) and not score.rounds:
            self.board.remove(person)
            self._bank.accounts[person].match = None
            self._bank.changed.add(person)

    def result(self, betting: bool) -> MatchView:
        return MatchView(self.rounds, self.rounds, self.board.top(betting, self._robots_last()))

    def standings_at(self, table: TableState) -> tuple[Standing, ...]:
        return self.board.shown_at(table, self._robots_last())

    def save(self) -> SavedMatch:
        return SavedMatch(self.number, self.rounds, self.finished, self.called_off)

    def _robots_last(self) -> bool:
        """The tables' own bots are rivals only to a person who has no others."""
        people = (person for person in self.board.scores if not is_robot(person))
        return bool(next(people, None) and next(people, None))
