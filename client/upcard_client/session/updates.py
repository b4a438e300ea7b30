"""What a client hands out besides the server's own messages: the link's troubles, and errors."""

import random
from dataclasses import dataclass
from typing import NamedTuple

from upcard_protocol.messages import (
    Chances,
    Claims,
    HostLink,
    Notice,
    Party,
    Refused,
    State,
    Tables,
)
from upcard_protocol.text import printable
from upcard_protocol.view import Ending

UNREACHABLE = "unreachable"
INCOMPATIBLE = "incompatible"
FIRST_RETRY_SECONDS = 0.25
LONGEST_RETRY_SECONDS = 3
SCRIPT_GIVES_UP_SECONDS = 120
PERSON_GIVES_UP_SECONDS = 3600
"""Longer than a script's, since a person can see what is going on, and quit."""


@dataclass(frozen=True)
class LinkChanged:
    """The link went down, and we are retrying; or it is up again."""

    up: bool
    server_stopped: bool = False
    """It went down because the server stopped, and we are waiting for it to start again."""


Update = State | Refused | Notice | Tables | Claims | Party | Chances | HostLink | LinkChanged


class TableError(Exception):
    """The server cannot be reached, turned us away, or has said goodbye.

    `code` is the server's refusal code, or `unreachable`, `incompatible` or `malformed`.
    """

    def __init__(self, code: str, message: str, ending: Ending | None = None) -> None:
        super().__init__(printable(message))
        self.code = code
        self.ending = ending
        """The final standings, if the host has closed the table."""


class Outage(NamedTuple):
    """A link that is down: since when, and whether the server said that it was stopping."""

    since: float
    server_stopped: bool

    def next_delay(self, now: float, is_person: bool, rng: random.Random) -> float:
        """Seconds until the next try, which grow. Raises `TableError` once it has been too long."""
        waited = now - self.since
        if waited > (PERSON_GIVES_UP_SECONDS if is_person else SCRIPT_GIVES_UP_SECONDS):
            span = "an hour" if is_person else "two minutes"
            raise TableError(
                UNREACHABLE, f"Lost the server for {span}. Join again when it is back."
            )
        # The jitter keeps a room full of guests from all dialing at once.
        return min(FIRST_RETRY_SECONDS + waited, LONGEST_RETRY_SECONDS) * rng.uniform(0.5, 1)
