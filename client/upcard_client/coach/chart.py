"""Basic strategy as a chart, and its cache. Reading a cached chart does not import numpy."""

import contextlib
import hashlib
import threading
from functools import lru_cache

import msgspec

from upcard_client.coach.shoe import ACE, VALUES, require_blackjack
from upcard_client.folders import data_folder, write_privately
from upcard_protocol.cards import DECK, VALUE
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View
from upcard_protocol.wire import Value

METHOD_VERSION = 1
"""Raise this when a change could alter any chart, so that the cached ones are not used."""

UP_CARDS = (*VALUES[1:], ACE)
"""The values of the dealer's cards, in the order of a row's cells."""
HARD_TOTALS = range(5, 22)
SOFT_TOTALS = range(13, 22)
LETTERS = {"stand": "S", "hit": "H", "double": "D", "split": "P", "surrender": "R"}

_MOVE_OF = {letter: move for move, letter in LETTERS.items()}
CELLS = {
    (first + last).capitalize(): tuple(_MOVE_OF[letter] for letter in first + last)
    for first in ("", "D", "P", "R", "RP")
    for last in "HS"
}
"""Each cell that a chart can hold, and its moves in order of preference."""

_COLUMN = {card: UP_CARDS.index(VALUE[card]) for card in DECK}
_loading = threading.Lock()

Rows = dict[int, tuple[str, ...]]


class Chart(Value, frozen=True):
    """The best play by total, and the edge. A cell such as `Ds` reads "double, or else stand"."""

    edge: float
    """The expected return of a full shoe's first hand, with the best play for the exact cards."""
    hard: Rows
    soft: Rows
    pairs: Rows
    """By the value of one card, an ace being 1. These rows also serve when no split is on offer."""

    def move(self, view: View) -> str:
        """The first move in the hand's cell that is on offer."""
        hand = view.hand
        cards = hand.cards
        if len(cards) == 2 and (value := VALUE[cards[0]]) == VALUE[cards[1]]:
            row = self.pairs[value]
        else:
            row = (self.soft if hand.soft else self.hard)[hand.total]
        moves = view.moves
        for move in CELLS[row[_COLUMN[view.dealer.cards[0]]]]:
            if move in moves:
                return move
        # Split aces may not hit, and two aces do better apart than standing on 12.
        return "split" if "split" in moves else moves[0]


def chart_for(rules: Rules) -> Chart:
    """The chart for these rules: from memory, from the data folder, or else computed.

    Safe to call from any thread. Raises `OddsError` for the duel.
    """
    require_blackjack(rules)
    return _remembered(_rules_that_matter(rules))


def _rules_that_matter(rules: Rules) -> Rules:
    double = rules.double if rules.betting else "never"
    split_hands = rules.split_hands if rules.betting else 1
    return Rules(
        decks=rules.decks,
        dealer_hits_soft_17=rules.dealer_hits_soft_17,
        hole_card=rules.hole_card,
        blackjack_pays=rules.blackjack_pays,
        double=double,
        double_after_split=rules.double_after_split and double != "never" and split_hands > 1,
        split_hands=split_hands,
        resplit_aces=rules.resplit_aces and split_hands > 2,
        surrender=rules.surrender and rules.betting,
    )


@lru_cache(maxsize=64)
def _remembered(rules: Rules) -> Chart:
    key = repr((METHOD_VERSION, rules)).encode()
    path = data_folder() / "charts" / f"{hashlib.sha256(key).hexdigest()[:24]}.chart"
    # A thread that wants the same chart waits here, and then finds it on disk.
    with _loading:
        with contextlib.suppress(OSError, msgspec.DecodeError):
            checksum, _, body = path.read_bytes().partition(b"\n")
            if checksum == _checksum(key, body):
                return msgspec.json.decode(body, type=Chart)

        from upcard_client.coach.charting import compute_chart

        chart = compute_chart(rules)
        body = msgspec.json.encode(chart)
        with contextlib.suppress(OSError):
            write_privately(path, _checksum(key, body) + b"\n" + body)
        return chart


def _checksum(key: bytes, body: bytes) -> bytes:
    """Catches damage that still reads as a chart, such as one changed letter."""
    return hashlib.sha256(key + body).hexdigest().encode()
