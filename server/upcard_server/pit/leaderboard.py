"""Scores in order. A settlement moves only its own players, so a large party is never sorted."""

import itertools
from bisect import bisect_left, insort
from typing import Generic, Self, TypeVar

from upcard_protocol.chips import to_chips
from upcard_protocol.view import Standing
from upcard_server.game.round import PersonId
from upcard_server.table.names import Names, is_robot
from upcard_server.table.scores import Score
from upcard_server.table.state import TableState

MAX_STANDINGS_SHOWN = 50
LEADERS_SHOWN = 3
"""Past `MAX_STANDINGS_SHOWN` players, each copy shows this many leaders and its own seats."""

_Score = TypeVar("_Score", bound=Score)

_RANKED, _BELOW_PEOPLE, _UNPLACED = range(3)
_Row = tuple[int, int, int, PersonId]
"""Which of those three groups they are in, their loss, their turn of arrival, and who they are.

These sort best first, and equal scores keep the order in which the players came.
"""


class Leaderboard(Generic[_Score]):
    """Change a score only through `update` or `remove`, so that its place follows.

    Call `sort` before reading it.
    """

    def __init__(self, scores: dict[PersonId, _Score], names: Names) -> None:
        self.scores = scores
        self._names = names
        self._arrivals = itertools.count()
        self._betting = self._robots_last = False
        self._rows: list[_Row] = []
        self._row_of: dict[PersonId, _Row] = {}
        self._moved = dict.fromkeys(scores)
        self._everybody: tuple[Standing, ...] | None = None
        self._excerpts: dict[str, tuple[object, tuple[Standing, ...]]] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def update(self, person: PersonId) -> _Score:
        """This player's score, which the caller is about to change."""
        self._moved[person] = None
        return self.scores[person]

    def remove(self, person: PersonId) -> None:
        self._moved[person] = None
        del self.scores[person]

    def refresh(self) -> None:
        """Have every table look again, as when somebody's name has changed."""
        self._everybody, self._excerpts = None, {}

    def sort(self, betting: bool, robots_last: bool) -> Self:
        """Put the scores that have changed in their places, by chips or else by hands."""
        if (self._betting, self._robots_last) != (betting, robots_last):
            self._betting, self._robots_last = betting, robots_last
            self._moved |= dict.fromkeys(self.scores)
            self.refresh()
        for person in self._moved:
            self._everybody, score = None, self.scores.get(person)
            if old := self._row_of.pop(person, None):
                del self._rows[bisect_left(self._rows, old)]
            if score is None:
                continue
            if not score.is_placed:
                group = _UNPLACED
            else:
                group = _BELOW_PEOPLE if robots_last and is_robot(person) else _RANKED
            # A bot that made way for a person is of no interest.
            if score.is_listed(betting) and not (group == _UNPLACED and is_robot(person)):
                arrival = old[2] if old else next(self._arrivals)
                self._row_of[person] = row = (group, -score.points(betting), arrival, person)
                insort(self._rows, row)
        self._moved.clear()
        return self

    def everybody(self) -> tuple[Standing, ...]:
        """Best first. Equal scores share a place."""
        if self._everybody is None:
            self._everybody = tuple(map(self._standing, self._rows))
        return self._everybody

    def people(self) -> tuple[PersonId, ...]:
        """Who each of `everybody` is."""
        return tuple(row[-1] for row in self._rows)

    def shown_at(self, table: TableState, briefly: bool) -> tuple[Standing, ...]:
        """Everybody or, in a large party, the leaders and this table's own players."""
        if len(self._rows) <= MAX_STANDINGS_SHOWN:
            return self.everybody()
        # Some table settles all the time, so each looks again only after a round of its own.
        moment, shown = self._excerpts.get(table.name, (None, ()))
        now = (table.dealer.rounds_played, briefly, *table.players)
        if moment != now or table.phase == "waiting":
            leaders = self._rows[: LEADERS_SHOWN if briefly else MAX_STANDINGS_SHOWN]
            own = [self._row_of[person] for person in table.players if person in self._row_of]
            shown = tuple(map(self._standing, sorted({*leaders, *own})))
            self._excerpts[table.name] = now, shown
        return shown

    def _standing(self, row: _Row) -> Standing:
        group, loss, _, person = row
        place = 0 if group == _UNPLACED else bisect_left(self._rows, (group, loss)) + 1
        score = to_chips(-loss) if self._betting else -loss
        rebuys = self.scores[person].rebuys
        return Standing(place, self._names[person], score, rebuys, is_robot(person))
