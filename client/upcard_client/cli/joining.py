"""`join` and `watch`: a person at somebody else's server."""

from typing import Any

from upcard_client.address import Address
from upcard_client.cli import options
from upcard_client.cli.base import command
from upcard_client.cli.finding import choose_server, guest_journal, with_password
from upcard_client.cli.front_end import attend, connect_as, preferences_for
from upcard_client.cli.options import PlayerOptions
from upcard_client.cli.running import run


@command("join", "join 192.168.1.20 --name ada --table casino")
@options.address_argument
@options.player_options
@options.guest_options
@options.display_options
def join(address: Address | None, **given: Any) -> None:
    """Sit down at a table. With no ADDRESS, search the network."""
    _visit(choose_server(address), PlayerOptions.of(given), watching=False)


@command("watch", "watch 192.168.1.20 --rounds 100 --json")
@options.address_argument
@options.player_options
@options.guest_options
@options.display_options
def watch(address: Address | None, **given: Any) -> None:
    """Watch a table. With no ADDRESS, search the network."""
    _visit(choose_server(address), PlayerOptions.of(given), watching=True)


def _visit(address: Address, player: PlayerOptions, watching: bool) -> None:
    preferences = preferences_for(player)

    async def visit(password: str | None) -> None:
        async with connect_as(
            player,
            preferences,
            address,
            watch=watching,
            password=password,
            tls=options.trusting(player.tls_ca),
            keep=journal.keep,
        ) as connection:
            preferences.remember_server(str(address))
            if player.name and not watching:
                preferences.remember(name=player.name)
            await attend(connection, player, preferences)

    with guest_journal() as journal:
        with_password(player.password, lambda password: run(visit(password)))
