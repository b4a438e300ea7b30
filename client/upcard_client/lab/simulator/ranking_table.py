"""A ranking as a table, with each 95% interval drawn as a bar."""

from collections.abc import Sequence

from upcard_client.lab.simulator.entrant import INCOMPLETE, Entrant
from upcard_client.lab.simulator.ranking import Ranking, groups_of, ranked
from upcard_client.lab.simulator.totals import STANDARD_ERRORS_FOR_95, Totals
from upcard_client.output.report import Report, padded, width_of

_GAP = "  "
_MIN_BAR = 16
_MIN_NAME = 12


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
    return table + [line for note in notes for line in page.paragraph(note)]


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

    scale = _Scale(results, max(room - name_width, _MIN_BAR))
    bars = [scale.labels(), *(scale.bar(page, totals) for totals in results)]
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


class _Scale:
    """One axis for all the bars, which always includes zero."""

    def __init__(self, results: Sequence[Totals], width: int) -> None:
        ends = [0.0, *(end for totals in results for end in totals.interval)]
        self._low, self._high, self._width = min(ends), max(ends), width

    def _column(self, edge: float) -> int:
        return round((edge - self._low) / (self._high - self._low or 1) * (self._width - 1))

    def labels(self) -> str:
        left, right = (f"{end:+.1%}" if end else "0" for end in (self._low, self._high))
        text, zero = left + right.rjust(self._width - len(left)), self._column(0)
        if zero and text[zero - 1 : zero + 2] == "   ":
            return f"{text[:zero]}0{text[zero + 1 :]}"
        return text

    def bar(self, page: Report, totals: Totals) -> str:
        low, high = totals.interval
        style = "good" if low > 0 else "bad" if high < 0 else ""
        cells = [" "] * self._width
        for column in range(self._column(low), self._column(high) + 1):
            cells[column] = page.paint("─", style)
        cells[self._column(0)] = page.paint("│", "quiet")
        cells[self._column(totals.edge)] = page.paint("█", style)
        return "".join(cells)
