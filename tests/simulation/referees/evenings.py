"""Evenings: works each pit's one set of standings out again, from the stored rounds alone."""

from collections import Counter, defaultdict

from tests.simulation.evidence import person, tenths
from tests.simulation.referees.referee import Referee


class Evenings(Referee):
    def __init__(self, *shared) -> None:
        super().__init__(*shared)
        self._totals: defaultdict[str, list[Counter]] = defaultdict(lambda: [Counter()])
        """For each pit, everyone's net after each round."""
        self._began: dict[str, tuple[int, list[int]]] = {}
        """For each pit, its evening's number and the rounds after which that may have begun."""
        self._merging: set[str] = set()

    def committed(self, before, after, now):
        # Two evenings become one, whose start is then taken from the next standings shown.
        for pit in after.merged.keys() - before.merged.keys():
            self._merging.add(after.pit_of[pit])
            self.sights["merges"] += 1
        for record, _ in after.rounds:
            if not record.tournament:
                totals = self._totals[after.pit_of[record.table]]
                totals.append(totals[-1].copy())
                totals[-1].update({person(seat.name): tenths(seat.net) for seat in record.seats})

    def shown(self, state, earlier, stored):
        view, pit = state.view, stored.pit_of[state.view.name]
        if view.rules.betting and view.ranked == len(view.standings):
            shown = {person(line.name): tenths(line.score) for line in view.standings}
            self._check(pit, stored.pits[pit].evening, shown)

    def _check(self, pit: str, evening: int, shown: dict) -> None:
        if pit in self._merging:
            self._merging.remove(pit)
            self._totals[pit], self._began[pit] = [Counter(), Counter(shown)], (evening, [0])
        totals = self._totals[pit]
        known, starts = self._began.get(pit, (0, [0]))
        if evening != known:
            starts = range(starts[0], len(totals))
        everyone = totals[-1].keys() | shown.keys()
        starts = [
            start
            for start in starts
            if all(shown.get(who, 0) == totals[-1][who] - totals[start][who] for who in everyone)
        ]
        assert starts, f"the standings are not the evening's winnings: {shown}"
        self._began[pit] = evening, starts
