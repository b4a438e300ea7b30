"""A trial's results: a ranking with its intervals drawn, and rows for JSON and CSV."""

from collections.abc import Sequence

from upcard_client.bots.totals import STANDARD_ERRORS_FOR_95, Totals
from upcard_client.cli.page import Page, padded, width_of
from upcard_client.cli.simulate_pool import Entrant
from upcard_protocol.chips import to_chips

COLUMNS = ("rank", "strategy", "rounds", "edge", "stderr", "low", "high", "bets", "net")

_GAP = "  "
_LEAST_BAR = 20
_LEAST_NAME = 12


def ranked(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Those that have a result, best first."""
    finishers = [each for each in entrants if not each.fault and each.totals.rounds]
    return sorted(finishers, key=lambda each: -each.totals.edge)


def result_rows(ranking: Sequence[Entrant]) -> list[dict[str, object]]:
    """Each result by `COLUMNS`, at full precision."""
    rows: list[dict[str, object]] = []
    for rank, entrant in enumerate(ranking, start=1):
        totals = entrant.totals
        figures = (totals.rounds, totals.edge, totals.stderr, *totals.interval)
        values = (rank, entrant.strategy, *figures, to_chips(totals.bets), to_chips(totals.net))
        rows.append(dict(zip(COLUMNS, values, strict=True)))
    return rows


def ranking_lines(page: Page, ranking: Sequence[Entrant]) -> list[str]:
    """The table, painted. Colour repeats what a bar's place beside the zero line shows."""
    names = ["strategy", *(page.paint(entrant.strategy) for entrant in ranking)]
    cells = [("", "rounds", "edge", "+/-")]
    for rank, entrant in enumerate(ranking, start=1):
        totals = entrant.totals
        margin = STANDARD_ERRORS_FOR_95 * totals.stderr
        cells.append((str(rank), f"{totals.rounds:,}", f"{totals.edge:+.2%}", f"{margin:.2%}"))
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    room = page.width - sum(widths) - len(_GAP) * (len(widths) + 1)
    name_width = min(max(map(width_of, names)), max(room - _LEAST_BAR, _LEAST_NAME))

    scale = _Scale([entrant.totals for entrant in ranking], max(room - name_width, _LEAST_BAR))
    bars = [scale.labels(), *(scale.bar(page, entrant.totals) for entrant in ranking)]
    lines = []
    for name, row, bar in zip(names, cells, bars, strict=True):
        place, *figures = (cell.rjust(size) for cell, size in zip(row, widths, strict=True))
        lines.append(_GAP.join([place, _fitted(name, name_width), *figures, bar]))
    lines[0] = page.paint(lines[0], "quiet")
    lines += ["", *page.paragraph("Edge is net winnings over first bets; bars are 95% intervals.")]
    if len(ranking) > 1 and ranking[0].totals.interval[0] <= ranking[1].totals.interval[1]:
        lines += page.paragraph("The top two overlap: more --rounds may tell them apart.")
    return lines


def _fitted(name: str, width: int) -> str:
    """Paths differ at their ends, so a long one loses its start."""
    if width_of(name) > width:
        while width_of(name) > width - 3:
            name = name[1:]
        name = f"...{name}"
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

    def bar(self, page: Page, totals: Totals) -> str:
        low, high = totals.interval
        style = "good" if low > 0 else "bad" if high < 0 else ""
        cells = [" "] * self._width
        for column in range(self._column(low), self._column(high) + 1):
            cells[column] = page.paint("─", style)
        cells[self._column(0)] = page.paint("│", "quiet")
        cells[self._column(totals.edge)] = page.paint("█", style)
        return "".join(cells)
