"""Seats the bots of one command, and keeps them playing until it ends."""

import contextlib
import threading
from collections.abc import Callable, Sequence

from upcard_client.bots.bot import Bot
from upcard_client.bots.seating import play_by, prepare
from upcard_client.bots.watchdog import Interrupted, guarded
from upcard_client.net.connection import Connection
from upcard_client.net.signals import until_signal
from upcard_client.net.tasks import all_of
from upcard_client.output.bot_scores import Scorekeeper
from upcard_client.output.printing import say
from upcard_client.output.progress import progress
from upcard_client.session.updates import TableError
from upcard_protocol.messages import State
from upcard_protocol.refusals import Code

Connect = Callable[[int], contextlib.AbstractAsyncContextManager[Connection]]
"""Connects the bot of this number, counting from 1."""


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
        with guarded(bot.workspace, _warn, signalled.set):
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
