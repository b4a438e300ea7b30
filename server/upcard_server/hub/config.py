"""Everything that a server is told when it starts."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from upcard_protocol.rules import Rules
from upcard_protocol.shuffle import SECRET_BYTES
from upcard_protocol.strategy import Strategy, View
from upcard_protocol.view import TableView
from upcard_server.game.chance import Chance
from upcard_server.hub.limits import Limits
from upcard_server.pit.saved import Setup
from upcard_server.table.settings import Pacing


def system_chance(_rules: Rules) -> Chance:
    """Secrets from the operating system's randomness."""
    return Chance(lambda: secrets.token_bytes(SECRET_BYTES))


@dataclass(frozen=True)
class Config:
    """A server's tables and policies."""

    tables: dict[str, Setup]
    robots: Callable[[Rules], Strategy]
    """The strategy of the tables' own bots. It may be slow the first time for each rule set."""
    copies: dict[str, str] = field(default_factory=dict)
    """For a table that is a copy of an earlier one, and so shares its pit, that one's name."""
    max_tables: int = 1
    """The most copies to which each of these tables grows."""
    private: bool = False
    """Only the person who started the server can join it."""
    pacing: Pacing = field(default_factory=Pacing)
    chance: Callable[[Rules], Chance] = system_chance
    title: str = "Upcard"
    password: str | None = field(default=None, repr=False)
    admin_key: str = field(default_factory=secrets.token_urlsafe, repr=False)
    guests_open_tables: bool = True
    limits: Limits = field(default_factory=Limits)
    adviser: Callable[[str, View], tuple[str, ...]] | None = None
    """Gives hints, from a question's kind and the public view. It is called on another thread."""
    forecaster: Callable[[TableView], dict[str, float]] | None = None
    """Gives each contender's chance of going through, from the public view, on another thread."""

    def pit_names(self, stored: Mapping[str, str]) -> dict[str, str]:
        """The pit in which each table opens. A table that has been `stored` in one stays in it."""
        pits: dict[str, str] = {}
        for name in self.tables:
            pits[name] = stored.get(name) or pits.get(self.copies.get(name, name), name)
        return pits
