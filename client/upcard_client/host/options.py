"""What a host chooses: the tables, and how the server listens."""

from dataclasses import dataclass

from upcard_client.net.address import Address
from upcard_client.storage.rule_files import NamedRules
from upcard_protocol import DEFAULT_PORT


@dataclass(frozen=True)
class TableOptions:
    """How the tables are set up."""

    rules: tuple[NamedRules, ...] = ()
    decks: int | None = None
    bots: int = 0
    pace: str | None = None
    wait_for: int = 0
    seed: int | None = None
    cards: str | None = None
    match: int | None = None
    tables: int = 1
    table_name: str | None = None

    @property
    def practice(self) -> bool:
        """Whether the cards are set in advance."""
        return self.seed is not None or self.cards is not None


@dataclass(frozen=True)
class ServerOptions:
    """How the server listens."""

    bind: str | None = None
    port: int = DEFAULT_PORT
    password: str | None = None
    tls_cert: str | None = None
    tls_key: str | None = None
    no_guest_tables: bool = False
    no_web: bool = False
    public_urls: tuple[Address, ...] = ()
    trusted_proxies: tuple[str, ...] = ()
