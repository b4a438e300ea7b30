"""Makes the client with which a person comes to a table."""

import ssl

from upcard_client.net.address import Address
from upcard_client.net.driver import Driver
from upcard_client.session.client import Client
from upcard_client.session.journal_hooks import JournalHooks
from upcard_client.storage.preferences import Preferences
from upcard_client.terminal.player.options import (
    NameWanted,
    PlayerOptions,
    has_full_screen,
    on_a_terminal,
)
from upcard_protocol.commands import Hello, Join


def connect_as(
    player: PlayerOptions,
    preferences: Preferences,
    address: Address,
    *,
    password: str | None,
    tls: ssl.SSLContext | None,
    token: str | None = None,
    watch: bool = False,
    journal: JournalHooks | None = None,
    wanted: NameWanted | None = None,
) -> Driver:
    """Connect with a person's options. Unless a name is `wanted`, `ada-2` will do for `ada`."""
    usual = NameWanted(player.name or preferences.default_name(), takes_over=bool(player.name))
    name, takes_over, claims = wanted or usual
    hello = Hello(name, token or "", password, None if takes_over else 0, watch, claims)
    join = Join(
        player.table,
        player.seat,
        watch,
        player.rounds,
        lingers=has_full_screen(player),
        # Only a private table is given a token, and its server never comes back.
        waits=on_a_terminal() and not player.as_json and token is None,
    )
    return Driver(Client(hello, join, journal, exact_name=wanted is not None), address, tls)
