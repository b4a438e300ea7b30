"""Works each pit's standings out again, from the stored rounds alone."""

from collections import Counter, defaultdict


class Evenings:
    def __init__(self) -> None:
        self._totals: defaultdict[str, list[Counter]] = defaultdict(lambda: [Counter()])
        """For each pit, everyone's net after each round."""
        self._began: dict[str, tuple[int, list[int]]] = {}
        """For each pit, its evening's number and the rounds after which that may have begun."""
        self._merging: set[str] = set()

    def add(self, pit: str, nets: dict) -> None:
        totals = self._totals[pit][-1].copy()
        totals.update(nets)
        self._totals[pit].append(totals)

    def merge(self, pit: str, into: str) -> None:
        """Two evenings become one, whose start is then taken from the next standings shown."""
        self._totals.pop(pit, None)
        self._merging.add(into)

    def check(self, pit: str, evening: int, shown: dict) -> None:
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
