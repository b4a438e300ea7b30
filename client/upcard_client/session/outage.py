"""When to dial again after the link has gone, and when to give up."""

import random
from typing import NamedTuple

from upcard_client.session.updates import UNREACHABLE, TableError

FIRST_RETRY_SECONDS = 0.25
LONGEST_RETRY_SECONDS = 3
SCRIPT_GIVES_UP_SECONDS = 120
PERSON_GIVES_UP_SECONDS = 3600
"""Longer than a script's, since a person can see what is going on, and quit."""


class Outage(NamedTuple):
    """A link that is down: since when, and whether the server said that it was stopping."""

    since: float
    server_stopped: bool

    def next_delay(self, now: float, is_person: bool, chance: random.Random) -> float:
        """Seconds until the next try, which grow. Raises `TableError` once it has been too long."""
        waited = now - self.since
        if waited > (PERSON_GIVES_UP_SECONDS if is_person else SCRIPT_GIVES_UP_SECONDS):
            span = "an hour" if is_person else "two minutes"
            raise TableError(
                UNREACHABLE, f"Lost the server for {span}. Join again when it is back."
            )
        # The jitter keeps a room full of guests from all dialing at once.
        return min(FIRST_RETRY_SECONDS + waited, LONGEST_RETRY_SECONDS) * chance.uniform(0.5, 1)
