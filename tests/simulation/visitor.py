"""A simulated client, whose frames take any length of time to travel in either direction."""

from collections import deque

from tests.simulation.auditor import Auditor
from tests.simulation.fakes import FakeLink
from upcard_protocol.codec import decode_command, encode
from upcard_protocol.commands import Command, Hello, Join
from upcard_protocol.messages import Refused, State
from upcard_protocol.view import SeatView, TableView
from upcard_server.net.house import House
from upcard_server.net.session import Session


class Visitor:
    def __init__(self, name: str, auditor: Auditor) -> None:
        self.name = name
        self.link: FakeLink | None = None
        self.view: TableView | None = None
        self.sent: deque[Command] = deque(maxlen=8)
        self.refusals = 0
        self._auditor = auditor
        self._dead_sessions: list[Session] = []

    @property
    def asked(self) -> SeatView | None:
        """Our seat, if the last view that we read has a question for it."""
        seat = self.view.seat_of(self.name) if self.link and self.view else None
        return seat if seat and seat.question else None

    def connect(self, house: House, join: Join) -> None:
        """Any earlier link is left open, as if the server had yet to notice its death."""
        if self.link:
            self._dead_sessions.append(self._session)
        self.link, self.view = FakeLink(self._auditor.tap), None
        self._house, self._session = house, Session(house, self.link)
        self.send(Hello(self.name, f"the token of {self.name:>8}"))
        self.send(join)

    def send(self, command: Command) -> None:
        if self.link:
            self.link.to_server.append(encode(command))
            self.sent.append(command)

    def exchange(self) -> None:
        """Let everything that is on its way arrive."""
        link = self.link
        while link and link.to_server:
            frame = link.to_server.popleft()
            if self._session.receive(frame):
                self._auditor.answer_accepted(self.table(), decode_command(frame).question)
        while link and link.to_client:
            message = link.to_client.popleft()
            self.refusals += isinstance(message, Refused)
            if isinstance(message, State):
                self.view = message.view
        if link and link.hung_up:
            self.drop()

    def table(self) -> str | None:
        """Where the server has this name connected."""
        guest = self._house.guests.get(self.name) if self.link else None
        return guest.room.table.name if guest and guest.room else None

    def close_dead_links(self) -> None:
        while self._dead_sessions:
            self._dead_sessions.pop().closed()

    def server_died(self) -> None:
        self.link = None
        self._dead_sessions.clear()

    def drop(self) -> None:
        if self.link:
            self.link.hang_up()
            self.link = None
            self._session.closed()
