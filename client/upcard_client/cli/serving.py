"""Turns the command line's options into a running server."""

import contextlib
import functools
import logging
import secrets
import socket
import ssl
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path

from upcard_client.address import Address
from upcard_client.bots.built_in import basic
from upcard_client.cli.base import Failure, WrongUsage
from upcard_client.cli.options import ServerOptions, TableOptions
from upcard_protocol.cards import CardsError, parse_cards
from upcard_protocol.rules import Rules
from upcard_protocol.shuffle import SECRET_BYTES
from upcard_protocol.strategy import Strategy
from upcard_protocol.text import name_key, printable
from upcard_server.game.chance import Chance, seeded_secrets
from upcard_server.net.binding import BindError, bind
from upcard_server.net.config import Config, system_chance
from upcard_server.net.listener import Server, run_server
from upcard_server.store.database import StoreError
from upcard_server.store.store import Store
from upcard_server.table.settings import Pacing, Setup

log = logging.getLogger("upcard_server")


@dataclass(frozen=True)
class Running:
    """A server that is listening."""

    server: Server
    sock: socket.socket
    tls: bool

    @property
    def local_address(self) -> Address:
        """How to reach it from this machine."""
        bound = self.sock.getsockname()[0]
        host = "127.0.0.1" if bound in ("0.0.0.0", "::") else bound
        return Address(host, self.server.port, self.tls)


class _LogFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return printable(super().formatMessage(record))


def log_to(handler: logging.Handler, level: int = logging.INFO) -> None:
    """Send the server's log, and any library's warnings, here and nowhere else."""
    handler.setFormatter(_LogFormatter("%(asctime)s %(levelname)s %(message)s"))
    logging.getLogger().handlers = [handler]
    log.setLevel(level)


def open_store(path: Path) -> Store:
    """The database, or the reason why not as a `Failure`."""
    try:
        return Store(path)
    except StoreError as error:
        raise Failure(str(error)) from error


def configure(tables: TableOptions, server: ServerOptions, title: str) -> Config:
    """The server's configuration. Everything that can be wrong with it is found here."""
    setups = _setups(tables)
    for setup in setups.values():
        chance_for(setup.rules, tables)
    return Config(
        setups,
        _robot_strategy,
        Pacing(tables.pace or "normal", tables.wait_for),
        lambda rules: chance_for(rules, tables, strict=False),
        title,
        server.password,
        guests_open_tables=not server.no_guest_tables,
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


@contextlib.asynccontextmanager
async def listening(
    config: Config, options: ServerOptions, store: Store | None
) -> AsyncIterator[Running]:
    """Run the server for the length of the block, and close its store afterwards."""
    with contextlib.closing(store) if store else contextlib.nullcontext():
        tls = _tls(options)
        try:
            sock = bind(options.bind, options.port)
        except BindError as error:
            raise Failure(str(error)) from error
        async with run_server(config, sock, store, tls) as server:
            yield Running(server, sock, tls is not None)


def _setups(tables: TableOptions) -> dict[str, Setup]:
    setups: dict[str, Setup] = {}
    taken: set[str] = set()
    for named in tables.rules:
        rules = named.with_decks(tables.decks)
        for flag, wanted in (("--bots", tables.bots), ("--wait-for", tables.wait_for)):
            if wanted > rules.seats:
                raise WrongUsage(
                    f"{flag} {wanted}: {named.name} has {rules.seats} seats. Use fewer."
                )
        name, number = named.name, 1
        for _ in range(tables.tables):
            while name_key(name) in taken:
                number += 1
                name = f"{named.name}-{number}"
            taken.add(name_key(name))
            setups[name] = Setup(rules, tables.bots, tables.match or 0)
    return setups


@functools.cache
def _robot_strategy(rules: Rules) -> Strategy:
    playbook = basic()
    playbook.prepare(rules)
    return playbook.decide


def _tls(options: ServerOptions) -> ssl.SSLContext | None:
    if options.tls_cert is None:
        if options.tls_key:
            raise WrongUsage("--tls-key needs --tls-cert. Give both.")
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(options.tls_cert, options.tls_key, password="")
    except (OSError, ValueError):
        raise WrongUsage(
            f"Cannot use {options.tls_cert} for TLS.\n"
            "Give --tls-cert a PEM certificate, and --tls-key its PEM key, with no passphrase."
        ) from None
    return context
