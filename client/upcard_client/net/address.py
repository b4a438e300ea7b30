"""A server's address, as people type or paste it and as they should be told it."""

import ipaddress
import re
import unicodedata
from dataclasses import dataclass, replace
from urllib.parse import quote, urlsplit

from upcard_protocol import DEFAULT_PORT

_WEB_PORTS = {"http": 80, "https": 443}
_URL = re.compile(r"(?:https?|wss?)://(?:\[[^\]\s]*\])?[^\s<>\[\]|\"`“”«»]*", re.IGNORECASE)
_COMMAND = re.compile(r".*\bblackjack(?:\.cmd)? (?:join|watch) ", re.IGNORECASE)
_FOUR_NUMBERS = re.compile(r"(?:^|(?<=//))([0-9]{1,3})" + r"[.,]([0-9]{1,3})" * 3 + r"(?=$|[:/])")
_SHORTHAND = re.compile(r"0|127(\.[0-9]+){1,2}")
"""Short forms that mean this machine. Any other short address, such as 192.168.1, is a typo."""
_WRAPPING = " \"'`<>()*_“”‘’„«»「」"  # noqa: RUF001
_SENTENCE_ENDS = ".,;!?"
_LOOK_ALIKES = str.maketrans("。٫‐–—−\\", "..----/")  # noqa: RUF001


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
        """Read `host`, `host:port`, `[v6]:port`, or the URL of a server or of its page."""
        address, has_port, scheme = _read(text)
        # Chat programs put http:// before a bare address; a real site has a domain or a path.
        is_site = scheme == "https" or address.path or not _is_on_a_lan(address.host)
        if scheme in _WEB_PORTS and is_site and not has_port:
            return replace(address, port=_WEB_PORTS[scheme])
        return address

    @classmethod
    def of_page(cls, url: str) -> "Address":
        """Read a page's URL as a browser does: with no port, it is the web's own."""
        address, has_port, scheme = _read(url)
        if scheme not in _WEB_PORTS:
            raise AddressError(f"{url[:60]!r} is not a page's URL. Start it with http(s)://.")
        return address if has_port else replace(address, port=_WEB_PORTS[scheme])

    @property
    def url(self) -> str:
        """The address in full."""
        return f"{'wss' if self.tls else 'ws'}://{self._bracketed_host}:{self.port}{self.path}"

    @property
    def page_url(self) -> str:
        """Where a browser finds the server's page."""
        scheme = "https" if self.tls else "http"
        port = "" if self.port == _WEB_PORTS[scheme] else f":{self.port}"
        return f"{scheme}://{self._bracketed_host}{port}{self.path}/"

    @property
    def _bracketed_host(self) -> str:
        return f"[{self.host}]" if ":" in self.host else self.host

    def __str__(self) -> str:
        """The shortest text that `parse` reads as this address."""
        if self.tls or self.path:
            return self.url
        return self.host if self.port == DEFAULT_PORT else f"{self._bracketed_host}:{self.port}"


def _read(text: str) -> tuple[Address, bool, str]:
    """The address, whether it names its port, and its scheme."""
    written = _tidied(text)
    try:
        if written.count(":") > 1 and not re.search(r"[\[/]", written):
            written = f"[{written}]"
        url = urlsplit(written if "://" in written else f"ws://{written}")
        if url.scheme in ("ws", "wss", *_WEB_PORTS) and url.port != 0 and url.username is None:
            host, tls = _checked_host(url.hostname or ""), url.scheme in ("wss", "https")
            path = url.path.rstrip("/")
            if url.scheme in _WEB_PORTS:
                path = re.sub(r"(?i)/(tv|index\.html)$", "", path)
            path = quote(path, safe="/%:@!$&'()*+,;=")
            return Address(host, url.port or DEFAULT_PORT, tls, path), bool(url.port), url.scheme
    except ValueError:
        pass
    raise AddressError(
        f"{text[:60]!r} is not an address. Write HOST, HOST:PORT or the link that the host shows."
    )


def _tidied(text: str) -> str:
    """Undo what keyboards and chat programs do to an address."""
    written = unicodedata.normalize("NFKC", text[:2000]).translate(_LOOK_ALIKES)
    written = "".join(
        str(unicodedata.digit(character, character))
        for character in written
        if unicodedata.category(character) != "Cf"  # invisible, such as a direction mark
    )
    written = _COMMAND.sub("", " ".join(written.split()))
    # A phone's keyboard puts a space after each mark.
    written = re.sub(r"(?<=[0-9]) ?([.,:]) ?(?=[0-9])", r"\1", written)
    written = re.sub(r"(?i)\b(https?|wss?): ?/ ?/ ?", r"\1://", written)
    if url := _URL.search(written):
        written = url[0]
    written = written.lstrip(_WRAPPING).rstrip(_WRAPPING + _SENTENCE_ENDS)
    written = re.sub(r"(?<=\w)([.:]) (?=\w)", r"\1", written)
    # A number pad may have only a comma; and the system would read 010 as octal.
    return _FOUR_NUMBERS.sub(lambda found: ".".join(str(int(n)) for n in found.groups()), written)


def _checked_host(host: str) -> str:
    """The host as it goes on the wire. Raises `ValueError` if nothing can have that name."""
    if re.fullmatch(r"[0-9a-f:.]*:[0-9a-f:.]*(%[A-Za-z0-9_.-]+)?", host):
        return str(ipaddress.IPv6Address(host))
    name = host.encode("idna").decode().removesuffix(".")
    if re.fullmatch(r"[0-9.]+", name) and not _SHORTHAND.fullmatch(name):
        return str(ipaddress.IPv4Address(name))
    if not re.fullmatch(r"[a-z0-9]([a-z0-9_.-]*[a-z0-9])?", name):
        raise ValueError(host)
    return name


def _is_on_a_lan(host: str) -> bool:
    return "." not in host or host.endswith(".local") or host[-1].isdigit()
