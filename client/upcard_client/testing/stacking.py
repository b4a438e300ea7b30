"""Shoes that can be stacked at any time, even in the middle of a round."""

import functools
import itertools
import random
import secrets
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from typing import Any

from upcard_protocol.cards import Card
from upcard_protocol.rules import Rules
from upcard_server.game.chance import Chance, seeded_secrets
from upcard_server.game.shoe import Shoe


class Stacks:
    """The cards that each of a server's tables deals next. They outlast a restart."""

    def __init__(self, seed: int | None) -> None:
        self._seed = seed
        self._cards: Sequence[Card] = ()
        self._to_deal: dict[int, deque[Card]] = defaultdict(lambda: deque(self._cards))
        self._secrets: dict[int, Callable[[], bytes]] = {}
        self._dealt: dict[tuple[bytes, int], Card | None] = {}
        """The stacked cards by shoe and position, for a restart to deal again."""
        self._generators: dict[int, random.Random] = defaultdict(lambda: random.Random(seed))
        self._duels_begun: dict[bytes, tuple[Any, ...]] = {}

    def stack(self, cards: Sequence[Card]) -> None:
        self._cards = cards
        self._to_deal.clear()

    def chances(self) -> Callable[[Rules], Chance]:
        """`Config.chance` for one run of the server. It numbers the tables as they open."""
        tables = itertools.count()
        return lambda _rules: self._chance(next(tables))

    def _chance(self, table: int) -> Chance:
        seed = secrets.token_hex() if self._seed is None else self._seed
        # The first table has the shoes of `--seed`.
        series = seeded_secrets(f"{seed} table {table}" if table else seed)
        shoe = functools.partial(_StackedShoe, functools.partial(self._card_at, table))
        duel = functools.partial(self._duel_at, table)
        return Chance(self._secrets.setdefault(table, series), practice=True, shoe=shoe, duel=duel)

    def _duel_at(self, table: int, secret: bytes) -> random.Random:
        """A table's duels share a generator, as with `--seed`. A replayed round rewinds it."""
        generator = self._generators[table]
        generator.setstate(self._duels_begun.setdefault(secret, generator.getstate()))
        return generator

    def _card_at(self, table: int, secret: bytes, position: int) -> Card | None:
        if (secret, position) not in self._dealt:
            to_deal = self._to_deal[table]
            self._dealt[secret, position] = to_deal.popleft() if to_deal else None
        return self._dealt[secret, position]


class _StackedShoe(Shoe):
    def __init__(self, card_at: Callable[[bytes, int], Card | None], *arguments: Any) -> None:
        self._card_at = card_at
        super().__init__(*arguments)

    def draw(self) -> Card:
        is_burned = len(self.drawn) < self._rules.burn
        if not is_burned and (card := self._card_at(self.secret, len(self.drawn))):
            if not self.pile:
                self.refill()
            if card not in self.pile:
                self.pile[-1] = card
            self._top = [card]
        return super().draw()
