"""`bot`: scripted players, over the same socket as people."""

import contextlib
import sys
from collections.abc import Iterator
from typing import Any

import click

from upcard_client.bots.bot import Bot
from upcard_client.bots.loading import load_bot
from upcard_client.bots.runner import Scorekeeper, run_bots
from upcard_client.cli import options
from upcard_client.cli.base import command
from upcard_client.cli.event_loop import run
from upcard_client.cli.options import gather
from upcard_client.lab.submissions.finding import find_class
from upcard_client.net.address import Address
from upcard_client.net.connection import Connection, connect
from upcard_client.net.dialing import trusting
from upcard_client.output.errors import WrongUsage
from upcard_client.output.printing import say
from upcard_client.terminal.player.journal import guest_journal
from upcard_client.terminal.player.options import PlayerOptions
from upcard_client.terminal.player.prompts import until_let_in
from upcard_client.terminal.player.servers import choose_server
from upcard_protocol.rules import MAX_SEATS
from upcard_protocol.text import MAX_NAME_LENGTH


@command("bot --count 3", "bot localhost --strategy examples/cautious.py --rounds 100 --json")
@options.address_argument
@click.option(
    "--strategy",
    default="basic",
    metavar="NAME|FILE",
    help="basic (the default), counter, hi-lo, dealer, random, a Python file that defines "
    "move(view), a chart or a plan.",
)
@click.option("--count", type=click.IntRange(1, 10_000), metavar="N", help="Seat N bots.")
@options.player_options
@options.guest_options
def bot(address: Address | None, strategy: str, count: int | None, **given: Any) -> None:
    """Seat scripted players. With no ADDRESS, search the network."""
    player, out = gather(PlayerOptions, given), sys.stdout
    if player.seat and player.seat + (count or 1) - 1 > MAX_SEATS:
        raise WrongUsage(f"{count} bots do not fit from seat {player.seat} on. Drop --seat.")
    # What a strategy prints must not get among the records.
    with (
        contextlib.redirect_stdout(sys.stderr),
        _copies_of(strategy, count or 1) as bots,
        guest_journal() as journal,
    ):
        if len(bots) > 100:
            from upcard_server.net.binding import raise_file_limit

            raise_file_limit(len(bots) + 100)
        server, scores = choose_server(address), Scorekeeper(out, player.as_json)

        def attempt(password: str | None, _name: object) -> None:
            def sit_down(number: int) -> contextlib.AbstractAsyncContextManager[Connection]:
                return connect(
                    server,
                    name=_numbered(player.name, number) if count else player.name,
                    suffix=number if count and not player.name else None,
                    table=player.table,
                    seat=player.seat + number - 1 if player.seat else None,
                    rounds=player.rounds,
                    password=password,
                    tls=trusting(player.tls_ca),
                    keep=journal.keep,
                    keep_event=journal.keep_event,
                )

            run(run_bots(bots, sit_down, scores, bool(player.rounds)), fast_loop=True)

        until_let_in(attempt, player.password)


@contextlib.contextmanager
def _copies_of(strategy: str, count: int) -> Iterator[list[Bot]]:
    """Copies of one strategy, which may be in a student's folder or zip."""
    with find_class([strategy], one_student=True) as roster:
        first, *others = roster.submissions
        several = f"{strategy} holds {1 + len(others)} strategies. Start a bot for each file."
        if others or first.fault:
            raise WrongUsage(first.fault or several)
        bots = [load_bot(first.source, first.label) for _ in range(count)]
        say(*roster.skipped_lines(), *bots[0].notices, err=True)
        yield bots


def _numbered(name: str | None, number: int) -> str | None:
    return name and f"{name[: MAX_NAME_LENGTH - len(str(number)) - 1]}-{number}"
