"""`bot`: scripted players, over the same socket as people."""

import contextlib
import io
import itertools
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any, TextIO

import click

from upcard_client.address import Address
from upcard_client.bots.loading import StrategyError, load_playbook
from upcard_client.bots.playbook import Playbook
from upcard_client.bots.seating import play_by
from upcard_client.bots.watchdog import watched
from upcard_client.cli import options
from upcard_client.cli.base import WrongUsage, command, print_json, say
from upcard_client.cli.finding import choose_server, guest_journal, with_password
from upcard_client.cli.options import PlayerOptions
from upcard_client.cli.running import run, stop_signals, until
from upcard_client.connection import Connection, connect
from upcard_client.dialing import TableError
from upcard_client.journal import Journal
from upcard_client.racing import all_of, first_of
from upcard_client.wording import standing_line
from upcard_protocol.chips import signed
from upcard_protocol.events import MatchEnded, RoundEnded
from upcard_protocol.messages import State
from upcard_protocol.refusals import Code
from upcard_protocol.rules import MOST_SEATS
from upcard_protocol.tally import Tally
from upcard_protocol.text import MOST_NAME_LENGTH, counted, printable


@command("bot --count 3", "bot localhost --strategy examples/cautious.py --rounds 100 --json")
@options.address_argument
@click.option(
    "--strategy",
    default="basic",
    metavar="NAME|FILE.py",
    help="basic (the default), counter, dealer, random, or a file that defines move(view).",
)
@click.option("--count", type=click.IntRange(1, 10_000), metavar="N", help="Seat N bots.")
@options.player_options
@options.guest_options
def bot(address: Address | None, strategy: str, count: int | None, **given: Any) -> None:
    """Seat scripted players. With no ADDRESS, search the network."""
    player, out = PlayerOptions.of(given), sys.stdout
    if player.seat and player.seat + (count or 1) - 1 > MOST_SEATS:
        raise WrongUsage(f"{count} bots do not fit from seat {player.seat} on. Drop --seat.")
    # What a strategy prints must not get among the records.
    with contextlib.redirect_stdout(sys.stderr), guest_journal() as journal:
        try:
            playbooks = [load_playbook(strategy) for _ in range(count or 1)]
        except StrategyError as error:
            raise WrongUsage(str(error)) from None
        if len(playbooks) > 100:
            from upcard_server.net.binding import raise_file_limit

            raise_file_limit(len(playbooks) + 100)
        crew = _Crew(choose_server(address), player, count is not None, journal, out)
        with_password(player.password, lambda word: run(crew.play(playbooks, word), fast_loop=True))


class Interrupted(Exception):
    """Raised inside a strategy file's code when the command is told to stop."""


@contextlib.contextmanager
def _interruptible(filename: str | None, on_signal: Callable[[], None]) -> Iterator[None]:
    """The event loop cannot hear Ctrl-C while a strategy hangs, so break into its code."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def interrupt(number: int, frame: FrameType | None) -> None:
        on_signal()
        if callable(handler := handlers[signal.Signals(number)]):
            handler(number, frame)
        if any(caller.f_code.co_filename == filename for caller, _ in traceback.walk_stack(frame)):
            raise Interrupted

    with contextlib.ExitStack() as undo:
        for number, handler in handlers.items():
            if filename and callable(handler):
                undo.callback(signal.signal, number, signal.signal(number, interrupt))
        yield


@contextlib.contextmanager
def _no_input() -> Iterator[None]:
    """A strategy's `input()` then fails at once, instead of keeping the table waiting."""
    keyboard, sys.stdin = sys.stdin, io.StringIO()
    try:
        yield
    finally:
        sys.stdin = keyboard


def _warn(text: str) -> None:
    say(text, err=True)


class _Crew:
    """The bots of one command, and what it prints for them."""

    def __init__(
        self, address: Address, player: PlayerOptions, numbered: bool, journal: Journal, out: TextIO
    ) -> None:
        self._address = address
        self._player = player
        self._numbered = numbered
        self._journal = journal
        self._out = out
        self._tallies: dict[str, Tally] = {}
        self._last_round: dict[str, int] = {}
        self._stopping = False

    async def play(self, playbooks: list[Playbook], password: str | None) -> None:
        async with contextlib.AsyncExitStack() as stack:
            bots = []
            for number, playbook in enumerate(playbooks, start=1):
                place = await stack.enter_async_context(contextlib.AsyncExitStack())
                table = await place.enter_async_context(self._connect(number, password))
                self._tallies[table.name] = Tally()
                self._talk(f"{table.name} joined {table.view.name}.")
                bots.append((playbook, table, place))
            try:
                file = playbooks[0].filename
                with (
                    stop_signals() as stopped,
                    _interruptible(file, self._stop),
                    watched(file, _warn),
                    _no_input(),
                ):
                    await first_of(all_of(self._run(*bot) for bot in bots), until(stopped))
            except TableError as error:
                if error.code != Code.CLOSED or self._player.rounds:
                    raise
                say(str(error), err=True)
            finally:
                self._sum_up()

    def _connect(
        self, number: int, password: str | None
    ) -> contextlib.AbstractAsyncContextManager[Connection]:
        player, name = self._player, self._player.name
        if name and self._numbered:
            name = f"{name[: MOST_NAME_LENGTH - len(str(number)) - 1]}-{number}"
        return connect(
            self._address,
            name=name,
            suffix=number if self._numbered and not name else None,
            table=player.table,
            seat=player.seat + number - 1 if player.seat else None,
            rounds=player.rounds,
            password=password,
            tls=options.trusting(player.tls_ca),
            keep=self._journal.keep,
        )

    async def _run(
        self, playbook: Playbook, table: Connection, place: contextlib.AsyncExitStack
    ) -> None:
        async with place:
            try:
                await play_by(playbook, table, _warn, self._on_state)
            except Interrupted:
                return
            except TableError as error:
                # The host may remove one bot of several.
                if error.code not in (Code.REMOVED, Code.REPLACED) or len(self._tallies) == 1:
                    raise
                say(f"{table.name}: {error}", err=True)

    def _stop(self) -> None:
        self._stopping = True

    def _on_state(self, state: State) -> None:
        self._report(state)
        if self._stopping:  # or the strategy might hang again before the loop hears the signal
            raise Interrupted

    def _report(self, state: State) -> None:
        """Every bot at a table sees each of its rounds, in order; the first to do so reports it."""
        for event, following in itertools.pairwise((*state.events, None)):
            if not isinstance(event, RoundEnded):
                continue
            record = event.record
            if record.round <= self._last_round.get(record.table, 0):
                continue
            self._last_round[record.table] = record.round
            ours = [seat for seat in record.seats if seat.name in self._tallies]
            for seat in ours:
                self._tallies[seat.name].add(seat)
            if ours and self._player.as_json:
                print_json(record, self._out)
            if isinstance(following, MatchEnded):
                standings = "  ".join(map(standing_line, following.standings))
                self._talk(f"The match is over: {standings}")

    def _sum_up(self) -> None:
        for name, tally in self._tallies.items():
            won, lost, pushed = tally.percentages()
            self._talk(
                f"{name}: {counted(tally.rounds, 'round')}, won {won}%, lost {lost}%, "
                f"pushed {pushed}%, net {signed(tally.net)}"
            )

    def _talk(self, line: str) -> None:
        print(printable(line), file=sys.stderr if self._player.as_json else self._out, flush=True)
