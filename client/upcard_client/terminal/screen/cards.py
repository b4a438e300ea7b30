"""Draws cards: as pictures where they fit, and ever more tightly where they do not."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from upcard_client.output.wording import SUIT_SYMBOLS, rank_and_suit
from upcard_client.terminal.screen.canvas import Area, Canvas, Span, width_of
from upcard_client.terminal.screen.theme import suit_style
from upcard_protocol.cards import Card

FACE_DOWN = ""
_MIN_SHOWING = 3
"""Columns of a covered card that leave its edge and a `10` in view."""


class Size(NamedTuple):
    """A card's outside measure, in cells."""

    width: int
    height: int

    @property
    def fan_width(self) -> int:
        """The columns that three overlapping cards take."""
        return self.width + 2 * _MIN_SHOWING


SMALL = Size(4, 4)
REGULAR = Size(7, 5)
LARGE = Size(9, 7)
HUGE = Size(11, 9)
GIANT = Size(17, 13)
SIZES = (GIANT, HUGE, LARGE, REGULAR, SMALL)

_PIPS = {
    "2": ("  x  ", "     ", "     ", "     ", "  x  "),
    "3": ("  x  ", "     ", "  x  ", "     ", "  x  "),
    "4": ("x   x", "     ", "     ", "     ", "x   x"),
    "5": ("x   x", "     ", "  x  ", "     ", "x   x"),
    "6": ("x   x", "     ", "x   x", "     ", "x   x"),
    "7": ("x   x", "  x  ", "x   x", "     ", "x   x"),
    "8": ("x   x", "  x  ", "x   x", "  x  ", "x   x"),
    "9": ("x   x", "x   x", "  x  ", "x   x", "x   x"),
    "10": ("x   x", "x x x", "     ", "x x x", "x   x"),
    "A": ("     ", "     ", "  x  ", "     ", "     "),
}
"""The middle of a big card, with `x` for its suit."""


def size_for(width: int, height: int) -> Size:
    """The biggest cards of which a hand of three fits, or else the smallest."""
    return next((s for s in SIZES if s.fan_width <= width and s.height <= height), SMALL)


def draw_cards(
    canvas: Canvas, area: Area, cards: Sequence[Card], four_colour: bool, *, centre: bool = False
) -> None:
    """Draw a hand in the order dealt: side by side, or fanned, or else written out."""
    if not cards:
        return
    for size in SIZES:
        step = min((area.width - size.width) // max(len(cards) - 1, 1), size.width)
        fits = size.height <= area.height and size.width <= area.width
        if fits and (step >= _MIN_SHOWING or len(cards) == 1):
            if centre:
                area = area.centred(size.width + step * (len(cards) - 1))
            for index, card in enumerate(cards):
                covered = step < size.width and index < len(cards) - 1
                picture = _picture(card, size, covered=covered, four_colour=four_colour)
                canvas.write_rows(area.columns(index * step, size.width), picture)
            return
    rows = _card_rows(cards, area, four_colour)
    canvas.write_rows(area.centred(max(map(width_of, rows))) if centre else area, rows)


def card_line(cards: Sequence[Card], four_colour: bool, gap: str) -> list[Span]:
    """A hand as one line of text. Numbers with no suit are always kept apart."""
    gap = " " if any(card.isdigit() for card in cards) else gap
    labels = _labels(cards, four_colour, with_suits=True)
    return [span for label in labels for span in (("plain", gap), label)][1:]


def _card_rows(cards: Sequence[Card], area: Area, four_colour: bool) -> list[list[Span]]:
    """A hand over the area's rows, giving up its suits if it must."""
    rows: list[list[Span]] = []
    for with_suits in (True, False):
        rows = [[]]
        for span in _labels(cards, four_colour, with_suits=with_suits):
            spaced = [("plain", " "), span] if rows[-1] else [span]
            if width_of(rows[-1] + spaced) <= area.width:
                rows[-1] += spaced
            else:
                rows.append([span])
        if len(rows) <= area.height:
            break
    return rows


def _labels(cards: Sequence[Card], four_colour: bool, *, with_suits: bool) -> Iterator[Span]:
    for card in cards:
        if card == FACE_DOWN:
            yield ("card.back", "??" if with_suits else "?")
            continue
        rank, suit = rank_and_suit(card)
        label = rank + SUIT_SYMBOLS.get(suit, "") if with_suits else rank
        yield (suit_style(suit, four_colour), label)


def _picture(card: Card, size: Size, *, covered: bool, four_colour: bool) -> Iterator[list[Span]]:
    inner, rows = size.width - 2, size.height - 2
    if card == FACE_DOWN:
        style, face = "card.back", ["░" * inner] * rows
        face[rows // 2] = "?".center(inner, "░")
    else:
        rank, suit = rank_and_suit(card)
        style = suit_style(suit, four_colour) + ",strong"
        face = _face(rank, SUIT_SYMBOLS.get(suit, " "), size, covered)
    yield [("card", f"┌{'─' * inner}┐")]
    yield from ([("card", "│"), (style, line), ("card", "│")] for line in face)
    yield [("card", f"└{'─' * inner}┘")]


def _face(rank: str, symbol: str, size: Size, covered: bool) -> list[str]:
    inner, rows = size.width - 2, size.height - 2
    face = [" " * inner] * rows
    face[0] = rank.ljust(inner)
    if size == SMALL:
        face[1] = symbol.rjust(inner)
    elif covered:
        face[1] = symbol.ljust(inner)
    else:
        middle = [row.center(inner) for row in _middle(rank, size)]
        top = (rows - len(middle)) // 2
        face[top : top + len(middle)] = [row.replace("x", symbol) for row in middle]
        face[-1] = rank.rjust(inner)
    return face


def _middle(rank: str, size: Size) -> list[str]:
    """What lies between a card's corners, with `x` for its suit."""
    if size == LARGE:
        return ["x      ", "x", "      x"]
    if size == REGULAR or (rank not in _PIPS and rank not in "JQK"):
        return ["x"]
    if rank in _PIPS:
        pips = list(_PIPS[rank])
        return pips if size == HUGE else [r for row in pips for r in ("", " ".join(row))][1:]
    width, blanks = size.width - 8, [""] * ((size.height - 9) // 2)
    inside = ["x".ljust(width), *blanks, rank, *blanks, "x".rjust(width)]
    return [f"┌{'─' * width}┐", *(f"│{row.center(width)}│" for row in inside), f"└{'─' * width}┘"]
