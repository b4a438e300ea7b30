"""Scores in order. A settlement moves only its own players, so a large party is never sorted."""

import itertools
from bisect import bisect_left, insort
from typing import Generic, TypeVar

from upcard_protocol.chips import Chips
from upcard_protocol.view import Standing
from upcard_server.game.round import PersonId
from upcard_server.table.names import Names, is_robot
from upcard_server.table.scores import Score
from upcard_server.table.state import TableState

MAX_STANDINGS_SHOWN = 50
LEADERS_SHOWN = 3
"""Past `MAX_STANDINGS_SHOWN` players, each copy shows this many leaders and its own seats."""

_Score = TypeVar("_Score", bound=Score)


_Rank = tuple[bool, Chips, int, PersonId]
"""Whether they come below the people, their loss, their turn of arrival, and who they are.

These sort best first, and equal scores keep the order in which the players came.
"""


class Leaderboard(Generic[_Score]):
    """Change a score only through `update` or `remove`, so that its place follows."""

    def __init__(self, scores: dict[PersonId, _Score], names: Names) -> None:
        self.scores = scores
        self._names = names
        self._arrivals = itertools.count()
        self._order: tuple[bool, bool] | None = None
        self._rows: list[_Rank] = []
        self._row_of: dict[PersonId, _Rank] = {}
        self._moved: dict[PersonId, None] = {}
        self._top: tuple[Standing, ...] | None = None
        self._excerpts: dict[str, tuple[object, tuple[Standing, ...]]] = {}

    def update(self, person: PersonId) -> _Score:
        """This player's score, which the caller is about to change."""
        self._moved[person] = None
        return self.scores[person]

    def remove(self, person: PersonId) -> None:
        self._moved[person] = None
        del self.scores[person]

    def relabel(self) -> None:
        """Somebody's name has changed."""
        self._top, self._excerpts = None, {}

    def top(self, betting: bool, robots_last: bool) -> tuple[Standing, ...]:
        """The first places. Equal scores share one."""
        self._sort(betting, robots_last)
        if self._top is None:
            self._top = tuple(map(self._standing, self._rows[:MAX_STANDINGS_SHOWN]))
        return self._top

    def shown_at(
        self, table: TableState, has_copies: bool, robots_last: bool
    ) -> tuple[Standing, ...]:
        """Everybody or, in a large party, the leaders and this table's own players."""
        betting, seats = table.dealer.rules.betting, table.players
        if len(self.scores) <= MAX_STANDINGS_SHOWN or not has_copies:
            return self.top(betting, robots_last)
        # Some table settles all the time, so each looks again only after a round of its own.
        moment, shown = self._excerpts.get(table.name, (None, ()))
        now = (table.dealer.rounds_played, betting, *seats)
        if moment != now or table.phase == "waiting":
            self._sort(betting, robots_last)
            own = [self._row_of[person] for person in seats if person in self._row_of]
            shown = tuple(map(self._standing, sorted({*self._rows[:LEADERS_SHOWN], *own})))
            self._excerpts[table.name] = now, shown
        return shown

    def _sort(self, betting: bool, robots_last: bool) -> None:
        if self._order != (betting, robots_last):
            self._order = betting, robots_last
            self._moved |= dict.fromkeys(self.scores)
        for person in self._moved:
            self._top = None
            if old := self._row_of.pop(person, None):
                del self._rows[bisect_left(self._rows, old)]
            if (score := self.scores.get(person)) is not None:
                arrival = old[2] if old else next(self._arrivals)
                row = (robots_last and is_robot(person), -score.shown(betting), arrival, person)
                self._row_of[person] = row
                insort(self._rows, row)
        self._moved.clear()

    def _standing(self, row: _Rank) -> Standing:
        below_people, loss, _, person = row
        place, rebuys = (
            bisect_left(self._rows, (below_people, loss)) + 1,
            self.scores[person].rebuys,
        )
        return Standing(place, self._names[person], -loss, rebuys, is_robot(person))
