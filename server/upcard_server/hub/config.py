"""Everything that a server is told when it starts."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

from upcard_protocol.rules import Rules
from upcard_protocol.shuffle import SECRET_BYTES
from upcard_protocol.strategy import Strategy, View
from upcard_server.game.chance import Chance
from upcard_server.hub.limits import Limits
from upcard_server.table.settings import Pacing, Setup


def system_chance(_rules: Rules) -> Chance:
    """Secrets from the operating system's randomness."""
    return Chance(lambda: secrets.token_bytes(SECRET_BYTES))


@dataclass(frozen=True)
class Config:
    """A server's tables and policies."""

    tables: dict[str, Setup]
    robots: Callable[[Rules], Strategy]
    """The strategy of the tables' own bots. It may be slow the first time for each rule set."""
    pacing: Pacing = field(default_factory=Pacing)
    chance: Callable[[Rules], Chance] = system_chance
    title: str = "Upcard"
    password: str | None = field(default=None, repr=False)
    admin_key: str = field(default_factory=secrets.token_urlsafe, repr=False)
    guests_open_tables: bool = True
    limits: Limits = field(default_factory=Limits)
    adviser: Callable[[str, View], tuple[str, ...]] | None = None
    """Gives hints, from a question's kind and the public view. It is called on another thread."""
