"""What a server offers to browsers, and the names under which it does."""

import ipaddress
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlsplit

from upcard_server.hub.limits import is_loopback
from upcard_server.net.pages import Page

_AUTHORITY = re.compile(
    r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+))(?::(?P<port>[0-9]{1,5}))?"
)
_USUAL_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443}


class Endpoint(NamedTuple):
    """A host's name or IP address, and a port."""

    host: str
    port: int


@dataclass(frozen=True)
class Site:
    """The default serves no pages, and knows only the address at which it was reached."""

    pages: Mapping[str, Callable[[], Page]] = field(default_factory=dict)
    """All that is ever served, by path."""
    names: frozenset[str] = frozenset()
    """This machine's names, in lower case."""
    public_urls: tuple[str, ...] = ()
    """Other ways in, such as a proxy's. Each ends in a slash."""
    trusted_proxies: frozenset[str] = frozenset()
    """The IP addresses whose `X-Forwarded-For` is believed."""

    def is_own_host(self, header: str, reached: Endpoint) -> bool:
        """Whether a `Host` header names this server. Its port is ignored: proxies drop it."""
        named = _endpoint("http", header)
        public = (urlsplit(url).hostname for url in self.public_urls)
        return named is not None and (self._is_own(named.host, reached) or named.host in public)

    def is_own_origin(self, header: str, reached: Endpoint) -> bool:
        """Whether an `Origin` header is that of a page of ours.

        Comparing it with `Host` would let in a page that has rebound its own name to our address.
        """
        scheme, _, authority = header.lower().partition("://")
        if scheme not in _USUAL_PORTS or (named := _endpoint(scheme, authority)) is None:
            return False
        if named.port == reached.port and self._is_own(named.host, reached):
            return True
        return any(
            (url.scheme, _endpoint(url.scheme, url.netloc)) == (scheme, named)
            for url in map(urlsplit, self.public_urls)
        )

    def own_path(self, path: str) -> str:
        """A request's path without a public URL's, which a proxy may or may not have removed."""
        if path not in self.pages:
            for folder in (urlsplit(url).path for url in self.public_urls):
                if folder != "/" and f"{path}/".startswith(folder):
                    return path[len(folder) - 1 :]
        return path

    def client_address(self, peer: str, forwarded_for: list[str]) -> str:
        """Whose request this is. Only what a trusted proxy added, at the end, is believed."""
        address = peer
        for hop in reversed(",".join(forwarded_for).split(",")):
            if address not in self.trusted_proxies or (earlier := plain_ip(hop)) is None:
                break
            address = earlier
        return address

    def _is_own(self, host: str, reached: Endpoint) -> bool:
        on_this_machine = host == "localhost" and is_loopback(reached.host)
        return host == reached.host or host in self.names or on_this_machine


def plain_ip(text: str) -> str | None:
    """An IP address in its one usual form, or None if the text is not one."""
    try:
        address = ipaddress.ip_address(text.strip().partition("%")[0])
    except ValueError:
        return None
    return str(getattr(address, "ipv4_mapped", None) or address)


def _endpoint(scheme: str, authority: str) -> Endpoint | None:
    if not (parts := _AUTHORITY.fullmatch(authority.lower())):
        return None
    host = plain_ip(parts["v6"]) if parts["v6"] else parts["name"].removesuffix(".")
    return Endpoint(host, int(parts["port"] or _USUAL_PORTS[scheme])) if host else None
