"""Seats a person at a connection, on the full screen or in line mode, and sees them off."""

import os
import signal
import sys
from contextlib import AbstractAsyncContextManager
from typing import Any

from upcard_client.address import Address
from upcard_client.cli.base import Failure, print_json
from upcard_client.cli.options import PlayerOptions
from upcard_client.cli.running import stop_signals, until
from upcard_client.connection import Connection, connect
from upcard_client.dialing import TableError
from upcard_client.farewell import farewell
from upcard_client.lines.console import Console
from upcard_client.preferences import Preferences
from upcard_client.racing import first_of
from upcard_client.sitting import Hosting, Sitting
from upcard_protocol.refusals import Code


def on_a_terminal() -> bool:
    """Whether a person is typing and reading."""
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


def has_full_screen(player: PlayerOptions) -> bool:
    """Whether the full screen is wanted, and this terminal can show it."""
    if player.plain or player.as_json or not on_a_terminal():
        return False
    if os.environ.get("TERM", "").lower() in ("dumb", "unknown"):
        return False
    from prompt_toolkit.output import create_output

    try:
        create_output()
    except Exception:  # Git Bash has no Windows console; its error exists only on Windows
        return False
    return True


def preferences_for(player: PlayerOptions) -> Preferences:
    """The saved preferences, with those on the command line saved over them."""
    preferences = Preferences.load()
    given = {key: getattr(player, key) for key in ("ascii", "four_colour", "bell", "training")}
    preferences.remember(**{key: value for key, value in given.items() if value is not None})
    # A script's input must not be thrown by a quiz that a person once asked for.
    preferences.training &= on_a_terminal() or player.training is True
    return preferences


def connect_as(
    player: PlayerOptions, preferences: Preferences, address: Address, **more: Any
) -> AbstractAsyncContextManager[Connection]:
    """`connect`, with a person's name, table and seat. `more` is the rest of its arguments."""
    return connect(
        address,
        name=player.name or preferences.default_name(),
        suffix=None if player.name else 0,
        table=player.table,
        seat=player.seat,
        rounds=player.rounds,
        lingers=has_full_screen(player),
        **more,
    )


async def attend(
    connection: Connection,
    player: PlayerOptions,
    preferences: Preferences,
    hosting: Hosting | None = None,
) -> bool:
    """Play or watch to the end. True if that was SIGTERM, rather than anyone's choice."""
    console = Console(sys.stderr if player.as_json else sys.stdout)
    reviews = console.interactive or preferences.training
    sitting = Sitting(connection, preferences, hosting, reviews)
    if full_screen := has_full_screen(player):
        from upcard_client.screen.table_screen import TableScreen

        playing = TableScreen(sitting).run()
    else:
        from upcard_client.lines.dialogue import Dialogue

        playing = Dialogue(sitting, console, print_json if player.as_json else lambda _: None).run()
    ending: TableError | None = None
    with stop_signals() as stopped:
        try:
            await first_of(playing, until(stopped))
        except TableError as error:
            ending = error
        except EOFError:  # the terminal has gone
            return True
    # One round of the duel ends on its own last line, which a class compares with its programs'.
    lone_duel = connection.view.rules.game == "duel" and player.rounds == 1
    if sitting.came_to_play and not (lone_duel and sitting.tally.rounds):
        console.say(*await farewell(sitting, not full_screen))
    console.ask(None)
    if ending and (ending.code != Code.CLOSED or player.rounds):
        raise Failure(str(ending))
    if ending:
        print(ending, file=sys.stderr)
    return stopped.done() and stopped.result() != signal.SIGINT
