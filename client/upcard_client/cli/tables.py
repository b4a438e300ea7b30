"""`tables`: what is being played, at one server or on the whole network."""

import msgspec

from upcard_client.cli import options
from upcard_client.cli.base import command, json_option
from upcard_client.cli.event_loop import run
from upcard_client.net.address import Address
from upcard_client.net.dialing import list_tables, trusting
from upcard_client.net.discovery import FoundServer, discovery_is_on
from upcard_client.output.printing import print_json, say
from upcard_client.output.wording import table_facts
from upcard_client.terminal.player.servers import find_servers
from upcard_protocol.view import TableSummary


@command("tables", "tables 192.168.1.20 --json")
@options.address_argument
@options.tls_ca_option
@json_option
def tables(address: Address | None, tls_ca: str | None, as_json: bool) -> None:
    """List a server's tables. With no ADDRESS, all on the network."""
    if address or not discovery_is_on():
        address = address or Address()
        servers = [FoundServer(address, *run(list_tables(address, trusting(tls_ca))))]
    else:
        servers = find_servers()
    if as_json:
        print_json({"tables": [_facts(s, table) for s in servers for table in s.lobby.tables]})
        return
    for server in servers:
        needs = " (needs a password)" if server.greeting.needs_password else ""
        say(f"{server.greeting.title}{needs}: blackjack join {server.address}")
        say(*(f"  {table.name}: {table_facts(table)}" for table in server.lobby.tables))


def _facts(server: FoundServer, table: TableSummary) -> dict[str, object]:
    return {
        "server": server.greeting.title,
        "address": server.address.url,
        "password": server.greeting.needs_password,
        **msgspec.structs.asdict(table),
        "seats": table.rules.seats,
        "rules": msgspec.structs.asdict(table.rules),
    }
