"""A running total over any number of rounds, kept in bounded memory and drawn as a line."""

from dataclasses import dataclass, field

from upcard_client.cli.page import Page
from upcard_protocol.chips import Tenths, signed, to_chips

MOST_SAMPLES = 256
HEIGHT = 11


@dataclass
class Curve:
    """Starts at 0. Whenever it is full, it drops every other sample."""

    steps: int = 0
    total: Tenths = 0
    lowest: Tenths = 0
    highest: Tenths = 0
    _stride: int = 1
    _samples: list[Tenths] = field(default_factory=lambda: [0])

    def add(self, change: Tenths) -> None:
        """Take one more step."""
        self.steps += 1
        self.total += change
        self.lowest, self.highest = min(self.lowest, self.total), max(self.highest, self.total)
        if self.steps % self._stride == 0:
            self._samples.append(self.total)
        if len(self._samples) > MOST_SAMPLES:
            self._samples, self._stride = self._samples[::2], 2 * self._stride

    def points(self) -> list[tuple[int, Tenths]]:
        """Steps and the totals after them, evenly spaced, from the start to the very last."""
        points = [(index * self._stride, total) for index, total in enumerate(self._samples)]
        return points + [(self.steps, self.total)] * bool(self.steps % self._stride)


def draw(page: Page, curve: Curve, start: str, end: str) -> list[str]:
    """The line between its axes, with these labels under its ends."""
    span = curve.highest - curve.lowest

    def row_of(total: Tenths) -> int:
        return round((total - curve.lowest) * (HEIGHT - 1) / (span or 1))

    labels = {row_of(mark): signed(to_chips(mark)) for mark in (0, curve.lowest, curve.highest)}
    margin = max(map(len, labels.values())) + 2
    width = max(page.width - margin - 2, 10)
    totals = [total for _, total in curve.points()]
    sampled = [totals[round(x * (len(totals) - 1) / (width - 1))] for x in range(width)]

    grid = [[" "] * width for _ in range(HEIGHT if span else 1)]
    grid[row_of(0)] = [page.paint("·", "quiet")] * width
    before = row_of(0)
    for x, total in enumerate(sampled):
        for row, stroke in _strokes(before, row_of(total)).items():
            grid[row][x] = page.gain(stroke, row - row_of(0))
        before = row_of(total)
    lines = [
        f"{labels.get(row, ''):>{margin}} {'┤' if row in labels else '│'}{''.join(cells)}"
        for row, cells in enumerate(grid)
    ]
    ends = page.paint(f"{start} {end:>{max(width - len(start) - 1, 0)}}", "quiet")
    return [*reversed(lines), f"{'':{margin}} └{'─' * width}", f"{'':{margin}}  {ends}"]


def _strokes(before: int, after: int) -> dict[int, str]:
    """One column of the line, by row."""
    if before == after:
        return {after: "─"}
    leaving, arriving = "╯╭" if after > before else "╮╰"
    between = range(min(before, after) + 1, max(before, after))
    return {before: leaving, after: arriving} | dict.fromkeys(between, "│")
