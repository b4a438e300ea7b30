"""What a client hands out besides the server's own messages: news of the link, and errors."""

from dataclasses import dataclass

from upcard_protocol.messages import Claims, Notice, Refused, State, Tables
from upcard_protocol.text import printable
from upcard_protocol.view import Ending

UNREACHABLE = "unreachable"
INCOMPATIBLE = "incompatible"


@dataclass(frozen=True)
class LinkChanged:
    """The link went down, and we are retrying; or it is up again."""

    up: bool
    server_stopped: bool = False
    """It went down because the server stopped, and we are waiting for it to start again."""


Update = State | Refused | Notice | Tables | Claims | LinkChanged


class TableError(Exception):
    """The server cannot be reached, turned us away, or has said goodbye.

    `code` is the server's refusal code, or `unreachable`, `incompatible` or `malformed`.
    """

    def __init__(self, code: str, message: str, ending: Ending | None = None) -> None:
        super().__init__(printable(message))
        self.code = code
        self.ending = ending
        """The final standings, if the host has closed the table."""
