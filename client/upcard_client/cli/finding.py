"""Gets a guest to a server: which one, and with what password."""

import contextlib
import sys
from collections.abc import Callable, Iterator

import click

from upcard_client.address import Address
from upcard_client.cli.base import Failure, say
from upcard_client.cli.running import run
from upcard_client.dialing import TableError
from upcard_client.discovery import NOTHING_FOUND, Found, discovery_is_on, search
from upcard_client.folders import JOURNAL_FILE, data_folder
from upcard_client.journal import Journal
from upcard_client.preferences import Preferences
from upcard_protocol.refusals import Code

PASSWORD_TRIES = 3


def find_servers() -> list[Found]:
    """The servers on the network; a `Failure` if there are none."""
    if found := run(search(Preferences.load().servers)):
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


def with_password(password: str | None, attempt: Callable[[str | None], None]) -> None:
    """Make the attempt and, if a person is there, again with each password that they type."""
    for tries_left in range(PASSWORD_TRIES, -1, -1):
        try:
            return attempt(password)
        except Failure as failure:
            refused = (
                isinstance(cause := failure.__cause__, TableError)
                and cause.code == Code.BAD_PASSWORD
            )
            if not (refused and tries_left and sys.stdin.isatty()):
                raise
            prompt = "Wrong password. Try again" if password else "This server's password"
            password = click.prompt(prompt, hide_input=True, err=True)[:256]
    return None


@contextlib.contextmanager
def guest_journal() -> Iterator[Journal]:
    """The journal of our rounds. Any trouble with it is told at the end, not during play."""
    with contextlib.closing(Journal(data_folder() / JOURNAL_FILE)) as journal:
        try:
            yield journal
        finally:
            if journal.problem:
                say(journal.problem, err=True)
