"""Turns the command line's options into a running server."""

import functools
import re
import secrets
import shutil
import socket
import sqlite3
import ssl
from dataclasses import dataclass, replace
from pathlib import Path

from upcard_client.host.options import ServerOptions, TableOptions
from upcard_client.net.address import Address
from upcard_client.output.errors import Failure, WrongUsage
from upcard_protocol.cards import CardsError, parse_cards
from upcard_protocol.rules import Rules
from upcard_protocol.shuffle import SECRET_BYTES
from upcard_protocol.strategy import Strategy, View
from upcard_protocol.text import name_key
from upcard_server.game.chance import Chance, seeded_secrets
from upcard_server.hub.config import Config, system_chance
from upcard_server.net.binding import BindError, bind
from upcard_server.net.listener import Server
from upcard_server.pit.saved import Setup
from upcard_server.store.database import StoreError
from upcard_server.store.store import Store
from upcard_server.table.settings import Pacing

_MIN_FREE_BYTES = 64 * 1024
_TV = re.compile(r"TV(-[0-9]+)?")
"""The names under which `/tv` watches."""


@dataclass(frozen=True)
class RunningServer:
    """A server that is listening."""

    server: Server
    sock: socket.socket
    tls: bool
    warning: str | None = None
    """Something that the host should be told at the start."""

    @property
    def local_address(self) -> Address:
        """How to reach it from this machine."""
        bound = self.sock.getsockname()[0]
        host = "127.0.0.1" if bound in ("0.0.0.0", "::") else bound
        return Address(host, self.server.port, self.tls)

    def count_guests(self) -> int:
        """Those who are connected, but for the host and any TV."""
        hub = self.server.hub
        tvs = [p for p in hub.guests if _TV.fullmatch(hub.names[p]) and not hub.lobby.seat_of(p)]
        return max(len(hub.guests) - len(tvs) - 1, 0)


def open_store(path: Path, config: Config) -> Store:
    """The database, or the reason why not as a `Failure`."""
    try:
        store = Store(path, wanted=list(config.tables))
    except StoreError as error:
        # With no room for its index, SQLite reports only an "I/O error".
        if isinstance(error.__context__, sqlite3.OperationalError) and _is_full(path.parent):
            advice = "Free some space, or choose another disk with --data."
            raise Failure(f"Cannot use {path}: the disk is full.\n{advice}") from error
        raise Failure(str(error)) from error
    first_in: dict[str, str] = {}
    for name, pit in config.pit_names(store.saved.pit_of).items():
        if config.tables[first := first_in.setdefault(pit, name)] != config.tables[name]:
            store.close()
            raise WrongUsage(
                f"{first} and {name} have shared their chips as copies, so they need the same "
                "rules.\nGive one of them another name."
            )
    return store


def _is_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < _MIN_FREE_BYTES


def configure(tables: TableOptions, server: ServerOptions, title: str) -> Config:
    """The server's configuration. Everything that can be wrong with it is found here."""
    setups, copies = _setups(tables)
    for setup in setups.values():
        chance_for(setup.rules, tables)
    return Config(
        tables=setups,
        robots=_robot_strategy,
        copies=copies,
        pacing=Pacing(tables.pace or "normal", tables.wait_for),
        chance=lambda rules: chance_for(rules, tables, strict=False),
        title=title,
        password=server.password,
        guests_open_tables=not server.no_guest_tables,
        adviser=_advice,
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


def bound_socket(options: ServerOptions) -> socket.socket:
    """The socket to listen on, or the reason why not as a `Failure`."""
    try:
        return bind(options.bind, options.port)
    except BindError as error:
        raise Failure(str(error)) from error


def _setups(tables: TableOptions) -> tuple[dict[str, Setup], dict[str, str]]:
    """Each table's setup, and the name of the first table among its copies."""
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
        name, number, original = named.name, 1, ""
        for _ in range(tables.tables):
            while name_key(name) in taken:
                number += 1
                name = f"{named.name}-{number}"
            taken.add(name_key(name))
            setups[name] = Setup(rules, tables.bots, tables.match or 0)
            copies[name] = original = original or name
    return setups, copies


@functools.cache
def _robot_strategy(rules: Rules) -> Strategy:
    from upcard_client.bots.built_in import basic  # only for a table that has bots

    bot = basic()
    bot.prepare(rules)
    return bot.decide


def _advice(kind: str, view: View) -> tuple[str, ...]:
    from upcard_client.study.review.advice import hint

    return hint(kind, view)


def tls_for(options: ServerOptions) -> ssl.SSLContext | None:
    """The server's TLS settings, if it has a certificate."""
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
