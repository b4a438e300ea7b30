"""`bot`: scripted players, over the same socket as people."""

import contextlib
import functools
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import click

from upcard_client.bots.bot import Bot
from upcard_client.bots.loading import load_bot
from upcard_client.bots.runner import run_bots
from upcard_client.bots.scores import Scorekeeper
from upcard_client.bots.student import Student
from upcard_client.cli import options
from upcard_client.cli.base import command
from upcard_client.cli.classes import class_in, loaded_class
from upcard_client.cli.event_loop import run
from upcard_client.cli.lab_options import isolation_options
from upcard_client.cli.options import gather
from upcard_client.lab.submissions.finding import find_class
from upcard_client.net.address import Address
from upcard_client.net.connection import connect
from upcard_client.net.dialing import trusting
from upcard_client.output.errors import WrongUsage
from upcard_client.output.printing import say
from upcard_client.terminal.player.journal import guest_journal
from upcard_client.terminal.player.options import PlayerOptions
from upcard_client.terminal.player.prompts import retry_until_admitted
from upcard_client.terminal.player.servers import choose_server
from upcard_protocol.rules import MAX_SEATS
from upcard_protocol.text import MAX_NAME_LENGTH
from upcard_server.net.binding import raise_file_limit

_Seat = tuple[Bot | Student, str | None, int | None]
"""A bot, with the `name` and `suffix` that `connect` takes."""


@command(
    "bot --count 3",
    "bot localhost --strategy examples/cautious.py --rounds 100 --json",
    "bot localhost --strategy submissions.zip",
)
@options.address_argument
@click.option(
    "--strategy",
    default="basic",
    metavar="NAME|FILE|CLASS",
    help="basic (the default), counter, hi-lo, dealer, random, tournament, a Python file that "
    "defines move(view), a chart or a plan. A class's folder or zip seats every student.",
)
@options.number("--count", 1, 10_000, "Seat N bots.")
@isolation_options("each of a class's files")
@options.player_options
@options.guest_options
def bot(
    address: Address | None,
    strategy: str,
    count: int | None,
    timeout: int,
    prints: int,
    **given: Any,
) -> None:
    """Seat scripted players. With no ADDRESS, search the network."""
    player = gather(PlayerOptions, given)
    scores = Scorekeeper(sys.stdout, player.as_json)
    # What a strategy prints must not get among the records.
    with contextlib.redirect_stdout(sys.stderr), contextlib.ExitStack() as stack:
        roster = None if player.name or count else stack.enter_context(class_in(strategy))
        if roster:
            with loaded_class(roster, timeout, prints) as students:
                _seat([(each, each.name, 0) for each in students], address, player, scores)
            return
        bots = stack.enter_context(_copies_of(strategy, count or 1))
        seats: list[_Seat] = [
            (each, _numbered(player.name, number), None if player.name else number)
            for number, each in enumerate(bots, start=1)
        ]
        _seat(seats if count else [(bots[0], player.name, None)], address, player, scores)


def _seat(
    seats: Sequence[_Seat], address: Address | None, player: PlayerOptions, scores: Scorekeeper
) -> None:
    if player.seat and player.seat + len(seats) - 1 > MAX_SEATS:
        raise WrongUsage(f"{len(seats)} bots do not fit from seat {player.seat} on. Drop --seat.")
    server = choose_server(address)

    def attempt(password: str | None, _name: object) -> None:
        connect_bot = functools.partial(
            connect,
            server,
            table=player.table,
            rounds=player.rounds,
            password=password,
            tls=trusting(player.tls_ca),
            keep=journal.keep,
            keep_event=journal.keep_event,
        )
        bots = [
            (each, connect_bot(name=name, suffix=suffix, seat=player.seat and player.seat + index))
            for index, (each, name, suffix) in enumerate(seats)
        ]
        run(run_bots(bots, scores, bool(player.rounds)), fast_loop=True)

    with guest_journal() as journal:
        retry_until_admitted(attempt, player.password)


@contextlib.contextmanager
def _copies_of(strategy: str, count: int) -> Iterator[list[Bot]]:
    """Copies of one strategy, which may be in a student's folder or zip."""
    with find_class([strategy], one_student=True) as roster:
        first, *others = roster.submissions
        if first.fault:
            raise WrongUsage(first.fault)
        if others:
            advice = "To seat all, drop --name and --count."
            raise WrongUsage(f"{strategy} holds {1 + len(others)} strategies. {advice}")
        bots = [load_bot(first.source, first.label) for _ in range(count)]
        if count > 100:
            raise_file_limit(count + 100)
        say(*roster.skipped_lines(), *bots[0].notices, err=True)
        yield bots


def _numbered(name: str | None, number: int) -> str | None:
    return name and f"{name[: MAX_NAME_LENGTH - len(str(number)) - 1]}-{number}"
