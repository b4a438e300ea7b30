"""The real client, on a network where frames take any length of time in either direction."""

from collections import Counter, deque
from collections.abc import Callable
from random import Random

from tests.simulation.auditor import Auditor
from tests.simulation.fakes import FakeLink
from upcard_client.session.client import Client
from upcard_client.session.updates import UNREACHABLE, LinkChanged, TableError
from upcard_protocol.codec import decode_command, encode
from upcard_protocol.commands import Command, Hello, Join, Leave, TakeBackChoice
from upcard_protocol.messages import Greeting, Message, Refused, State
from upcard_protocol.view import Question, TableView
from upcard_server.hub.hub import Hub
from upcard_server.hub.session import Session

SECONDS_PER_EXCHANGE = 0.25


class Visitor:
    """Stands where `net/driver.py` does, and checks what the client hands out."""

    def __init__(self, name: str, auditor: Auditor, hub: Callable[[], Hub], rng: Random) -> None:
        self.person = name
        self.device = 0
        self.client: Client | None = None
        self.link: FakeLink | None = None
        self.sent: deque[Command] = deque(maxlen=8)
        self.heard: deque[Message] = deque(maxlen=8)
        self.counts: Counter[str] = Counter()
        self._auditor, self._hub, self._rng = auditor, hub, rng
        self._dead_sessions: list[Session] = []
        self._now = self._retry_at = 0.0

    @property
    def name(self) -> str:
        return self.client.hello.name if self.client else self.person

    @property
    def view(self) -> TableView | None:
        return self.client.view if self.client and self.client.up else None

    @property
    def question(self) -> Question | None:
        return self.client.question if self.view else None

    @property
    def ahead(self) -> Question | None:
        return self.client.ahead if self.view else None

    def arrive(self, join: Join) -> None:
        """Start a new client. Any earlier link is left open, as if its death were yet unnoticed."""
        self._abandon_link()
        token = f"token {self.device} of {self.person:>8}"
        self.client = Client(Hello(self.person, token, claim=True), join)
        self._rounds_told: set[tuple[str, int]] = set()
        self._rounds_wanted = join.rounds
        self._dial()

    def send(self, command: Command) -> None:
        if isinstance(command, TakeBackChoice) and self.ahead:
            self.client.choose_ahead(None)
        elif self.view:
            self.client.send(command)

    def repeat(self, command: Command) -> None:
        """Send a command again, without the client's knowledge."""
        if self.view and not isinstance(command, TakeBackChoice):  # it would never answer again
            self.link.to_server.append(encode(command))

    def exchange(self) -> None:
        """Let everything that is on its way arrive, and dial again if it is time."""
        self._now += SECONDS_PER_EXCHANGE
        if self.client and not self.link and self._now >= self._retry_at:
            self._dial()
        link = self.link
        while link and link.to_server:
            frame = link.to_server.popleft()
            self._auditor.note_command(self.person, command := decode_command(frame))
            table = self.table()
            if self._session.receive(frame):
                self._auditor.answer_accepted(self.person, table, command)
        try:
            while link and link.to_client:
                self._receive(link.to_client.popleft())
        except TableError as error:
            self.drop(error)
        else:
            if link and link.hung_up:
                self.drop()

    def table(self) -> str | None:
        """Where the server has this name connected."""
        guest = next((g for g in self._hub().guests.values() if g.link is self.link), None)
        return guest.room.table.name if guest and guest.room else None

    def close_dead_links(self) -> None:
        while self._dead_sessions:
            self._dead_sessions.pop().closed()

    def server_died(self) -> None:
        self.drop(noticed=False)
        self._dead_sessions.clear()

    def drop(self, error: TableError | None = None, noticed: bool = True) -> None:
        """The client loses its link. Unless it is `noticed`, the server thinks it is still open."""
        if not self.link:
            return
        self._abandon_link()
        if noticed:
            self._dead_sessions.pop().closed()
        try:
            lost = error or TableError(UNREACHABLE, "The link was lost.")
            self._retry_at = self._now + self.client.closed(lost, self._now, self._rng)
        except TableError:
            self.client = None

    def _abandon_link(self) -> None:
        if self.link:
            self.link.hang_up()
            self.link = None
            self._dead_sessions.append(self._session)

    def _dial(self) -> None:
        self.sent.clear()
        self.link = FakeLink(self._auditor.tap, self.person)
        self._session = Session(self._hub(), self.link)

    def _transmit(self, command: Command) -> None:
        self.link.to_server.append(encode(command))
        self.sent.append(command)

    def _receive(self, message: Message) -> None:
        if isinstance(message, Greeting):
            self.client.opened(message, self._transmit)
            return
        self.heard.append(message)
        self.client.receive(message, self._now)
        while update := self.client.next_update():
            self.counts["refusals"] += isinstance(update, Refused)
            self.counts["reconnects"] += update == LinkChanged(up=True)
            if isinstance(update, State):
                self._check_moment()
        if self.client.finished and self.client.up and self.sent[-1] != Leave():
            self.client.leave()

    def _check_moment(self) -> None:
        for verdict in self.client.moment.verdicts:
            assert verdict.result != "mismatch", f"the shuffle check failed: {verdict.detail}"
            self.counts["shoes verified"] += verdict.result == "verified"
        for record in self.client.moment.records:
            assert (record.table, record.round) not in self._rounds_told, "a round was told twice"
            self._rounds_told.add((record.table, record.round))
        if self._rounds_wanted:
            assert len(self._rounds_told) <= self._rounds_wanted, "more rounds than were asked for"
