"""How guests reach the host: the addresses on offer, and the one that the host has picked."""

from collections.abc import Sequence
from typing import NamedTuple


class GuestAddress(NamedTuple):
    """One address of the server, as each kind of guest needs it."""

    command: str
    """The line to type in a terminal."""
    url: str | None
    """The page for a browser; None under `--no-web`."""
    label: str = ""
    """Its adapter's name, "public", or "by name" for the `.local` name that some iPhones need."""

    @property
    def tv_url(self) -> str | None:
        return self.url and f"{self.url}tv"


def host_link_url(page: str, code: str) -> str:
    """The address that gives one browser the host's controls."""
    return f"{page}#host={code}"


def host_link_words(seconds: int) -> str:
    return (
        f"Open this on your own phone within {seconds} seconds. It works once, "
        "and whoever opens it gets the host's controls."
    )


class Invitation:
    """The server's addresses. The host's screen and the TV both show the one that is `chosen`."""

    def __init__(self, addresses: Sequence[GuestAddress], advice: str) -> None:
        self.addresses = addresses
        """The likeliest first. They are replaced when the machine's addresses change."""
        self.advice = advice
        """What to do if guests cannot connect."""
        self._picked: GuestAddress | None = None

    @property
    def chosen(self) -> GuestAddress:
        """The host's pick while the machine still has that address, and otherwise the likeliest."""
        return next((each for each in self.addresses if each == self._picked), self.addresses[0])

    def pick_next(self) -> None:
        place = self.addresses.index(self.chosen)
        self._picked = self.addresses[(place + 1) % len(self.addresses)]

    def lines(self) -> list[str]:
        """All of it in words, for where there is no screen to draw on."""
        address = self.chosen
        lines = [f"Guests type: {address.command}"]
        if address.url:
            lines.append(f"Or in a browser: {address.url}   For a TV: {address.tv_url}")
        if others := [other.url or other.command for other in self.addresses if other != address]:
            lines.append(f"Other addresses: {', '.join(others)}")
        return [*lines, self.advice]
