"""A table on the network: who is connected to it, its timer, and containing its faults."""

import logging
from collections import deque
from collections.abc import Callable

from msgspec.structs import replace

from upcard_protocol.commands import Join, PlayerControl, TableControl
from upcard_protocol.events import Said
from upcard_protocol.messages import Joined, State
from upcard_protocol.record import RoundRecord
from upcard_protocol.refusals import Refusal
from upcard_protocol.text import printable
from upcard_server.hub.interfaces import Clock, Link, Timer
from upcard_server.hub.outbox import Outbox
from upcard_server.store.batch import Batch
from upcard_server.store.loading import RECENT_ROUNDS
from upcard_server.table import attendance
from upcard_server.table.saved import SavedTable
from upcard_server.table.table import Table

MAX_NAMES_WITH_RECENT_ROUNDS = 32
CHAT_LINES_KEPT = 30
SECONDS_BETWEEN_EVENINGS = 6 * 3600
"""After this long without a round, the standings start afresh."""

log = logging.getLogger(__name__)


class Room:
    """One table and its connections. Every change to the table goes through `act`."""

    def __init__(
        self,
        table: Table,
        saved: SavedTable | None,
        clock: Clock,
        outbox: Outbox,
        notice_sleep: Callable[[], None],
    ) -> None:
        self.table = table
        self.links: dict[str, Link] = {}
        self.last_used = clock.now()
        self._clock = clock
        self._outbox = outbox
        self._notice_sleep = notice_sleep
        self._sequence = 0
        self._stored = b""
        self._recent: dict[str, tuple[RoundRecord, ...]] = {}
        self._chat: deque[Said] = deque(maxlen=CHAT_LINES_KEPT)
        self._played_at = saved.played_at if saved else None
        self._stopped = False
        self._timer: Timer | None = None
        self._timer_due = 0.0
        self._due: float | None = None
        for record in saved.recent if saved else ():
            self._remember(record)

    @property
    def name(self) -> str:
        """The table's name."""
        return self.table.name

    def act(self, change: Callable[[float], object]) -> None:
        """Change the table at the present time. Any fault voids its round and goes no further."""
        if self._stopped:
            return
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

    def control(self, control: TableControl | PlayerControl) -> str:
        """Carry out a host's control, and return what the table was told."""
        news = "That failed, and voided the round."

        def change(now: float) -> None:
            nonlocal news
            news = self.table.control(control, now)

        self.act(change)
        log.info("table %s: %s", printable(self.name), news)
        return news

    def rename(self, old: str, new: str) -> None:
        """Put a player's place, chips and connection under a new name."""
        if old in self.links:
            self.links[new] = self.links.pop(old)
        self._recent.pop(old, None)  # these bear the old name, and were sent before the new
        self.act(lambda _: attendance.rename(self.table, old, new))

    def join(self, name: str, link: Link, join: Join) -> None:
        """Bring a connection to the table, and tell it of rounds that it may have missed."""
        last = self._played_at
        if last is not None and self._clock.wall() - last >= SECONDS_BETWEEN_EVENINGS:
            self._played_at = None
            self._chat.clear()
            self.act(self.table.begin_evening)
        recent = self.recent_rounds(name)
        if join.rounds and join.since is not None:
            left = join.rounds - sum(record.round > join.since for record in recent)
            join = replace(join, rounds=left) if left > 0 else replace(join, watch=True)
        if self.links.get(name) is not link:
            self.links[name] = link
            self._outbox.reply(link, Joined(self.name, recent, tuple(self._chat)))
        self.act(lambda now: self.table.handle(name, join, now))

    def recent_rounds(self, name: str) -> tuple[RoundRecord, ...]:
        """This player's last few rounds here, oldest first."""
        latest = (record for record in self.table.unstored_rounds if record.seat_of(name))
        return (*self._recent.get(name, ()), *latest)

    def publish(self, batch: Batch | None) -> tuple[State, list[Link], list[Link]]:
        """Add the changes to the batch, and return their state, its players and its spectators."""
        table, now = self.table, self._clock.now()
        try:
            view = table.view()
        except Exception:
            self._contain_fault(now)
            self._wake_by_due(now)
            view = table.view()
        self._sequence += 1
        if table.awaits_frame:
            self._clock.call_later(0, lambda: self.act(table.tick))
        events = table.take_events()
        self._chat.extend([event for event in events if type(event) is Said])
        changes = table.take_changes()
        for record, _ in changes.rounds:
            self._remember(record)
            self._played_at = self._clock.wall()
        if batch is not None:
            self._stored = batch.add_table(table.name, changes, self._stored)
        state = State(self._sequence, now, view, events)
        if not view.watching:
            return state, list(self.links.values()), []
        spectators = self.links.copy()
        players = [spectators.pop(name) for name in table.players if name in spectators]
        return state, players, list(spectators.values())

    def stop(self) -> None:
        """Let nothing change the table any more."""
        self._stopped = True
        self._cancel_timer()

    def _remember(self, record: RoundRecord) -> None:
        for seat in record.seats:
            self._recent[seat.name] = (*self._recent.pop(seat.name, ()), record)[-RECENT_ROUNDS:]
        while len(self._recent) > MAX_NAMES_WITH_RECENT_ROUNDS:
            del self._recent[next(iter(self._recent))]

    def _forgive_lost_time(self, now: float) -> None:
        """A deadline has passed. It must not count if nobody could have met it."""
        self._notice_sleep()
        if self._outbox.stalled:
            self.table.renew(now)

    def _contain_fault(self, now: float) -> None:
        name = printable(self.name)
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
            self._cancel_timer()
            self._timer = self._clock.call_later(self._due - now, self._ring)
            self._timer_due = self._due

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _ring(self) -> None:
        self._cancel_timer()
        if self._due is None or self._outbox.stalled:
            return
        if (now := self._clock.now()) >= self._due:
            self.act(self.table.tick)
        else:
            self._wake_by_due(now)
