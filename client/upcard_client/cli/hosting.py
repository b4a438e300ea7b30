"""`play`, `host` and `serve`: the commands that run a server."""

import logging
import secrets
import sys
from dataclasses import replace
from typing import Any

import click

from upcard_client.cli import options
from upcard_client.cli.base import Failure, WrongUsage, command, say
from upcard_client.cli.front_end import (
    attend,
    connect_as,
    has_full_screen,
    on_a_terminal,
    preferences_for,
)
from upcard_client.cli.options import PlayerOptions, ServerOptions, TableOptions
from upcard_client.cli.running import run, stop_signals
from upcard_client.cli.serving import Running, configure, listening, log, log_to, open_store
from upcard_client.folders import PLAY_FILE, data_folder
from upcard_client.sitting import Hosting
from upcard_server.net.collector import collecting_on_growth
from upcard_server.net.ports import LoopClock
from upcard_server.store.store import Store, StoreInUse

_OWN_TOKEN = "the player at this machine"
"""At a private table a fresh password keeps others out, so there is no token to lose."""


@command("play --rules casino --bots 3", 'play --rules chips --cards "A 9 K 7" --plain')
@options.table_options
@click.option("--dealer-only", is_flag=True, help="The duel's dealer plays alone.")
@options.player_options
@options.display_options
def play(dealer_only: bool = False, **given: Any) -> None:
    """Play at a private table on this machine."""
    tables, player = TableOptions.of(given), PlayerOptions.of(given)
    tables = replace(tables, pace=tables.pace or ("normal" if on_a_terminal() else "instant"))
    is_duel = tables.rules[0].rules.game == "duel"
    if dealer_only:
        if not is_duel:
            raise WrongUsage("--dealer-only is for the duel. Add --rules duel.")
        from upcard_client.cli.dealer_only import play_dealer_only

        play_dealer_only(tables, player)
        return
    if tables.wait_for > tables.bots + 1:
        raise WrongUsage("Nobody else can come to a private table. Use host, or add --bots.")
    if is_duel and not (player.rounds or tables.match or has_full_screen(player)):
        player = replace(player, rounds=1)
    run(_play(tables, player))


@command("host --rules casino --bots 2", "host --rules casino --rules duel --match 20 --password")
@options.table_options
@options.server_options
@options.player_options
@options.display_options
def host(**given: Any) -> None:
    """Open tables to the network, and sit down."""
    run(_host(TableOptions.of(given), ServerOptions.of(given), PlayerOptions.of(given)))


@command("serve --rules casino --tables 4", "serve --bind 127.0.0.1 --port 0 --pace instant")
@options.table_options
@options.server_options
def serve(**given: Any) -> None:
    """Run the server alone, logging to stderr."""
    log_to(logging.StreamHandler(sys.stderr))
    run(_serve(TableOptions.of(given), ServerOptions.of(given)), fast_loop=True)


async def _play(tables: TableOptions, player: PlayerOptions) -> None:
    server = ServerOptions("127.0.0.1", 0, password=secrets.token_urlsafe())
    config = configure(tables, server, "private table")
    _log_to_file("play.log", logging.ERROR)
    store, warning = (None, None) if tables.practice else _own_store()
    player = replace(player, table=player.table or next(iter(config.tables)))
    async with listening(config, server, store) as running:
        hosting = Hosting(config.admin_key, warning=warning)
        await _sit_at(running, replace(player, password=server.password), hosting, _OWN_TOKEN)


def _own_store() -> tuple[Store | None, str | None]:
    try:
        return open_store(data_folder() / PLAY_FILE), None
    except Failure as failure:
        if isinstance(failure.__cause__, StoreInUse):
            return None, "Another `play` has your chips open, so this sitting is not saved."
        raise


async def _host(tables: TableOptions, server: ServerOptions, player: PlayerOptions) -> None:
    from upcard_client.cli.opening import invitation, open_to_guests

    _log_to_file("server.log", logging.INFO)
    async with open_to_guests(tables, server) as running:
        house = running.server.house

        def count_guests() -> int:
            return len(house.guests) - 1

        hosting = Hosting(house.config.admin_key, invitation(running), count_guests)
        await _sit_at(running, replace(player, tls_ca=server.tls_cert), hosting)


async def _sit_at(
    running: Running, player: PlayerOptions, hosting: Hosting, token: str | None = None
) -> None:
    preferences = preferences_for(player)
    async with connect_as(
        player,
        preferences,
        running.local_address,
        password=player.password,
        token=token,
        tls=options.trusting(player.tls_ca, check_hostname=False),
    ) as connection:
        if player.name:
            preferences.remember(name=player.name)
        if await attend(connection, player, preferences, hosting):
            await running.server.stop()
        else:
            stored = running.server.house.greeting.stores_rounds
            reason = "The host has left and closed the table."
            reason += " Your chips are kept for next time." * stored
            await running.server.stop(reason, close_tables=True)


async def _serve(tables: TableOptions, server: ServerOptions) -> None:
    from upcard_client.cli.opening import invitation, open_to_guests, public_address

    with stop_signals() as stopped, collecting_on_growth(LoopClock()):
        async with open_to_guests(tables, server) as running:
            say(f"Listening on {public_address(running).url}")
            line, *advice = invitation(running)
            log.info("Guests type: %s. %s", line, " ".join(advice))
            await stopped
    log.info("stopped")


def _log_to_file(name: str, level: int) -> None:
    """A player's screen is no place for a log."""
    from logging.handlers import RotatingFileHandler

    logging.raiseExceptions = False
    path = data_folder() / name
    log_to(RotatingFileHandler(path, "a", 1_000_000, 1, "utf-8", delay=True), level)
