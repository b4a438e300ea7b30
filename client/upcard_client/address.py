"""A server's address, as people type it and as they should be told it."""

import ipaddress
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from upcard_protocol import DEFAULT_PORT


class AddressError(ValueError):
    """The text is not an address."""


@dataclass(frozen=True)
class Address:
    """Where a server listens."""

    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT
    tls: bool = False
    path: str = ""
    """For a server behind a reverse proxy."""

    @classmethod
    def parse(cls, text: str) -> "Address":
        """Read `host`, `host:port`, `[v6]:port`, or a `ws://` or `wss://` URL."""
        written = text.strip()
        try:
            if written.count(":") > 1 and not re.search(r"[\[/]", written):
                return cls(str(ipaddress.IPv6Address(written)))
            url = urlsplit(written if "://" in written else f"ws://{written}")
            host = url.hostname or ""
            usable = url.scheme in ("ws", "wss") and url.port != 0 and url.username is None
            if usable and re.fullmatch(r"[\w.:%-]+", host) and host.encode("idna"):
                return cls(
                    host, url.port or DEFAULT_PORT, url.scheme == "wss", url.path.rstrip("/")
                )
        except ValueError:
            pass
        raise AddressError(
            f"{text[:60]!r} is not an address. Write HOST, HOST:PORT or ws://HOST:PORT."
        )

    @property
    def url(self) -> str:
        """The address in full."""
        return f"{'wss' if self.tls else 'ws'}://{self._bracketed_host}:{self.port}{self.path}"

    @property
    def _bracketed_host(self) -> str:
        return f"[{self.host}]" if ":" in self.host else self.host

    def __str__(self) -> str:
        """The shortest text that `parse` reads as this address."""
        if self.tls or self.path:
            return self.url
        return self.host if self.port == DEFAULT_PORT else f"{self._bracketed_host}:{self.port}"
