"""How much any one client may ask of the server. All are set well above real use."""

import ipaddress
from dataclasses import dataclass
from typing import NamedTuple


class Rate(NamedTuple):
    """A burst that is allowed at once, and how fast the allowance comes back."""

    burst: float
    per_second: float


@dataclass(frozen=True)
class Limits:
    """The limits that docs/security.md lists. Loopback is exempt from those by address."""

    connections: int = 16_000
    connections_per_address: int = 1024
    new_names_per_address: Rate = Rate(1024, 1 / 15)
    hello_seconds: float = 10
    queued_bytes: int = 512 * 1024
    unasked_bytes_per_second: int = 256 * 1024
    unasked_messages: Rate = Rate(100, 10)
    chat: Rate = Rate(5, 0.5)
    renames: Rate = Rate(5, 1 / 30)
    hints: Rate = Rate(10, 1)
    hints_at_once: int = 16
    claims: int = 8
    claim_seconds: float = 120
    guest_tables: int = 20
    tables_per_guest: int = 2
    empty_table_seconds: float = 60
    removed_seconds: float = 300


class Allowance:
    """A token bucket."""

    __slots__ = ("_left", "_rate", "_updated")

    def __init__(self, rate: Rate, now: float) -> None:
        self._rate = rate
        self._left = rate.burst
        self._updated = now

    def take(self, now: float) -> bool:
        """Take a token. False if there is none left."""
        earned = (now - self._updated) * self._rate.per_second
        self._left, self._updated = min(self._left + earned, self._rate.burst), now
        if self._left < 1:
            return False
        self._left -= 1
        return True


def is_loopback(address: str) -> bool:
    """Whether this IP address, or `localhost`, is this machine's own."""
    try:
        return ipaddress.ip_address(address.strip("[]")).is_loopback
    except ValueError:
        return address == "localhost"
