"""Seats the bots of one command, and keeps them playing until it ends."""

import contextlib
import threading
from collections.abc import AsyncIterator, Sequence

from upcard_client.bots.bot import Bot
from upcard_client.bots.built_in import basic
from upcard_client.bots.scores import Scorekeeper
from upcard_client.bots.seating import play_by, prepare
from upcard_client.bots.student import Student, StudentOut
from upcard_client.bots.watchdog import guarded
from upcard_client.net.connection import Connection
from upcard_client.net.signals import until_signal
from upcard_client.net.tasks import all_of
from upcard_client.output.printing import say
from upcard_client.output.progress import progress
from upcard_client.session.updates import TableError, Update
from upcard_protocol.refusals import Code

Connecting = contextlib.AbstractAsyncContextManager[Connection]
"""What `connect` returns. Nothing is dialed until it is entered."""

_SENT_AWAY = (Code.REMOVED, Code.REPLACED, Code.MOVED, Code.LIMIT)
"""The errors that end one bot's connection only. The others play on."""


def _warn(text: str) -> None:
    say(text, err=True)


async def run_bots(
    bots: Sequence[tuple[Bot | Student, Connecting]], scores: Scorekeeper, counts_rounds: bool
) -> None:
    """Seat a class, or copies of one strategy, each on its own connection, and let them all play.

    `counts_rounds` says that `--rounds` was given, and then a table that closes is an error.
    Without it, a class leaves when a match or a tournament ends, so that the result stays on show.
    """
    signalled, first = threading.Event(), bots[0][0]
    one_contest = isinstance(first, Student) and not counts_rounds

    async def updates(table: Connection) -> AsyncIterator[Update]:
        async for update in scores.follow(table, one_contest):
            if signalled.is_set():  # stop here, before the strategy is asked again and hangs again
                return
            yield update

    async def play(bot: Bot | Student, table: Connection, seat: contextlib.AsyncExitStack) -> None:
        async with seat:
            try:
                await play_by(bot, table, _warn, updates(table))
            except StudentOut as out:
                _warn(f"{table.name} has left the table. {out}")
            except TableError as error:
                if error.code not in _SENT_AWAY or len(bots) == 1:
                    raise
                _warn(f"{table.name}: {error}")

    async def play_all() -> None:
        file = isinstance(first, Bot) and first.workspace
        with guarded(file, _warn, signalled.set) if file else contextlib.nullcontext():
            await all_of(play(*each) for each in seated)

    async with contextlib.AsyncExitStack() as stack:
        seated = []
        for bot, connecting in bots:
            seat = await stack.enter_async_context(contextlib.AsyncExitStack())
            table = await seat.enter_async_context(connecting)
            scores.joined(table.name, table.view.name)
            seated.append((bot, table, seat))
        with progress("Working out the chart"):
            # For a class this puts the chart on disk, where each student's process finds it.
            await prepare(first if isinstance(first, Bot) else basic(), table.view.rules)
        try:
            await until_signal(play_all())
        except TableError as error:
            if error.code != Code.CLOSED or counts_rounds:
                raise
            _warn(str(error))
        finally:
            scores.sum_up()
