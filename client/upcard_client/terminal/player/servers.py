"""Finds the servers on the network, and has a guest choose one."""

import asyncio
import sys

import click

from upcard_client.net.address import Address
from upcard_client.net.discovery import NOTHING_FOUND, FoundServer, discovery_is_on, search
from upcard_client.output.errors import Failure
from upcard_client.output.printing import say
from upcard_client.storage.preferences import Preferences


def find_servers() -> list[FoundServer]:
    """The servers on the network. Raises `Failure` if there are none."""
    if found := asyncio.run(search(Preferences.load().servers)):
        return found
    raise Failure(NOTHING_FOUND)


def choose_server(address: Address | None) -> Address:
    """The address given, or the only server on the network, or the one that the user picks."""
    if address or not discovery_is_on():
        return address or Address()
    found = find_servers()
    if len(found) == 1:
        return found[0].address
    if not sys.stdin.isatty():
        addresses = ", ".join(str(server.address) for server in found)
        raise Failure(f"Several servers were found. Give the address of one: {addresses}")
    for number, server in enumerate(found, start=1):
        tables = ", ".join(table.name for table in server.lobby.tables[:5])
        say(f"{number}. {server.greeting.title} at {server.address}: {tables}", err=True)
    number = click.prompt("Which server", type=click.IntRange(1, len(found)), default=1, err=True)
    return found[number - 1].address
