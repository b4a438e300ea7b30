"""A trial's results: a ranking with its intervals drawn, and rows for JSON and CSV."""

from collections.abc import Sequence

import click

from upcard_client.bots.totals import STANDARD_ERRORS_FOR_95, Totals
from upcard_client.cli.simulate_pool import Entrant
from upcard_protocol.chips import to_chips
from upcard_protocol.text import printable

COLUMNS = ("rank", "strategy", "rounds", "edge", "stderr", "low", "high", "bets", "net")

_UNICODE_MARKS = "━●│"
_ASCII_MARKS = "=o|"
_LEAST_BAR, _MOST_BAR = 16, 60


def ranked(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Those that have a result, best first."""
    finishers = [each for each in entrants if not each.fault and each.totals.rounds]
    return sorted(finishers, key=lambda each: -each.totals.edge)


def result_rows(ranking: Sequence[Entrant]) -> list[dict[str, object]]:
    """Each result by `COLUMNS`, at full precision."""
    rows = []
    for rank, entrant in enumerate(ranking, start=1):
        totals = entrant.totals
        figures = (totals.rounds, totals.edge, totals.stderr, *totals.interval)
        values = (rank, entrant.strategy, *figures, to_chips(totals.bets), to_chips(totals.net))
        rows.append(dict(zip(COLUMNS, values, strict=True)))
    return rows


def ranking_lines(ranking: Sequence[Entrant], width: int, unicode: bool) -> list[str]:
    """The table, styled. Colour repeats what a bar's place beside the zero line shows."""
    cells = [("", "strategy", "rounds", "edge", "95%")]
    for rank, entrant in enumerate(ranking, start=1):
        totals = entrant.totals
        margin = f"{'±' if unicode else '+/-'}{STANDARD_ERRORS_FOR_95 * totals.stderr:.2%}"
        name = printable(entrant.strategy)
        cells.append((str(rank), name, f"{totals.rounds:,}", f"{totals.edge:+.2%}", margin))
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    others = sum(widths) - widths[1] + 2 * len(widths)
    widths[1] = min(widths[1], max(width - 1 - others - _LEAST_BAR, 12))
    bar_width = min(max(width - 1 - others - widths[1], _LEAST_BAR), _MOST_BAR)

    scale = _Scale([entrant.totals for entrant in ranking], bar_width)
    marks = _UNICODE_MARKS if unicode else _ASCII_MARKS
    bars = [scale.labels(), *(scale.bar(entrant.totals, marks) for entrant in ranking)]
    lines = []
    for row, bar in zip(cells, bars, strict=True):
        padded = [cell.rjust(size) for cell, size in zip(row, widths, strict=True)]
        padded[1] = _ending(row[1], widths[1]).ljust(widths[1])
        lines.append("  ".join([*padded, bar]).rstrip())
    lines += ["", "Edge is net winnings over first bets. Each bar is its 95% interval."]
    if len(ranking) > 1 and ranking[0].totals.interval[0] <= ranking[1].totals.interval[1]:
        lines.append("The top two overlap: more --rounds may tell them apart.")
    return lines


def _ending(name: str, width: int) -> str:
    """Paths differ at their ends."""
    return name if len(name) <= width else "..." + name[3 - width :]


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

    def bar(self, totals: Totals, marks: str) -> str:
        span, point, zero = marks
        low, high = totals.interval
        colour = "green" if low > 0 else "red" if high < 0 else "yellow"
        cells = [" "] * self._width
        for column in range(self._column(low), self._column(high) + 1):
            cells[column] = click.style(span, colour)
        cells[self._column(0)] = zero
        cells[self._column(totals.edge)] = click.style(point, colour)
        return "".join(cells)
