"""One connection, as the hub knows it."""

from upcard_server.game.round import NOBODY
from upcard_server.hub.interfaces import Link
from upcard_server.hub.room import Room


class Guest:
    """It has its person once it has said hello, and its table once it has joined one."""

    __slots__ = ("gone", "link", "person", "room")

    def __init__(self, link: Link) -> None:
        self.link = link
        self.person = NOBODY
        self.room: Room | None = None
        self.gone = False
