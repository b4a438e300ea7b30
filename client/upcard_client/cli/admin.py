"""`admin`: the host's controls for a running server, authorised by the key in its data folder."""

import contextlib
from typing import Any

import click

from upcard_client.address import Address
from upcard_client.cli.admin_keys import AdminKey, admin_keys
from upcard_client.cli.base import (
    Failure,
    WrongUsage,
    command,
    examples_text,
    json_option,
    options_everywhere,
    print_json,
    say,
    stacked,
)
from upcard_client.cli.options import table_option, trusting
from upcard_client.cli.running import run
from upcard_client.dialing import Line, TableError, calling
from upcard_client.folders import data_folder
from upcard_protocol import commands
from upcard_protocol.messages import Notice
from upcard_protocol.rules import MOST_SEATS, MOST_SECONDS

_SECONDS = click.IntRange(0, MOST_SECONDS)
_server_options = stacked(
    click.option("--port", type=int, metavar="N", help="Which server, if several use the folder."),
    json_option,
)
_table_options = stacked(table_option("One table; by default, all."), _server_options)


@click.group(
    invoke_without_command=True,
    epilog=examples_text(("admin pause", "admin bots 2 --table casino", "admin release ada")),
)
@options_everywhere
@click.pass_context
def admin(context: click.Context) -> None:
    """Control a server that is running from this data folder."""
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


@command("admin pause --table casino")
@_table_options
def pause(**given: Any) -> None:
    """Stop play and the clocks."""
    _send(commands.Pause(True), **given)


@command("admin resume")
@_table_options
def resume(**given: Any) -> None:
    """Go on after a pause, with fresh clocks."""
    _send(commands.Pause(False), **given)


@command("admin clocks --turn 15 --bet 10")
@click.option("--turn", type=_SECONDS, metavar="SECONDS", help="Time to move; 0 is no clock.")
@click.option("--bet", type=_SECONDS, metavar="SECONDS", help="Time to bet; 0 is no clock.")
@_table_options
def clocks(turn: int | None, bet: int | None, **given: Any) -> None:
    """Change the clocks."""
    if turn is None and bet is None:
        raise WrongUsage("Say which clock to set: --turn SECONDS, --bet SECONDS, or both.")
    _send(commands.SetClocks(turn, bet), **given)


@command("admin bots 3", "admin bots 0")
@click.argument("count", type=click.IntRange(0, MOST_SEATS))
@_table_options
def bots(count: int, **given: Any) -> None:
    """Add or remove bots, so that there are COUNT."""
    _send(commands.SetBots(count), **given)


@command("admin match 20")
@click.argument("rounds", type=click.IntRange(0, commands.MOST_MATCH_ROUNDS))
@_table_options
def match(rounds: int, **given: Any) -> None:
    """Start a match of ROUNDS; 0 goes back to free play."""
    _send(commands.SetMatch(rounds), **given)


@command("admin remove bot-2")
@click.argument("name")
@_server_options
def remove(name: str, **given: Any) -> None:
    """Put a player off the server for five minutes."""
    _send(commands.Remove(name[:100]), **given)


@command("admin release ada")
@click.argument("name")
@_server_options
def release(name: str, **given: Any) -> None:
    """Free a name whose token is lost. It keeps its chips."""
    _send(commands.Release(name[:100]), **given)


for _control in (pause, resume, clocks, bots, match, remove, release):
    admin.add_command(_control)


def _send(
    control: commands.Control, port: int | None, as_json: bool, table: str | None = None
) -> None:
    async def send() -> str:
        async with contextlib.AsyncExitStack() as stack:
            key, line = await _running_server(port, stack)
            await line.send(commands.Admin(key.key, control, table))
            return (await line.expect(Notice)).text

    news = run(send())
    if as_json:
        print_json({"result": news})
    else:
        say(news)


async def _running_server(
    port: int | None, stack: contextlib.AsyncExitStack
) -> tuple[AdminKey, Line]:
    running = []
    for key in admin_keys(port):
        tls = trusting(key.certificate, check_hostname=False)
        with contextlib.suppress(TableError):
            line = await stack.enter_async_context(calling(Address.parse(key.url), tls))
            if line.greeting.server_id == key.server_id:
                running.append((key, line))
    if not running:
        raise Failure(
            f"No server is running from {data_folder()}.\n"
            "Start one with `blackjack serve`, or name its folder with --data."
        )
    if len(running) > 1:
        urls = ", ".join(key.url for key, _ in running)
        raise WrongUsage(f"Several servers use this folder: {urls}. Choose one with --port.")
    return running[0]
