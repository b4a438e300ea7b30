"""Running totals over any number of rounds, kept in bounded memory and drawn as lines."""

import bisect
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from upcard_client.output.report import Report, width_of
from upcard_protocol.chips import Tenths, signed, to_chips

MAX_SAMPLES = 256
HEIGHT = 11
HEIGHT_FOR_SEVERAL = 17

_COLOURS = ("cyan", "yellow", "magenta", "good", "blue", "bad", "")
MAX_CURVES = len(_COLOURS)
_COLUMNS_BETWEEN_MARKS = 12


class Point(NamedTuple):
    """The total after this many of a curve's own steps, and its place on the shared axis."""

    step: int
    total: Tenths
    position: int


@dataclass
class Curve:
    """A running total from 0. Past `MAX_SAMPLES`, it drops every other sample."""

    steps: int = 0
    total: Tenths = 0
    lowest: Tenths = 0
    highest: Tenths = 0
    _position: int = 0
    _stride: int = 1
    _samples: list[Point] = field(default_factory=lambda: [Point(0, 0, 0)])

    def add(self, change: Tenths, position: int) -> None:
        """Take one more step, at this place on the axis."""
        if not self.steps:
            self._samples = [Point(0, 0, position - 1)]
        self.steps, self.total, self._position = self.steps + 1, self.total + change, position
        self.lowest, self.highest = min(self.lowest, self.total), max(self.highest, self.total)
        if self.steps % self._stride == 0:
            self._samples.append(Point(self.steps, self.total, position))
        if len(self._samples) > MAX_SAMPLES:
            self._samples, self._stride = self._samples[::2], 2 * self._stride

    def points(self) -> list[Point]:
        """The samples, which are evenly spaced in steps, and then the latest point."""
        last = Point(self.steps, self.total, self._position)
        return self._samples if self._samples[-1] == last else [*self._samples, last]


def draw(
    page: Report, curves: Mapping[str, Curve], length: int, ends: tuple[str, str]
) -> list[str]:
    """Draw the curves, the first on top, over an axis of this length with labels at its `ends`.

    If there are several, each has a colour, and a number for terminals without colour.
    """
    several = len(curves) > 1
    lowest = min(curve.lowest for curve in curves.values())
    highest = max(curve.highest for curve in curves.values())
    height = 1 if lowest == highest else HEIGHT_FOR_SEVERAL if several else HEIGHT

    def row_of(total: Tenths) -> int:
        return round((total - lowest) * (height - 1) / (highest - lowest or 1))

    labels = {row_of(mark): signed(to_chips(mark)) for mark in (0, lowest, highest)}
    margin = max(map(len, labels.values())) + 2
    width = max(page.width - margin - 2, 10)
    zero = row_of(0)
    grid = [[page.paint("·", "quiet") if row == zero else " "] * width for row in range(height)]
    marks, legend = {}, []
    for index, (name, curve) in reversed(list(enumerate(curves.items()))):
        colour, before = _COLOURS[index], zero
        for x, total in _totals_by_column(curve, length, width).items():
            for row, stroke in _strokes(before, row_of(total)).items():
                grid[row][x] = (
                    page.paint(stroke, colour) if several else page.gain(stroke, row - zero)
                )
            before = row_of(total)
            # Each line's numbers have columns of their own, so that none hides another's.
            if several and (width - 1 - x) % _COLUMNS_BETWEEN_MARKS == index:
                marks[before, x] = page.paint(str(index + 1), colour)
        legend.append(page.paint(f"{index + 1} {name} {signed(to_chips(curve.total))}", colour))
    for (row, x), mark in marks.items():
        grid[row][x] = mark

    lines = [
        f"{labels.get(row, ''):>{margin}} {'┤' if row in labels else '│'}{''.join(cells)}"
        for row, cells in reversed(list(enumerate(grid)))
    ]
    start, end = ends
    times = page.paint(f"{start} {end:>{max(width - len(start) - 1, 0)}}", "quiet")
    lines += [f"{'':{margin}} └{'─' * width}", f"{'':{margin}}  {times}"]
    return lines + _legend_lines(legend[::-1], margin + 2, page.width) if several else lines


def _totals_by_column(curve: Curve, length: int, width: int) -> dict[int, Tenths]:
    """The total in each column from the curve's first. After its last step it stays level."""
    points = curve.points()
    totals = {}
    for x in range(width):
        position = round(x * length / (width - 1))
        if reached := bisect.bisect_right(points, position, key=lambda point: point.position):
            totals[x] = points[reached - 1].total
    return totals


def _strokes(before: int, after: int) -> dict[int, str]:
    """The characters, by row, that take the line from one row to another within a column."""
    if before == after:
        return {after: "─"}
    leaving, arriving = "╯╭" if after > before else "╮╰"
    between = range(min(before, after) + 1, max(before, after))
    return {before: leaving, after: arriving} | dict.fromkeys(between, "│")


def _legend_lines(items: list[str], indent: int, width: int) -> list[str]:
    lines: list[str] = []
    for item in items:
        if lines and width_of(f"{lines[-1]}   {item}") <= width:
            lines[-1] += f"   {item}"
        else:
            lines.append(" " * indent + item)
    return lines
