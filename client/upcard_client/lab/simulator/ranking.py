"""A simulation's results in order: as rows for JSON and CSV, and as a table with bars."""

import math
import string
from collections.abc import Iterator, Sequence

from upcard_client.lab.simulator.entrant import INCOMPLETE, Entrant
from upcard_client.lab.simulator.simulation import Simulation
from upcard_client.lab.simulator.totals import STANDARD_ERRORS_FOR_95, Totals
from upcard_client.output.report import Report, padded, width_of
from upcard_protocol.chips import to_chips

COLUMNS = ("rank", "strategy", "rounds", "edge", "stderr", "low", "high", "bets", "net", "error")
OPTIONAL_COLUMNS = ("student", "file", "sat_out", "forgiven", "incomplete")

Ranking = list[tuple[int, Entrant]]
_GAP = "  "
_MIN_BAR = 16
_MIN_NAME = 12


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


def ranking_lines(page: Report, entrants: Sequence[Entrant]) -> list[str]:
    """The table, painted. Colour repeats what a bar's place beside the zero line shows."""
    ranking = ranked(entrants)
    bettors = [(rank, entrant) for rank, entrant in ranking if entrant.totals.bets]
    groups = groups_of([entrant.totals.interval for _, entrant in bettors])
    notes = []
    if bettors:
        notes.append("Edge is net winnings over first bets; bars are 95% intervals.")
    if any(groups):
        notes.append(
            "Those that share a group's letter overlap, so their order may be luck: "
            "more --rounds may tell them apart."
        )
    if any(entrant.notes.incomplete for _, entrant in ranking):
        notes.append(INCOMPLETE)
    for _, entrant in ranking:
        totals, name = entrant.totals, entrant.submission.name
        if not totals.bets:
            notes.append(f"{name} sat out every round, so it has no edge.")
        elif totals.sat_out:
            notes.append(f"{name} sat out {totals.sat_out:,} of {totals.rounds:,} rounds.")
    table = [*_table(page, bettors, groups), ""] if bettors else []
    return table + page.paragraphs(notes)


def _table(page: Report, ranking: Ranking, groups: list[str]) -> list[str]:
    results = [entrant.totals for _, entrant in ranking]
    columns = [
        ["", *(str(rank) for rank, _ in ranking)],
        ["rounds", *(f"{totals.rounds:,}" for totals in results)],
        ["edge", *(f"{totals.edge:+.2%}" for totals in results)],
        ["+/-", *(f"{STANDARD_ERRORS_FOR_95 * totals.stderr:.2%}" for totals in results)],
    ]
    if any(groups):
        columns.append(["group", *groups])
    if any(marks := ["incomplete" if each.notes.incomplete else "" for _, each in ranking]):
        columns.append(["", *marks])
    widths = [max(map(len, column)) for column in columns]
    names = ["strategy", *(page.paint(entrant.submission.name) for _, entrant in ranking)]
    room = page.width - sum(widths) - len(_GAP) * (len(widths) + 1)
    name_width = min(max(map(width_of, names)), max(room - _MIN_BAR, _MIN_NAME))
    bars = _bars(page, results, max(room - name_width, _MIN_BAR))
    lines = []
    for name, bar, *row in zip(names, bars, *columns, strict=True):
        place, *figures = (cell.rjust(size) for cell, size in zip(row, widths, strict=True))
        lines.append(_GAP.join([place, _fitted(name, name_width), *figures, bar]))
    lines[0] = page.paint(lines[0], "quiet")
    return lines


def _fitted(name: str, width: int) -> str:
    """A long name loses its middle: people's differ at the start, and paths at the end."""
    start, end = name[: width // 3], name[width // 3 :]
    while width_of(name) > width:
        start, end = (start, end[1:]) if end else (start[:-1], end)
        name = f"{start}...{end}"
    return padded(name, width)


def _bars(page: Report, results: Sequence[Totals], width: int) -> Iterator[str]:
    """The labels of an axis that includes zero, and then each 95% interval drawn along it."""
    ends = [0.0, *(end for totals in results for end in totals.interval)]
    least, most = min(ends), max(ends)

    def column(edge: float) -> int:
        return round((edge - least) / (most - least or 1) * (width - 1))

    left, right = (f"{end:+.1%}" if end else "0" for end in (least, most))
    axis, zero = left + right.rjust(width - len(left)), column(0)
    has_room = zero and axis[zero - 1 : zero + 2] == "   "
    yield f"{axis[:zero]}0{axis[zero + 1 :]}" if has_room else axis
    for totals in results:
        low, high = totals.interval
        style = "good" if low > 0 else "bad" if high < 0 else ""
        cells = [" "] * width
        for each in range(column(low), column(high) + 1):
            cells[each] = page.paint("─", style)
        cells[zero] = page.paint("│", "quiet")
        cells[column(totals.edge)] = page.paint("█", style)
        yield "".join(cells)
