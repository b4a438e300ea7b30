"""A match: a set number of rounds from a level start, with one set of standings for the pit."""

from collections import defaultdict

from upcard_protocol.chips import TENTHS_PER_CHIP
from upcard_protocol.rules import Rules
from upcard_server.game.round import Box, PersonId
from upcard_server.pit.leaderboard import Leaderboard
from upcard_server.pit.saved import SavedMatch
from upcard_server.table.bank import Bank
from upcard_server.table.names import Names, is_robot
from upcard_server.table.scores import MatchScore


class Match:
    """The score of everyone who has taken part, including those who have left."""

    def __init__(self, saved: SavedMatch, rules: Rules, bank: Bank, names: Names) -> None:
        self.number, self.rounds = saved.number, saved.rounds
        self.finished, self.called_off = saved.finished, saved.called_off
        self.needs_vote = saved.needs_vote
        self.rules = saved.rules or rules
        scores = {
            person: account.match
            for person, account in bank.accounts.items()
            if account.match and account.match.match == self.number
        }
        self.board = Leaderboard(scores, names)
        self.first_tables: set[str] = set()
        """Those that had people, or were waiting for them, when it began."""
        self.tables_done: set[str] = set()
        """Once there is one, the match ends as soon as it is waiting for no other table."""
        self.holdout = ""
        """The table that it was last found to be waiting for."""
        self.votes: dict[PersonId, str] = {}
        self._entrants_at: defaultdict[str, set[PersonId]] = defaultdict(set)
        for person, score in scores.items():
            self._entrants_at[score.table].add(person)
        self._people = {p for p, score in scores.items() if score.rounds and not is_robot(p)}
        """Those who have played a round, but for the tables' own bots."""
        self._bank = bank

    @property
    def is_running(self) -> bool:
        return not (self.finished or self.called_off)

    @property
    def is_voting(self) -> bool:
        """Whether it has finished, and nobody knows yet if there will be a rematch."""
        return self.finished and self.needs_vote and not self.called_off

    def standings(self) -> Leaderboard[MatchScore]:
        """The tables' own bots are rivals only to a person who has no others."""
        return self.board.sort(self.rules.betting, robots_last=len(self._people) > 1)

    def score_to_count(self, person: PersonId) -> MatchScore | None:
        """This player's score, if their next round would count towards it."""
        return None if self.is_done(person) else self.board.scores.get(person)

    def is_done(self, person: PersonId) -> bool:
        return person in self.board.scores and self.board.scores[person].done

    def enter(self, person: PersonId, table: str, played: int) -> None:
        """Deal a player in at a table that has `played` so many rounds, and level a newcomer."""
        if person not in self.board.scores:
            score = self._bank.accounts[person].match = MatchScore(match=self.number)
            self.board.scores[person] = score
            self._bank.level(person, self.rules.starting_chips)
            self._charge(person, played)
        if (score := self.board.scores[person]).table != table:
            self._entrants_at[score.table].discard(person)
            self._entrants_at[table].add(person)
            score.table = table
            self._bank.changed.add(person)

    def count_round(self, table: str, boxes: list[Box]) -> None:
        """Count a table's round, and charge its other entrants for missing it."""
        dealt_in = {box.entry.person: box for box in boxes}
        for person in sorted(self._entrants_at[table] | dealt_in.keys()):
            if not self.score_to_count(person):
                continue
            if box := dealt_in.get(person):
                score = self.board.update(person)
                score.add(box)
                score.rounds += 1
                if not is_robot(person):
                    self._people.add(person)
            self._charge(person, missed=0 if box else 1)

    def strike_off_if_unplayed(self, person: PersonId) -> None:
        """Forget a passer-by, who has gone without ever being dealt in."""
        if (score := self.board.scores.get(person)) and not score.rounds:
            self.board.remove(person)
            self._entrants_at[score.table].discard(person)
            self._bank.accounts[person].match = None
            self._bank.changed.add(person)

    def finish(self) -> None:
        self.finished = True
        for person, score in self.board.scores.items():
            self._charge(person, max(self.rounds - score.rounds - score.missed, 0))
        self.board.refresh()

    def save(self) -> SavedMatch:
        flags = self.finished, self.called_off, self.needs_vote
        return SavedMatch(self.number, self.rounds, *flags, self.rules)

    def _charge(self, person: PersonId, missed: int) -> None:
        """Each round that was missed counts as a loss of the minimum bet. No chips move."""
        score = self.board.update(person)
        score.missed += missed
        score.lead -= missed
        score.net -= missed * self.rules.min_bet * TENTHS_PER_CHIP
        score.done |= score.rounds + score.missed >= self.rounds
        score.unplaced = 2 * score.missed > self.rounds
        self._bank.changed.add(person)
