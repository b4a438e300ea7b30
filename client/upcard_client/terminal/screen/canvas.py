"""A grid of styled cells. All text reaches the screen through it, and only ever as text."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from upcard_client.output.glyphs import TO_ASCII, cells_in, characters
from upcard_protocol.text import printable

Span = tuple[str, str]
"""A style's name, and some text."""

Align = Literal["left", "centre", "right"]

_FIRST_EMOJI = chr(0x1F000)


class Area(NamedTuple):
    """A rectangle of cells."""

    x: int
    y: int
    width: int
    height: int

    def row(self, index: int) -> "Area":
        """One row; a negative index counts from the bottom."""
        return Area(self.x, self.y + (index if index >= 0 else self.height + index), self.width, 1)

    def rows(self, start: int, count: int | None = None) -> "Area":
        height = self.height - start if count is None else count
        return Area(self.x, self.y + start, self.width, height)

    def columns(self, start: int, count: int | None = None) -> "Area":
        width = self.width - start if count is None else count
        return Area(self.x + start, self.y, width, self.height)

    def inset(self, margin: int = 1) -> "Area":
        """The same rows, with a margin at each side."""
        return self.columns(margin, self.width - 2 * margin)

    def centred(self, width: int) -> "Area":
        width = min(width, self.width)
        return self.columns((self.width - width) // 2, width)


def width_of(spans: Iterable[Span]) -> int:
    """How many cells these spans take."""
    return sum(cells_in(printable(text)) for _, text in spans)


def first_that_fits(width: int, *texts: str) -> str:
    """The first of these wordings that takes no more cells than this, or else the last."""
    return next((text for text in texts if cells_in(text) <= width), texts[-1])


class Canvas:
    """One screen of cells. What is drawn outside it is left out, so no size is an error."""

    def __init__(self, width: int, height: int, ascii_only: bool = False) -> None:
        self.area = Area(0, 0, width, height)
        self.ascii_only = ascii_only
        self.cursor: tuple[int, int] | None = None
        """The column and row at which a line is being typed."""
        self.uneven_rows: set[int] = set()
        """Rows with a character on whose width terminals disagree, such as an emoji."""
        self._letters = [[" "] * width for _ in range(height)]
        self._backgrounds = [["panel"] * width for _ in range(height)]
        self._styles = [["panel"] * width for _ in range(height)]

    def fill(self, area: Area, background: str) -> None:
        left, right = max(area.x, 0), min(area.x + area.width, self.area.width)
        for y in range(max(area.y, 0), min(area.y + area.height, self.area.height)):
            if right > left:
                self._split_wide(y, left, right)
                self._letters[y][left:right] = " " * (right - left)
                self._backgrounds[y][left:right] = [background] * (right - left)
                self._styles[y][left:right] = [background] * (right - left)

    def fade(self, area: Area) -> None:
        """Dim what has been drawn in an area, such as the last round's cards."""
        for styles in self._styles[max(area.y, 0) : max(area.y + area.height, 0)]:
            columns = slice(max(area.x, 0), max(area.x + area.width, 0))
            styles[columns] = [f"{style},faded" for style in styles[columns]]

    def write(self, area: Area, text: str, style: str = "plain", align: Align = "left") -> None:
        """Write on an area's first row, cutting the text short if it does not fit."""
        self.write_spans(area, [(style, text)], align)

    def write_spans(self, area: Area, spans: Iterable[Span], align: Align = "left") -> None:
        room = min(area.width, self.area.width - area.x)
        if not 0 <= area.y < self.area.height or area.x < 0 or room <= 0 or area.height <= 0:
            return
        cells = self._cells(spans)
        if len(cells) > room:
            keep = max((n for n in range(room) if cells[n][1]), default=0)
            cells[keep:] = [(cells[room - 1][0], "~" if self.ascii_only else "…")]
        spare = room - len(cells)
        x = area.x + {"left": 0, "centre": spare // 2, "right": spare}[align]
        self._split_wide(area.y, x, x + len(cells))
        letters, styles = self._letters[area.y], self._styles[area.y]
        backgrounds = self._backgrounds[area.y]
        for column, (style, letter) in enumerate(cells, start=x):
            letters[column], styles[column] = letter, f"{backgrounds[column]},{style}"
            if len(letter) > 1 or letter >= _FIRST_EMOJI:
                self.uneven_rows.add(area.y)

    def write_rows(self, area: Area, rows: Iterable[Iterable[Span]], align: Align = "left") -> None:
        """Write a line on each of the area's rows, for as many as there are."""
        for index, spans in zip(range(area.height), rows, strict=False):
            self.write_spans(area.row(index), spans, align)

    def write_lines(
        self, area: Area, lines: Iterable[str], style: str = "plain", align: Align = "left"
    ) -> None:
        self.write_rows(area, ([(style, line)] for line in lines), align)

    def lines(self) -> list[str]:
        return ["".join(row) for row in self._letters]

    def rows(self) -> Iterator[Iterable[Span]]:
        """Each row's cells. The cell after a wide letter has no text."""
        return map(zip, self._styles, self._letters)

    def _cells(self, spans: Iterable[Span]) -> list[Span]:
        """A cell for each column: those after a wide character's first are empty."""
        cells: list[Span] = []
        for style, unsafe in spans:
            text = printable(unsafe)
            if self.ascii_only:
                text = text.translate(TO_ASCII).encode("ascii", "replace").decode()
            for character, width in characters(text):
                if width:
                    cells += [(style, character), *[(style, "")] * (width - 1)]
        return cells

    def _split_wide(self, y: int, left: int, right: int) -> None:
        """Blank any wide character that is about to be partly overwritten."""
        letters = self._letters[y]
        for edge in (left, right):
            if 0 < edge < len(letters) and not letters[edge]:
                start = max(n for n in range(edge) if letters[n])
                end = next((n for n in range(edge, len(letters)) if letters[n]), len(letters))
                letters[start:end] = " " * (end - start)
