"""Typed commands such as `/table casino`, which work the same in both front ends."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

import msgspec

from upcard_client.connection import Connection
from upcard_client.sitting import Sitting
from upcard_client.wording import unrecognized
from upcard_protocol.commands import (
    Control,
    ListTables,
    Pause,
    Release,
    Remove,
    SetBots,
    SetClocks,
    SetMatch,
)
from upcard_protocol.refusals import Refusal
from upcard_protocol.rules import MOST_SEATS
from upcard_protocol.text import name_key

_Run = Callable[[Sitting, str], Awaitable[str | None]]


class SlashCommand(NamedTuple):
    """One command. `run` takes what follows its name, and raises `ValueError` if that is wrong."""

    usage: str
    purpose: str
    run: _Run
    host_only: bool = False


async def run_slash(sitting: Sitting, typed: str) -> str | None:
    """Carry out a line that starts with `/`. Returns anything that there is to say at once."""
    word, _, rest = typed.removeprefix("/").strip().partition(" ")
    command = COMMANDS.get(word.lower())
    if command is None:
        return unrecognized(typed)
    try:
        return await command.run(sitting, rest.strip())
    except ValueError:
        return f"Type it as {command.usage}: {command.purpose}."
    except Refusal as refusal:
        return str(refusal)


def slash_help(sitting: Sitting) -> list[tuple[str, str]]:
    """The usage and purpose of each command that this person may use."""
    return [(c.usage, c.purpose) for c in COMMANDS.values() if sitting.hosting or not c.host_only]


def _given(text: str) -> str:
    if not text:
        raise ValueError("nothing was given")
    return text[:100]


async def _hint(sitting: Sitting, _: str) -> str:
    return " ".join(await sitting.hint())


async def _count(sitting: Sitting, _: str) -> str:
    return sitting.count()


async def _mute(sitting: Sitting, name: str) -> str:
    if not name:
        sitting.mutes_everyone = not sitting.mutes_everyone
        return f"Chat is {'muted' if sitting.mutes_everyone else 'on again'}."
    sitting.muted ^= {name_key(name)}
    return f"{name} is {'muted' if name_key(name) in sitting.muted else 'no longer muted'}."


async def _sit(sitting: Sitting, number: str) -> None:
    if number and not 1 <= int(number) <= MOST_SEATS:
        raise ValueError("no such seat")
    await sitting.connection.sit(seat=int(number) if number else None)


def _leaving_seat(go: Callable[[Connection, str], Awaitable[None]]) -> _Run:
    async def run(sitting: Sitting, rest: str) -> str | None:
        if sitting.stake_warning():
            return "You have chips at stake. Finish this round first."
        await go(sitting.connection, rest)
        return None

    return run


def _toggle(setting: str) -> _Run:
    async def run(sitting: Sitting, _: str) -> str:
        value = not getattr(sitting.preferences, setting)
        sitting.preferences.remember(**{setting: value})
        return f"{setting.capitalize()} is {'on' if value else 'off'}."

    return run


def _clocks(text: str) -> SetClocks:
    turn, *bet = text.split(maxsplit=1)
    return SetClocks(int(turn), int(bet[0]) if bet else None)


def _control(usage: str, purpose: str, build: Callable[[str], Control]) -> SlashCommand:
    async def run(sitting: Sitting, rest: str) -> None:
        control = build(rest)
        # Constructors check no ranges, and the server hangs up on a frame that is out of range.
        await sitting.control(msgspec.convert(msgspec.to_builtins(control), type(control)))

    return SlashCommand(usage, purpose, run, host_only=True)


_ALL = (
    SlashCommand("/say TEXT", "chat to the table", lambda s, text: s.connection.say(text)),
    SlashCommand("/mute [NAME]", "mute or unmute one person, or all chat", _mute),
    SlashCommand("/hint", "the value of each move", _hint),
    SlashCommand("/count", "the running and true count", _count),
    SlashCommand("/train", "turn training on or off", _toggle("training")),
    SlashCommand("/bell", "turn the bell on or off", _toggle("bell")),
    SlashCommand("/out", "sit out, keeping the seat", lambda s, _: s.connection.sit_out()),
    SlashCommand("/back", "come back", lambda s, _: s.connection.sit_out(False)),
    SlashCommand("/sit [SEAT]", "sit down, or change seats", _sit),
    SlashCommand(
        "/watch [TABLE]", "stand up to watch", _leaving_seat(lambda c, t: c.watch(t or None))
    ),
    SlashCommand("/tables", "list the tables", lambda s, _: s.connection.send(ListTables())),
    SlashCommand(
        "/table NAME", "move to another table", _leaving_seat(lambda c, t: c.sit(_given(t)))
    ),
    SlashCommand(
        "/open PRESET", "open a new table", _leaving_seat(lambda c, p: c.open_table(_given(p)))
    ),
    _control("/pause", "stop play and the clocks", lambda _: Pause(True)),
    _control("/resume", "go on", lambda _: Pause(False)),
    _control("/clocks TURN [BET]", "set the clocks, in seconds; 0 is none", _clocks),
    _control("/bots N", "keep 0 to 7 bots", lambda count: SetBots(int(count))),
    _control("/match N", "play a match of N rounds; 0 ends it", lambda n: SetMatch(int(n))),
    _control("/remove NAME", "put somebody off the server", lambda name: Remove(_given(name))),
    _control("/release NAME", "free a name whose token is lost", lambda n: Release(_given(n))),
)
COMMANDS = {command.usage.split()[0].removeprefix("/"): command for command in _ALL}
