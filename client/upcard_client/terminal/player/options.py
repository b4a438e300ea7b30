"""What a player chooses, and what follows from that on this terminal."""

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from upcard_client.output.glyphs import is_dumb_terminal
from upcard_client.storage.preferences import Preferences

if TYPE_CHECKING:
    from upcard_client.study.review.standards import Standard


@dataclass(frozen=True)
class PlayerOptions:
    """Who we are, where we sit, and how the table is shown."""

    name: str | None = None
    table: str | None = None
    seat: int | None = None
    rounds: int | None = None
    plain: bool = False
    as_json: bool = False
    ascii: bool | None = None
    four_colour: bool | None = None
    bell: bool | None = None
    training: bool | None = None
    against: "Standard | None" = None
    password: str | None = None
    tls_ca: str | None = None
    follow: bool | None = None

    @property
    def follows(self) -> bool:
        """Whether a spectator goes from table to table. A script stays unless it asks to."""
        usually = on_a_terminal() and not (self.table or self.as_json)
        return usually if self.follow is None else self.follow


class NameWanted(NamedTuple):
    """A name to ask the server for, and what to do if it is in use."""

    name: str
    takes_over: bool = False
    """Take it from another of our own terminals that is connected under it."""
    claims: bool = False
    """Ask the host for it, if it belongs to another device."""


def on_a_terminal() -> bool:
    """Whether a person is typing and reading."""
    return sys.stdin.isatty() and sys.stdout.isatty()


def has_full_screen(player: PlayerOptions) -> bool:
    if player.plain or player.as_json or not on_a_terminal() or is_dumb_terminal():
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
    preferences.training |= player.against is not None and player.training is None
    preferences.lessons &= on_a_terminal() and not player.as_json
    return preferences
