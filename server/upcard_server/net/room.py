"""A table on the network: who is connected to it, its timer, and containing its faults."""

import logging
from collections.abc import Callable

from msgspec.structs import replace

from upcard_protocol.codec import encode
from upcard_protocol.commands import Join
from upcard_protocol.messages import Joined, State
from upcard_protocol.record import RoundRecord
from upcard_protocol.refusals import Refusal
from upcard_protocol.text import printable
from upcard_server.net.outbox import Outbox
from upcard_server.net.ports import Clock, Link, Timer
from upcard_server.store.batch import Batch
from upcard_server.store.store import RECENT_ROUNDS
from upcard_server.table.table import Table

MOST_NAMES_WITH_RECENT_ROUNDS = 32

log = logging.getLogger(__name__)


class Room:
    """One table and its connections. Every change to the table goes through `act`."""

    def __init__(
        self, table: Table, clock: Clock, outbox: Outbox, notice_sleep: Callable[[], None]
    ) -> None:
        self.table = table
        self.links: dict[str, Link] = {}
        self.last_used = clock.now()
        self._clock = clock
        self._outbox = outbox
        self._notice_sleep = notice_sleep
        self._sequence = 0
        self._recent: dict[str, tuple[RoundRecord, ...]] = {}
        self._timer: Timer | None = None
        self._timer_due = 0.0
        self._due: float | None = None

    def act(self, change: Callable[[float], object]) -> None:
        """Change the table at the present time. Any fault voids its round and goes no further."""
        self.last_used = now = self._clock.now()
        try:
            if self._due is not None and now >= self._due:
                self._forgive_lost_time(now)
            change(now)
            self._due = self.table.deadline(now)
        except Refusal:
            raise
        except Exception:
            self._contain_fault(now)
        self._outbox.changed(self)
        self._wake_by_due(now)

    def join(self, name: str, link: Link, join: Join) -> None:
        """Bring a connection to the table, and tell it of rounds that it may have missed."""
        recent = self.recent_rounds(name)
        if join.rounds and join.since is not None:
            left = join.rounds - sum(record.round > join.since for record in recent)
            join = replace(join, rounds=left) if left > 0 else replace(join, watch=True)
        self.act(lambda now: self.table.handle(name, join, now))
        if self.links.get(name) is not link:
            self.links[name] = link
            self._outbox.reply(link, Joined(self.table.name, recent))

    def recent_rounds(self, name: str) -> tuple[RoundRecord, ...]:
        """This player's last few rounds here, oldest first."""
        latest = (record for record in self.table.unstored_rounds if record.seat_of(name))
        return (*self._recent.get(name, ()), *latest)

    def remember(self, record: RoundRecord) -> None:
        """Keep a round at hand for its players."""
        for seat in record.seats:
            self._recent[seat.name] = (*self._recent.pop(seat.name, ()), record)[-RECENT_ROUNDS:]
        while len(self._recent) > MOST_NAMES_WITH_RECENT_ROUNDS:
            del self._recent[next(iter(self._recent))]

    def publish(self, batch: Batch | None) -> tuple[bytes, list[Link], list[Link]]:
        """Add the changes to the batch, and return their frame, its players and its spectators."""
        table, now = self.table, self._clock.now()
        try:
            view = table.view()
        except Exception:
            self._contain_fault(now)
            self._wake_by_due(now)
            view = table.view()
        self._sequence += 1
        frame = encode(State(self._sequence, now, view, table.take_events()))
        changes = table.take_changes()
        for record, _ in changes.rounds:
            self.remember(record)
        if batch is not None:
            batch.add_table(table.name, changes)
        spectators = self.links.copy()
        players = [spectators.pop(name) for name in table.players if name in spectators]
        return frame, players, list(spectators.values())

    def stop_timer(self) -> None:
        """Let nothing more happen by the clock."""
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _forgive_lost_time(self, now: float) -> None:
        """A deadline has passed. It must not count if nobody could have met it."""
        self._notice_sleep()
        if self._outbox.stalled:
            self.table.renew(now)

    def _contain_fault(self, now: float) -> None:
        name = printable(self.table.name)
        log.exception("table %s: a fault voided the round; its bets went back", name)
        try:
            self.table.void(now)
            self._due = self.table.deadline(now)
        except Exception:
            log.exception("table %s: the round could not be voided", name)
            self._due = None

    def _wake_by_due(self, now: float) -> None:
        # Deadlines mostly move later, so an early timer is kept: it only looks, and sets another.
        if self._due is not None and (self._timer is None or self._due < self._timer_due):
            self.stop_timer()
            self._timer = self._clock.call_later(self._due - now, self._ring)
            self._timer_due = self._due

    def _ring(self) -> None:
        self.stop_timer()
        if self._due is None or self._outbox.stalled:
            return
        if (now := self._clock.now()) >= self._due:
            self.act(self.table.tick)
        else:
            self._wake_by_due(now)
