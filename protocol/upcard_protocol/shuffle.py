"""The order of a shoe, which follows from its secret. Servers deal by it; clients check it.

docs/protocol.md specifies the draw, so that it can be checked in any language.
"""

import hashlib
import itertools
import struct
from collections.abc import Iterator, Sequence

from upcard_protocol.cards import DECK, Card

SECRET_BYTES = 32
_WORD_RANGE = 1 << 16
_words_of = struct.Struct(">16H").unpack


def commitment_to(secret: bytes) -> str:
    """The hash that is published before a shoe's first bet."""
    return hashlib.sha256(b"upcard shoe" + secret).hexdigest()


def _words(secret: bytes) -> Iterator[int]:
    return itertools.chain.from_iterable(
        _words_of(hashlib.sha256(secret + block.to_bytes(8, "big")).digest())
        for block in itertools.count()
    )


class Shuffle:
    """A shoe's cards, drawn one at a time. `top` names cards to draw first, at a practice table."""

    def __init__(self, secret: bytes, decks: int, top: Sequence[Card] = ()) -> None:
        self.pile = list(DECK) * decks
        self.drawn: list[Card] = []
        self.discards = 0
        """How many of the drawn cards have left the table, and would refill an empty pile."""
        self._words = _words(secret)
        self._top = list(reversed(top))

    def burn(self, count: int) -> None:
        """Draw a new shoe's first cards, which are never shown. The `top` cards come after them."""
        top, self._top = self._top, []
        for card in top:
            self.pile.remove(card)
        for _ in range(min(count, len(self.pile))):
            self.draw()
        self.pile += top
        self._top = top

    def begin_round(self) -> None:
        """Clear the table: every card drawn so far is now a discard."""
        self.discards = len(self.drawn)

    def draw(self) -> Card:
        pile = self.pile
        if not pile:
            self.refill()
        if self._top:
            index = pile.index(self._top.pop())
        else:
            size = len(pile)
            for word in self._words:
                index = word % size
                # Words past the last whole multiple of `size` would favour the low indexes.
                if word - index + size <= _WORD_RANGE:
                    break
        card = pile[index]
        pile[index] = pile[-1]
        pile.pop()
        self.drawn.append(card)
        return card

    def refill(self) -> None:
        """Fill the empty pile with the discards or, failing those, a new deck."""
        self.pile.extend(self.drawn[: self.discards] or DECK)
        self.discards = 0
