"""Where a table's randomness comes from."""

import hashlib
import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass, replace

from upcard_protocol.cards import Card
from upcard_server.game.shoe import Shoe


@dataclass(frozen=True)
class Chance:
    """A source of shoe secrets."""

    next_secret: Callable[[], bytes]
    seed: int | None = None
    top: tuple[Card, ...] = ()
    """Cards for the top of the first shoe."""
    practice: bool = False
    """Somebody may know the cards in advance, so no shoe is committed to."""
    shoe: Callable[..., Shoe] = Shoe
    """Makes each shoe. A test's server has one that can be stacked at any time."""
    duel: Callable[[bytes], random.Random] = random.Random
    """Makes a duel's generator from its round's secret, unless there is a `seed`."""

    def without_stack(self) -> "Chance":
        """The chance for every shoe after the first."""
        return replace(self, top=())


def seeded_secrets(seed: object) -> Callable[[], bytes]:
    """A repeatable series of secrets."""
    numbers = itertools.count()
    return lambda: hashlib.sha256(f"upcard seed {seed} {next(numbers)}".encode()).digest()
