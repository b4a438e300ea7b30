"""Connects a person to a table, runs the full screen or line mode, and then says goodbye."""

import asyncio
import contextlib
import os
import signal
import ssl
import sys
from collections.abc import Coroutine
from typing import Any, Literal, NamedTuple

from upcard_client.net.address import Address
from upcard_client.net.driver import LEAVE_SECONDS, Driver
from upcard_client.net.signals import until_signal
from upcard_client.output.errors import Failure
from upcard_client.output.printing import print_json
from upcard_client.output.wording import long_card, short_card
from upcard_client.session.client import Client
from upcard_client.session.journal_hooks import JournalHooks
from upcard_client.session.player_session import Hosting, PlayerSession
from upcard_client.session.updates import TableError
from upcard_client.storage.preferences import Preferences
from upcard_client.study.review.table_coach import TableCoach
from upcard_client.terminal.keyboard.layouts import latin_keys
from upcard_client.terminal.lines.answers import QUIT
from upcard_client.terminal.lines.console import Console
from upcard_client.terminal.lines.line_input import answer_to
from upcard_client.terminal.player import leaving
from upcard_client.terminal.player.options import (
    NameWanted,
    PlayerOptions,
    has_full_screen,
    on_a_terminal,
)
from upcard_protocol.commands import Close, Hello, Join
from upcard_protocol.record import RoundRecord
from upcard_protocol.refusals import Code
from upcard_protocol.rules import Rules
from upcard_protocol.view import Ending

Parting = Literal["left", "interrupted", "again"]
"""How a person's time at a table ended. `again` is a host who wants another evening."""

_HANG_UP = getattr(signal, "SIGHUP", -1)
_RUNS_ON = "The evening is over, and the server is still up."


class _Stop(NamedTuple):
    """Why play ended. If no field is set, the player quit or finished their `--rounds`."""

    goodbye: TableError | None = None
    signal: int | None = None
    window_closed: bool = False


def connect_as(
    player: PlayerOptions,
    preferences: Preferences,
    address: Address,
    *,
    password: str | None,
    tls: ssl.SSLContext | None,
    token: str | None = None,
    watch: bool = False,
    journal: JournalHooks | None = None,
    wanted: NameWanted | None = None,
) -> Driver:
    """Connect with a person's options. Unless a name is `wanted`, `ada-2` will do for `ada`."""
    usual = NameWanted(player.name or preferences.default_name(), takes_over=bool(player.name))
    name, takes_over, claims = wanted or usual
    hello = Hello(name, token or "", password, None if takes_over else 0, watch, claims)
    join = Join(
        player.table,
        player.seat,
        watch,
        player.rounds,
        lingers=has_full_screen(player),
        # Only a private table is given a token, and its server never comes back.
        waits=on_a_terminal() and not player.as_json and token is None,
        follow=watch and player.follows,
    )
    return Driver(Client(hello, join, journal, exact_name=wanted is not None), address, tls)


def console_for(player: PlayerOptions) -> Console:
    return Console(sys.stderr if player.as_json else sys.stdout)


async def run_front_end(
    driver: Driver,
    player: PlayerOptions,
    preferences: Preferences,
    console: Console,
    hosting: Hosting | None = None,
) -> Parting:
    """Play or watch to the end. A host who chooses to leave closes the evening."""
    client, full_screen = driver.client, has_full_screen(player)
    coach = TableCoach(player.against)

    def on_round(record: RoundRecord, rules: Rules) -> None:
        if console.interactive or preferences.training:
            coach.note_round(record, rules, client.name)
        if session.coach.is_wanted:
            coach.catch_up()
        if player.as_json:
            print_json(record)

    session = PlayerSession(
        client,
        preferences,
        coach,
        hosting,
        recalls_bet=console.interactive,  # a script's stray empty line must not place a bet
        chooses_ahead=full_screen,
        card_name=short_card if full_screen else long_card,
        on_round=on_round,
    )
    stop = await _until_stopped(_play(session, driver, console, full_screen))
    client.keeps_seat = stop.window_closed or stop.signal == _HANG_UP
    if stop.window_closed:
        _write_to_nowhere()
        return "interrupted"
    goodbye = stop.goodbye
    chose_to_leave = not goodbye and stop.signal in (None, signal.SIGINT)
    # The evening was closed by a control, and the server that this process runs is still up.
    may_reopen = bool(hosting and goodbye and goodbye.code == Code.CLOSED)
    if hosting and chose_to_leave:
        session.control(Close())
        goodbye = await _wait_for_goodbye(driver)
    ending, reopens = goodbye.ending if goodbye else None, False
    shared = leaving.shared_ending(session, ending)
    if full_screen and not stop.signal and (shared or may_reopen):
        from upcard_client.terminal.screen.ending import show_ending

        words = (
            _RUNS_ON if may_reopen else "You have closed the table." if hosting else str(goodbye)
        )
        showing = show_ending(preferences, ending or Ending(()), words, client.name, may_reopen)
        reopens = await _answer_unless_stopped(showing)
    review = coach.finish_review() if session.coach.is_wanted else []
    # Students compare one duel's output with their own programs', so no statistics follow it.
    lone_duel = client.view.rules.game == "duel" and player.rounds == 1 and session.tally.rounds
    if full_screen:
        leaving.leave_full_screen(session, ending, review)
    elif not lone_duel:
        leaving.leave_line_mode(session, console, ending, review)
    console.ask(None)
    if may_reopen:
        reopens = reopens if full_screen else await _answer_unless_stopped(_ask_to_play_on(console))
        return "again" if reopens else "left"
    if stop.goodbye and (stop.goodbye.code != Code.CLOSED or player.rounds):
        raise Failure(str(stop.goodbye))
    if stop.goodbye:
        print(stop.goodbye, file=sys.stderr)
    return "left" if chose_to_leave else "interrupted"


async def _play(
    session: PlayerSession, driver: Driver, console: Console, full_screen: bool
) -> None:
    if full_screen:
        from upcard_client.terminal.screen.table_screen import TableScreen

        await TableScreen(session).run(driver)
    else:
        from upcard_client.terminal.lines.dialogue import Dialogue

        await Dialogue(session, console).run(driver)


async def _ask_to_play_on(console: Console) -> bool:
    line = await answer_to(console, f":ask :> {_RUNS_ON} Press Enter to play on, or q to stop it: ")
    return line is not None and latin_keys(line) not in QUIT


async def _answer_unless_stopped(asking: Coroutine[Any, Any, bool]) -> bool:
    """The answer, which is no if a signal comes or the window closes first."""
    answers = []

    async def ask() -> None:
        answers.append(await asking)

    with contextlib.suppress(EOFError):
        await until_signal(ask())
    return any(answers)


async def _until_stopped(playing: Coroutine[Any, Any, None]) -> _Stop:
    had_terminal = on_a_terminal()
    try:
        stop = _Stop(signal=await until_signal(playing))
    except TableError as error:
        stop = _Stop(goodbye=error)
    except (EOFError, OSError) as error:
        if isinstance(error, OSError) and on_a_terminal() == had_terminal:
            raise
        return _Stop(window_closed=True)
    return stop if on_a_terminal() == had_terminal else _Stop(window_closed=True)


async def _wait_for_goodbye(driver: Driver) -> TableError | None:
    """The goodbye that follows the closing of the evening."""
    try:
        async with asyncio.timeout(LEAVE_SECONDS):
            async for _ in driver.updates():
                pass
    except TableError as goodbye:
        return goodbye
    except TimeoutError:
        pass
    return None


def _write_to_nowhere() -> None:
    """Writing to a window that has closed is an error, even in the flush on the way out."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(nowhere, stream.fileno())
