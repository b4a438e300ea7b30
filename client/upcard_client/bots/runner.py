"""Seats the bots of one command, keeps them playing until it ends, and prints their scores."""

import contextlib
import itertools
import sys
import threading
from collections.abc import Callable, Sequence
from typing import TextIO

from upcard_client.bots.bot import Bot
from upcard_client.bots.seating import play_by, prepare
from upcard_client.bots.watchdog import Interrupted, guarded
from upcard_client.net.connection import Connection
from upcard_client.net.signals import until_signal
from upcard_client.net.tasks import all_of
from upcard_client.output.printing import print_json, say
from upcard_client.output.progress import progress
from upcard_client.output.standings import standing_line
from upcard_client.session.updates import TableError
from upcard_protocol.chips import signed
from upcard_protocol.events import MatchEnded, RoundEnded
from upcard_protocol.messages import State
from upcard_protocol.refusals import Code
from upcard_protocol.tally import Tally
from upcard_protocol.text import counted, printable

Connect = Callable[[int], contextlib.AbstractAsyncContextManager[Connection]]
"""Connects the bot of this number, counting from 1."""


class Scorekeeper:
    """Prints to `out`. With `as_json`, that gets only the records, and the rest goes to stderr."""

    def __init__(self, out: TextIO, as_json: bool) -> None:
        self._out = out
        self._as_json = as_json
        self._tallies: dict[str, Tally] = {}
        self._last_round: dict[str, int] = {}

    def joined(self, name: str, table: str) -> None:
        """Keep this bot's score from now on."""
        self._tallies[name] = Tally()
        self._talk(f"{name} joined {table}.")

    def note(self, state: State) -> None:
        """Count and print the rounds that ended, once each, though every bot there is sent them."""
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
            if ours and self._as_json:
                print_json(record, self._out)
            if isinstance(following, MatchEnded):
                standings = "  ".join(map(standing_line, following.standings))
                self._talk(f"The match is over: {standings}")

    def sum_up(self) -> None:
        for name, tally in self._tallies.items():
            won, lost, pushed = tally.percentages()
            self._talk(
                f"{name}: {counted(tally.rounds, 'round')}, won {won}%, lost {lost}%, "
                f"pushed {pushed}%, net {signed(tally.net)}"
            )

    def _talk(self, line: str) -> None:
        print(printable(line), file=sys.stderr if self._as_json else self._out, flush=True)


def _warn(text: str) -> None:
    say(text, err=True)


async def run_bots(
    bots: Sequence[Bot], connect: Connect, scores: Scorekeeper, counts_rounds: bool
) -> None:
    """Seat copies of one strategy, each on a connection of its own, and then let them all play.

    A table that closes is an error only if they were to play so many rounds.
    """
    signalled = threading.Event()

    def on_state(state: State) -> None:
        scores.note(state)
        if signalled.is_set():  # stop here, before the strategy is asked again and hangs again
            raise Interrupted

    async def play(bot: Bot, table: Connection, seat: contextlib.AsyncExitStack) -> None:
        async with seat:
            try:
                with contextlib.suppress(Interrupted):
                    await play_by(bot, table, _warn, on_state)
            except TableError as error:
                # The host may remove one bot of several.
                if error.code not in (Code.REMOVED, Code.REPLACED) or len(bots) == 1:
                    raise
                _warn(f"{table.name}: {error}")

    async def play_all() -> None:
        file = bot.workspace
        with guarded(file, _warn, signalled.set) if file else contextlib.nullcontext():
            await all_of(play(*each) for each in seated)

    async with contextlib.AsyncExitStack() as stack:
        seated = []
        for number, bot in enumerate(bots, start=1):
            seat = await stack.enter_async_context(contextlib.AsyncExitStack())
            table = await seat.enter_async_context(connect(number))
            scores.joined(table.name, table.view.name)
            seated.append((bot, table, seat))
        with progress("Working out the chart"):
            await prepare(bot, table.view.rules)
        try:
            await until_signal(play_all())
        except TableError as error:
            if error.code != Code.CLOSED or counts_rounds:
                raise
            _warn(str(error))
        finally:
            scores.sum_up()
