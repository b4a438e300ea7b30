"""Seats the bots of one command, and keeps them playing until it ends."""

import contextlib
from collections.abc import Callable, Sequence

from upcard_client.bots.bot import Bot
from upcard_client.bots.scorekeeper import Scorekeeper
from upcard_client.bots.seating import play_by, prepare
from upcard_client.bots.watchdog import Interrupted, guarded
from upcard_client.net.connection import Connection
from upcard_client.net.signals import until_signal
from upcard_client.net.tasks import all_of
from upcard_client.output.printing import say
from upcard_client.output.progress import progress
from upcard_client.session.updates import TableError
from upcard_protocol.messages import State
from upcard_protocol.refusals import Code

Connect = Callable[[int], contextlib.AbstractAsyncContextManager[Connection]]
"""Connects the bot of this number, counting from 1."""


def _warn(text: str) -> None:
    say(text, err=True)


class Runner:
    """Plays copies of one strategy, each on a connection of its own."""

    def __init__(self, bots: Sequence[Bot], scores: Scorekeeper) -> None:
        self._bots = bots
        self._scores = scores
        self._stopping = False

    async def play(self, connect: Connect, has_rounds: bool) -> None:
        """Seat them all, and then play. A table that closes is an error if it `has_rounds` left."""
        async with contextlib.AsyncExitStack() as stack:
            seated = []
            for number, bot in enumerate(self._bots, start=1):
                place = await stack.enter_async_context(contextlib.AsyncExitStack())
                table = await place.enter_async_context(connect(number))
                self._scores.joined(table.name, table.view.name)
                seated.append((bot, table, place))
            with progress("Working out the chart"):
                await prepare(bot, table.view.rules)

            async def run_all() -> None:
                with guarded(bot.workspace, _warn, self._stop):
                    await all_of(self._run(*each) for each in seated)

            try:
                await until_signal(run_all())
            except TableError as error:
                if error.code != Code.CLOSED or has_rounds:
                    raise
                _warn(str(error))
            finally:
                self._scores.sum_up()

    async def _run(self, bot: Bot, table: Connection, place: contextlib.AsyncExitStack) -> None:
        async with place:
            try:
                await play_by(bot, table, _warn, self._on_state)
            except Interrupted:
                return
            except TableError as error:
                # The host may remove one bot of several.
                if error.code not in (Code.REMOVED, Code.REPLACED) or len(self._bots) == 1:
                    raise
                _warn(f"{table.name}: {error}")

    def _stop(self) -> None:
        self._stopping = True

    def _on_state(self, state: State) -> None:
        self._scores.note(state)
        if self._stopping:  # or the strategy might hang again before the loop hears the signal
            raise Interrupted
