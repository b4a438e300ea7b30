"""`join`: a seat at somebody else's server."""

from typing import Any

from upcard_client.cli import options
from upcard_client.cli.base import command, stacked
from upcard_client.cli.event_loop import run
from upcard_client.cli.options import gather
from upcard_client.net.address import Address
from upcard_client.net.dialing import trusting
from upcard_client.session.journal_hooks import JournalHooks
from upcard_client.terminal.player.front_end import connect_as, console_for, run_front_end
from upcard_client.terminal.player.journal import guest_journal
from upcard_client.terminal.player.options import (
    NameWanted,
    PlayerOptions,
    on_a_terminal,
    preferences_for,
)
from upcard_client.terminal.player.prompts import first_choice, retry_until_admitted
from upcard_client.terminal.player.servers import choose_server

visitor_options = stacked(
    options.address_argument, options.player_options, options.guest_options, options.display_options
)


@command("join", "join 192.168.1.20 --name ada --table casino")
@visitor_options
def join(**given: Any) -> None:
    """Sit down at a table. With no ADDRESS, search the network."""
    visit(watching=False, **given)


def visit(watching: bool, address: Address | None, **given: Any) -> None:
    """Play or watch at a server, asking a person for its password and their name."""
    server, player = choose_server(address), gather(PlayerOptions, given)
    preferences = preferences_for(player)

    async def attempt(password: str | None, wanted: NameWanted | None) -> None:
        async with connect_as(
            player,
            preferences,
            server,
            watch=watching,
            password=password,
            tls=trusting(player.tls_ca),
            journal=JournalHooks(journal.keep, journal.keep_event),
            wanted=wanted,
        ) as driver:
            preferences.remember_server(str(server))
            if (wanted or player.name) and not watching:
                preferences.remember(name=driver.client.name)
            await run_front_end(driver, player, preferences, console_for(player))

    asks = on_a_terminal() and not (watching or player.as_json)
    name = first_choice(player.name, preferences) if asks else None
    with guest_journal() as journal:
        retry_until_admitted(
            lambda password, name: run(attempt(password, name)), player.password, name
        )
