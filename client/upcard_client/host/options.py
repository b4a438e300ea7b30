"""What a host chooses, and the server's configuration that follows from it."""

import functools
import secrets
from dataclasses import dataclass, replace

from upcard_client.net.address import Address
from upcard_client.output.errors import WrongUsage
from upcard_client.storage.rule_files import NamedRules
from upcard_protocol import DEFAULT_PORT
from upcard_protocol.cards import CardsError, parse_cards
from upcard_protocol.rules import Rules
from upcard_protocol.shuffle import SECRET_BYTES
from upcard_protocol.strategy import Strategy, View
from upcard_protocol.text import name_key
from upcard_protocol.view import TableView
from upcard_server.game.chance import Chance, seeded_secrets
from upcard_server.hub.config import Config, system_chance
from upcard_server.pit.saved import Setup
from upcard_server.table.settings import Pacing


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
    tournament: int | None = None
    entrants: int | None = None
    tables: int = 1
    max_tables: int = 1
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


def configure(tables: TableOptions, server: ServerOptions, title: str) -> Config:
    """The server's configuration. Everything that can be wrong with it is found here."""
    if tables.tournament and tables.match:
        raise WrongUsage("--match and --tournament are two contests. Choose one.")
    if tables.entrants and not tables.tournament:
        raise WrongUsage("--entrants is for a tournament. Add --tournament 10.")
    setups, copies = _setups(tables)
    for setup in setups.values():
        chance_for(setup.rules, tables)
    return Config(
        tables=setups,
        robots=_robot_strategy,
        copies=copies,
        max_tables=1 if tables.practice else tables.max_tables,
        pacing=Pacing(tables.pace or "normal", tables.wait_for),
        chance=lambda rules: chance_for(rules, tables, strict=False),
        title=title,
        password=server.password,
        guests_open_tables=not server.no_guest_tables,
        adviser=_advice,
        forecaster=_chances,
    )


def chance_for(rules: Rules, tables: TableOptions, strict: bool = True) -> Chance:
    """Where a table's cards come from. Unless `strict`, a stack that does not fit is left out."""
    if not tables.practice:
        return system_chance(rules)
    try:
        if tables.cards is not None and rules.game != "blackjack":
            raise CardsError("The duel has no deck to stack. Use --seed.")
        top = parse_cards(tables.cards or "", rules.decks)
    except CardsError as error:
        if strict:
            raise WrongUsage(f"--cards: {error}") from None
        top = ()
    seed = secrets.token_hex(SECRET_BYTES) if tables.seed is None else tables.seed
    return Chance(seeded_secrets(seed), tables.seed, top, practice=True)


def _setups(tables: TableOptions) -> tuple[dict[str, Setup], dict[str, str]]:
    """By each table's name: its setup, and the name of the table that it is a copy of."""
    setups: dict[str, Setup] = {}
    copies: dict[str, str] = {}
    taken: set[str] = set()
    first, *others = tables.rules
    for named in (replace(first, name=tables.table_name or first.name), *others):
        rules = named.with_decks(tables.decks)
        for flag, wanted in (("--bots", tables.bots), ("--wait-for", tables.wait_for)):
            if wanted > rules.seats:
                raise WrongUsage(
                    f"{flag} {wanted}: {named.name} has {rules.seats} seats. Use fewer."
                )
        hands = 0 if setups else tables.tournament or 0  # only the first table's party
        if hands and not rules.suits_tournament:
            raise WrongUsage(
                f"--tournament needs betting and two seats or more, which {named.name} lacks. "
                "Try --rules casino."
            )
        entrants = (tables.entrants or 0) if hands else 0
        name, number, original = named.name, 1, ""
        for _ in range(tables.tables):
            while name_key(name) in taken:
                number += 1
                name = f"{named.name}-{number}"
            taken.add(name_key(name))
            setups[name] = Setup(rules, tables.bots, tables.match or 0, hands, entrants)
            copies[name] = original = original or name
    return setups, copies


@functools.cache
def _robot_strategy(rules: Rules) -> Strategy:
    from upcard_client.bots.built_in import tournament  # only for a table that has bots

    bot = tournament()
    bot.prepare(rules)
    return bot.decide


def _advice(kind: str, view: View) -> tuple[str, ...]:
    from upcard_client.study.review.advice import hint

    return hint(kind, view)


def _chances(view: TableView) -> dict[str, float]:
    from upcard_client.study.forecast.chances import chances

    return chances(view)
