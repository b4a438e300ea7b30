"""Draws cards: as pictures where they fit, and ever more tightly where they do not."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from upcard_client.screen.canvas import Area, Canvas, Span, width_of
from upcard_client.screen.theme import suit_style
from upcard_client.wording import SUIT_SYMBOLS, rank_and_suit
from upcard_protocol.cards import Card

FACE_DOWN = ""
_LEAST_SHOWING = 3
"""Columns of a covered card that leave its edge and a `10` in view."""


class Size(NamedTuple):
    """A card's outside measure, in cells."""

    width: int
    height: int


REGULAR = Size(7, 5)
LARGE = Size(9, 7)
HUGE = Size(11, 9)
SIZES = (HUGE, LARGE, REGULAR)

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
    **{court: ("┌───┐", "│x  │", f"│ {court} │", "│  x│", "└───┘") for court in "JQK"},
}
"""The middle of a huge card, with `x` for its suit."""


def draw_cards(
    canvas: Canvas, area: Area, cards: Sequence[Card], four_colour: bool, centre: bool = False
) -> None:
    """Draw a hand in the order dealt: side by side, or fanned, or else written out."""
    if not cards:
        return
    for size in SIZES:
        step = min((area.width - size.width) // max(len(cards) - 1, 1), size.width)
        if (
            size.height <= area.height
            and size.width <= area.width
            and (step >= _LEAST_SHOWING or not cards[1:])
        ):
            if centre:
                area = area.centred(size.width + step * (len(cards) - 1))
            for index, card in enumerate(cards):
                covered = step < size.width and index < len(cards) - 1
                _draw_card(canvas, area.columns(index * step), card, size, covered, four_colour)
            return
    write_cards(canvas, area, cards, four_colour)


def write_cards(canvas: Canvas, area: Area, cards: Sequence[Card], four_colour: bool) -> None:
    """Write a hand over the area's rows."""
    for index, spans in enumerate(card_rows(cards, area.width, area.height, four_colour)):
        canvas.write_spans(area.row(index), spans)


def card_rows(
    cards: Sequence[Card], width: int, height: int, four_colour: bool
) -> list[list[Span]]:
    """A hand as rows of text, giving up first its spaces and then its suits to fit."""
    rows: list[list[Span]] = []
    numbers = any(card.isdigit() for card in cards)
    for with_suits, gap in ((True, " "), (True, ""), (False, " "), (False, "")):
        rows = [[]]
        for span in _labels(cards, with_suits, four_colour):
            spaced = [("plain", gap or " " * numbers), span] if rows[-1] else [span]
            if width_of(rows[-1] + spaced) <= width:
                rows[-1] += spaced
            else:
                rows.append([span])
        if len(rows) <= height:
            return rows
    return [*rows[: height - 1], [span for row in rows[max(height - 1, 0) :] for span in row]]


def _labels(cards: Sequence[Card], with_suits: bool, four_colour: bool) -> Iterator[Span]:
    for card in cards:
        if card == FACE_DOWN:
            yield ("card.back", "??" if with_suits else "?")
            continue
        rank, suit = rank_and_suit(card)
        label = rank + SUIT_SYMBOLS.get(suit, "") if with_suits or not suit else card[0]
        yield (suit_style(suit, four_colour), label)


def _draw_card(
    canvas: Canvas, area: Area, card: Card, size: Size, covered: bool, four_colour: bool
) -> None:
    inner, rows = size.width - 2, size.height - 2
    if card == FACE_DOWN:
        style, face = "card.back", ["░" * inner] * rows
        face[rows // 2] = "?".center(inner, "░")
    else:
        rank, suit = rank_and_suit(card)
        style = suit_style(suit, four_colour) + ",strong"
        face = _face(rank, SUIT_SYMBOLS.get(suit, " "), size, covered)
    canvas.write(area.row(0), f"┌{'─' * inner}┐", "card")
    for index, line in enumerate(face, start=1):
        canvas.write_spans(area.row(index), [("card", "│"), (style, line), ("card", "│")])
    canvas.write(area.row(rows + 1), f"└{'─' * inner}┘", "card")


def _face(rank: str, symbol: str, size: Size, covered: bool) -> list[str]:
    inner, rows = size.width - 2, size.height - 2
    face = [" " * inner] * rows
    face[0] = rank.ljust(inner)
    if covered:
        face[1] = symbol.ljust(inner)
        return face
    face[rows // 2], face[-1] = symbol.center(inner), rank.rjust(inner)
    if size == LARGE:
        face[1], face[-2] = symbol.ljust(inner), symbol.rjust(inner)
    elif size == HUGE and rank in _PIPS:
        face[1:-1] = [row.replace("x", symbol).center(inner) for row in _PIPS[rank]]
    return face
