"""A simulation's results in order, and as rows for JSON and CSV."""

import math
import string
from collections.abc import Sequence

from upcard_client.lab.simulator.entrant import Entrant
from upcard_client.lab.simulator.simulation import Simulation
from upcard_client.output.csv_output import print_csv, spreadsheet_text
from upcard_protocol.chips import to_chips

_COLUMNS = ("rank", "strategy", "rounds", "edge", "stderr", "low", "high", "bets", "net", "error")
_OCCASIONAL_COLUMNS = ("student", "file", "sat_out", "forgiven", "incomplete")

Ranking = list[tuple[int, Entrant]]


def ranked(entrants: Sequence[Entrant]) -> Ranking:
    """Those that have a result, best first. Equal edges share a rank.

    Never betting is worse than any edge, and incomplete charts come after all the others.
    """
    scores = {
        each: (not each.notes.incomplete, each.totals.edge if each.totals.bets else -math.inf)
        for each in entrants
        if not each.fault and each.totals.rounds
    }
    best_first = sorted(scores, key=scores.__getitem__, reverse=True)
    return [
        (1 + sum(other > scores[each] for other in scores.values()), each) for each in best_first
    ]


def groups_of(intervals: Sequence[tuple[float, float]]) -> list[str]:
    """Letters for each interval, such that two share a letter just when they overlap."""
    # Intervals that all overlap have a point in common, and the highest is one's upper end.
    at_ends = [
        frozenset(index for index, (low, high) in enumerate(intervals) if low <= end <= high)
        for end in sorted((high for _, high in intervals), reverse=True)
    ]
    groups = [
        group
        for group in dict.fromkeys(at_ends)
        if len(group) > 1 and not any(group < other for other in at_ends)
    ]
    letters = [""] * len(intervals)
    for number, group in enumerate(groups):
        for index in group:
            letters[index] += string.ascii_letters[number % len(string.ascii_letters)]
    return letters


def result_rows(entrants: Sequence[Entrant], simulation: Simulation) -> list[dict[str, object]]:
    """Each result, best first, at full precision."""
    anyone_sat_out = any(each.totals.sat_out for each in entrants)
    rows = []
    for rank, entrant in ranked(entrants):
        totals = entrant.totals
        row = {"rank": rank, **entrant.names(), "rounds": totals.rounds}
        figures = (totals.edge, totals.stderr, *totals.interval) if totals.bets else (None,) * 4
        row.update(zip(("edge", "stderr", "low", "high"), figures, strict=True))
        row.update(bets=to_chips(totals.bets), net=to_chips(totals.net))
        if anyone_sat_out:
            row["sat_out"] = totals.sat_out
        if simulation.lenient:
            row["forgiven"] = entrant.notes.forgiven.total()
        rows.append(row)
    return rows


def print_rows(
    rows: Sequence[dict[str, object]],
    excel: bool,
    columns: Sequence[str] = _COLUMNS,
    occasional: Sequence[str] = _OCCASIONAL_COLUMNS,
) -> None:
    """Print CSV. An occasional column appears only if some row has it."""
    header = [*columns, *(key for key in occasional if any(key in row for row in rows))]
    cells = [[row.get(column) for column in header] for row in rows]
    text = ([spreadsheet_text(c) if isinstance(c, str) else c for c in row] for row in cells)
    print_csv(header, text, excel)
