"""Asks a guest at a terminal for the server's password and their name, until they are let in."""

import sys
from collections.abc import Callable

import click

from upcard_client.output.errors import Failure
from upcard_client.output.printing import say
from upcard_client.session.updates import TableError
from upcard_client.storage.preferences import Preferences
from upcard_client.terminal.keyboard.layouts import latin_keys
from upcard_client.terminal.lines.answers import YES
from upcard_client.terminal.lines.console import Console
from upcard_client.terminal.lines.line_input import ask_line
from upcard_client.terminal.player.options import NameWanted
from upcard_protocol.refusals import Code
from upcard_protocol.text import checked_name

PASSWORD_TRIES = 3
_NAME_TROUBLE = (Code.NAME_TAKEN, Code.BAD_NAME, Code.FORBIDDEN)


def first_choice(given: str | None, preferences: Preferences) -> NameWanted:
    """The name that was given or remembered. On a person's first `join`, they are asked."""
    usual = preferences.default_name()
    name = given or (usual if preferences.name else _ask_name(usual))
    return NameWanted(name, takes_over=bool(given))


def retry_until_admitted(
    attempt: Callable[[str | None, NameWanted | None], None],
    password: str | None,
    wanted: NameWanted | None = None,
) -> None:
    """Try to join, and try again for as long as a person can mend the password or the name."""
    tries_left = PASSWORD_TRIES if sys.stdin.isatty() else 0
    while True:
        try:
            return attempt(password, wanted)
        except Failure as failure:
            code = failure.__cause__.code if isinstance(failure.__cause__, TableError) else None
            if code == Code.BAD_PASSWORD and tries_left:
                tries_left -= 1
                prompt = "Wrong password. Try again" if password else "This server's password"
                password = click.prompt(prompt, hide_input=True, err=True)[:256]
            elif wanted is None or code not in _NAME_TROUBLE:
                raise
            elif code == Code.NAME_TAKEN and not wanted.claims:
                wanted = _when_taken(wanted.name)
            else:
                say(failure.message)
                wanted = NameWanted(_ask_name(None))


def _when_taken(name: str) -> NameWanted:
    say(f"Somebody here is called {name} already. If it is you, your chips are waiting.")
    if latin_keys(_ask("Is that you, on another device or in another window? (y/n) ")) not in YES:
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
