"""The keys to the host's controls: the admin key, and the passes that its links are traded for."""

import secrets

from upcard_protocol.messages import HostLink
from upcard_server.hub.access import digest
from upcard_server.hub.interfaces import Clock

LINK_SECONDS = 120


class Passes:
    """Only hashes are kept and compared, so the time that a check takes gives nothing away."""

    def __init__(self, admin_key: str, clock: Clock) -> None:
        self._admin_key = digest(admin_key)
        self._clock = clock
        self._links: dict[bytes, float] = {}
        """When each unused code runs out."""
        self._passes: set[bytes] = set()

    def is_admin_key(self, key: str) -> bool:
        return digest(key) == self._admin_key

    def admits(self, key: str) -> bool:
        return self.is_admin_key(key) or digest(key) in self._passes

    def make_link(self) -> HostLink:
        code = secrets.token_urlsafe(16)
        self._links[digest(code)] = self._clock.wall() + LINK_SECONDS
        return HostLink(code, LINK_SECONDS)

    def use_link(self, code: str) -> bool:
        """Whether this code is good. It never is again."""
        return self._links.pop(digest(code), -1) >= self._clock.wall()

    def make_pass(self) -> str:
        key = secrets.token_urlsafe(32)
        self._passes.add(digest(key))
        return key
