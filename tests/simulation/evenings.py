"""Works each table's standings out again, from the stored rounds alone."""

from collections import Counter, defaultdict


class Evenings:
    def __init__(self) -> None:
        self._totals: defaultdict[str, list[Counter]] = defaultdict(lambda: [Counter()])
        """For each table, everyone's net after each round."""
        self._began: dict[str, tuple[int, list[int]]] = {}
        """For each table, its evening's number and the rounds after which that may have begun."""

    def add(self, table: str, nets: dict) -> None:
        totals = self._totals[table][-1].copy()
        totals.update(nets)
        self._totals[table].append(totals)

    def check(self, table: str, evening: int, shown: dict) -> None:
        totals = self._totals[table]
        known, starts = self._began.get(table, (0, [0]))
        if evening != known:
            starts = range(starts[0], len(totals))
        everyone = totals[-1].keys() | shown.keys()
        starts = [
            start
            for start in starts
            if all(shown.get(who, 0) == totals[-1][who] - totals[start][who] for who in everyone)
        ]
        assert starts, f"the standings are not the evening's winnings: {shown}"
        self._began[table] = evening, starts
