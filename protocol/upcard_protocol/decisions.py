"""A round's decisions, in the order made, as the short text that its record carries.

Each is a word: the seat's number, a letter, `!` if the table answered for the player, and then the
cards that the seat drew before its next decision. `1p3C 1d9H5D 1s 2s!` reads "seat 1 split and drew
3C, doubled and drew 9H, got 5D on its other hand, and stood; seat 2 ran out of time".
"""

import re

from upcard_protocol.cards import RANKS, SUITS, Card
from upcard_protocol.wire import Value

FORCED = "!"

_MEANINGS = {
    "h": ("move", "hit"),
    "s": ("move", "stand"),
    "d": ("move", "double"),
    "p": ("move", "split"),
    "r": ("move", "surrender"),
    "i": ("insurance", "yes"),
    "n": ("insurance", "no"),
    "e": ("surrender", "yes"),
    "k": ("surrender", "no"),
}
_LETTERS = {meaning: letter for letter, meaning in _MEANINGS.items()}
_CARD = re.compile(f"[{RANKS}][{SUITS}]")
_WORD = re.compile(f"([0-9])([{''.join(_MEANINGS)}])({FORCED}?)((?:{_CARD.pattern})*)")


class Decision(Value, frozen=True):
    """One answer to a question about the cards."""

    seat: int
    kind: str
    choice: str
    forced: bool = False
    """The table gave it, because the player ran out of time or had left."""
    drew: tuple[Card, ...] = ()
    """The cards that the seat got before its next decision, on this hand or its later ones."""


def decision_word(seat: int, kind: str, choice: str, forced: bool) -> str:
    """A decision's word, without the cards that follow it."""
    return f"{seat}{_LETTERS[kind, choice]}{FORCED if forced else ''}"


def read_decisions(text: str) -> list[Decision]:
    """The decisions in a record. Raises `ValueError` for a word that this version does not know."""
    decisions = []
    for word in text.split():
        if not (parts := _WORD.fullmatch(word)):
            raise ValueError(f"{word[:20]!r} is not a decision")
        seat, letter, forced, cards = parts.groups()
        kind, choice = _MEANINGS[letter]
        drew = tuple(_CARD.findall(cards))
        decisions.append(Decision(int(seat), kind, choice, forced=bool(forced), drew=drew))
    return decisions
