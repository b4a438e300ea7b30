"""Who gets in, and how fast: counts by address and by person, and slowing wrong secrets."""

import hashlib
import unicodedata
from collections import Counter
from typing import TypeVar

from upcard_protocol.refusals import Code, Refusal
from upcard_server.game.round import PersonId
from upcard_server.hub.limits import Allowance, Limits, Rate, is_loopback

FIRST_PENALTY_SECONDS = 0.5
LONGEST_PENALTY_SECONDS = 4.0
MAX_ADDRESSES_REMEMBERED = 4096


def digest(secret: str) -> bytes:
    """A secret's hash. Comparing two takes a time that gives nothing of either secret away.

    Tokens are long and random, so a fast hash is enough to store them by.
    """
    return hashlib.sha256(unicodedata.normalize("NFC", secret).encode()).digest()


class AccessControl:
    """What the server knows of each address, and of how much each person has asked lately."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._total = 0
        self._connections: Counter[str] = Counter()
        self._new_names: dict[str, Allowance] = {}
        self._allowances: dict[tuple[PersonId, str], Allowance] = {}
        self._penalties: dict[str, tuple[float, float]] = {}

    def enter(self, address: str) -> None:
        """Count a new connection, or refuse it."""
        if self._total >= self._limits.connections:
            raise Refusal(Code.LIMIT, "The server is full. Try again later.")
        too_many = self._connections[address] >= self._limits.connections_per_address
        if too_many and not is_loopback(address):
            raise Refusal(Code.LIMIT, "Too many connections from your address. Close some.")
        self._total += 1
        self._connections[address] += 1

    def exit(self, address: str) -> None:
        self._total -= 1
        self._connections[address] -= 1
        if not self._connections[address]:
            del self._connections[address]

    def count_new_name(self, address: str, now: float) -> None:
        """Count a name that is being taken for the first time, or refuse it."""
        if is_loopback(address):
            return
        fresh = Allowance(self._limits.new_names_per_address, now)
        if not _bounded(self._new_names).setdefault(address, fresh).take(now):
            raise Refusal(Code.LIMIT, "Too many new names from your address. Use an earlier one.")

    def count_request(self, person: PersonId, doing: str, rate: Rate, now: float) -> None:
        """Count something that a person does, or refuse it. A new connection earns no more."""
        if not self._allowances.setdefault((person, doing), Allowance(rate, now)).take(now):
            raise Refusal(Code.LIMIT, f"You are {doing} too fast. Wait a moment.")

    def penalty_left(self, address: str, now: float) -> float:
        """How long this address must wait before any secret of its is looked at."""
        return max(self._penalties.get(address, (0, 0))[0] - now, 0)

    def count_wrong_try(self, address: str, now: float) -> None:
        """Each wrong secret doubles the address's wait for the next."""
        ended, last = self._penalties.get(address, (0, 0))
        forgiven = now > ended + 60
        penalty = 2 * last if last and not forgiven else FIRST_PENALTY_SECONDS
        penalty = min(penalty, LONGEST_PENALTY_SECONDS)
        _bounded(self._penalties)[address] = (now + penalty, penalty)


_Kept = TypeVar("_Kept")


def _bounded(by_address: dict[str, _Kept]) -> dict[str, _Kept]:
    if len(by_address) >= MAX_ADDRESSES_REMEMBERED:
        del by_address[next(iter(by_address))]
    return by_address
