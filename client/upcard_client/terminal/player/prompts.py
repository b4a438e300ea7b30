"""Asks a guest at a terminal for the server's password and their name, until they are let in."""

import sys
from collections.abc import Callable

import click

from upcard_client.output.errors import Failure
from upcard_client.output.printing import say
from upcard_client.session.updates import TableError
from upcard_client.storage.preferences import Preferences
from upcard_client.terminal.lines.answers import YES, plain
from upcard_client.terminal.lines.console import Console
from upcard_client.terminal.lines.line_input import ask_line
from upcard_client.terminal.player.options import NameWanted
from upcard_protocol.refusals import Code
from upcard_protocol.text import checked_name

PASSWORD_TRIES = 3
_NAME_TROUBLE = (Code.NAME_TAKEN, Code.BAD_NAME, Code.FORBIDDEN)


def with_password(password: str | None, attempt: Callable[[str | None], None]) -> None:
    """Make the attempt and, if a person is there, again with each password that they type."""
    for _ in range(PASSWORD_TRIES if sys.stdin.isatty() else 0):
        try:
            return attempt(password)
        except Failure as failure:
            if _refusal_in(failure) != Code.BAD_PASSWORD:
                raise
        prompt = "Wrong password. Try again" if password else "This server's password"
        password = click.prompt(prompt, hide_input=True, err=True)[:256]
    return attempt(password)


def first_choice(given: str | None, preferences: Preferences) -> NameWanted:
    """The name that was given or remembered. On a person's first `join`, they are asked."""
    usual = preferences.default_name()
    name = given or (usual if preferences.name else _ask_name(usual))
    return NameWanted(name, takes_over=bool(given))


def with_name(wanted: NameWanted, attempt: Callable[[NameWanted], None]) -> None:
    """Make the attempt, and again for as long as only the name is in the way."""
    while True:
        try:
            return attempt(wanted)
        except Failure as failure:
            if (code := _refusal_in(failure)) not in _NAME_TROUBLE:
                raise
            if code == Code.NAME_TAKEN and not wanted.claims:
                wanted = _when_taken(wanted.name)
            else:
                say(failure.message)
                wanted = NameWanted(_ask_name(None))


def _refusal_in(failure: Failure) -> str | None:
    """The code with which a server kept us out, if that is what failed."""
    return failure.__cause__.code if isinstance(failure.__cause__, TableError) else None


def _when_taken(name: str) -> NameWanted:
    say(f"Somebody here is called {name} already. If it is you, your chips are waiting.")
    if plain(_ask("Is that you, on another device or in another window? (y/n) ")) not in YES:
        return NameWanted(_ask_name(None))
    say(f"Asking the host to let you be {name} here, with your chips. Ctrl-C gives up.")
    return NameWanted(name, takes_over=True, claims=True)


def _ask_name(default: str | None) -> str:
    while True:
        if not (typed := _ask(f"Your name [{default}]: " if default else "Your name: ") or default):
            continue
        try:
            return checked_name(typed)
        except ValueError as problem:
            say(str(problem))


def _ask(prompt: str) -> str:
    if (line := ask_line(Console(sys.stdout), prompt)) is None:
        raise click.Abort
    return line
