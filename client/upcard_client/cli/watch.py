"""`watch`: a spectator at somebody else's server."""

from typing import Any

from upcard_client.cli import options
from upcard_client.cli.base import command
from upcard_client.cli.join import join_server
from upcard_client.cli.options import gather
from upcard_client.net.address import Address
from upcard_client.terminal.player.options import PlayerOptions
from upcard_client.terminal.player.servers import choose_server


@command("watch", "watch 192.168.1.20 --rounds 100 --json")
@options.address_argument
@options.player_options
@options.guest_options
@options.display_options
def watch(address: Address | None, **given: Any) -> None:
    """Watch a table. With no ADDRESS, search the network."""
    join_server(choose_server(address), gather(PlayerOptions, given), watching=True)
