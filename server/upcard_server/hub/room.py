"""A table on the network: who is connected to it, its timer, and containing its faults."""

import logging
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from upcard_protocol.codec import encode
from upcard_protocol.commands import Join, PlayerControl, TableControl
from upcard_protocol.messages import Joined, State
from upcard_protocol.record import RoundRecord
from upcard_protocol.refusals import Refusal
from upcard_protocol.text import printable
from upcard_protocol.view import TableView
from upcard_server.game.round import PersonId
from upcard_server.hub.interfaces import Clock, Link, Timer
from upcard_server.hub.outbox import Outbox
from upcard_server.pit.controls import apply_control
from upcard_server.pit.pit import Pit
from upcard_server.store.batch import Batch
from upcard_server.store.loading import RECENT_ROUNDS
from upcard_server.table.saved import PlayedRound
from upcard_server.table.table import Table

MAX_PEOPLE_WITH_RECENT_ROUNDS = 32

log = logging.getLogger(__name__)


class Hooks(NamedTuple):
    """What a room needs of the rest of the hub."""

    catch_up: Callable[[Pit], None]
    """Lets the pit's other tables, and the links of those who have been moved, catch up."""
    notice_sleep: Callable[[], None]
    forecast: Callable[["Room", TableView], None]


class Room:
    """One table and its connections. Every change to the table goes through `act`."""

    def __init__(self, pit: Pit, table: Table, clock: Clock, outbox: Outbox, hooks: Hooks) -> None:
        self.name = table.name
        self.pit = pit
        self.table = table
        self.links: dict[PersonId, Link] = {}
        self.last_used = clock.now()
        self._clock = clock
        self._outbox = outbox
        self._hooks = hooks
        self._sequence = 0
        self._stored = b""
        self._recent: dict[PersonId, tuple[PlayedRound, ...]] = {}
        self._stopped = False
        self._timer: Timer | None = None
        self._timer_due = 0.0
        self._due: float | None = None

    @property
    def pit_name(self) -> str:
        return self.pit.name

    def act(self, change: Callable[[float], object]) -> None:
        """Change the table at the present time. Any fault voids its round and goes no further."""
        if self._stopped:
            return
        self.last_used = now = self._clock.now()
        try:
            if self._due is not None and now >= self._due:
                self._extend_deadline_if_unfair(now)
            change(now)
            self._due = self.table.deadline()
        except Refusal:
            raise
        except Exception:
            self._contain_fault(now)
        self._outbox.changed(self)
        self._wake_by_due(now)
        self.wake_others()

    def wake_others(self) -> None:
        """Let each of the pit's tables catch up with what has happened at another."""
        if self.pit.woken:
            self._hooks.catch_up(self.pit)

    def refresh(self) -> None:
        """Send a frame if the standings have changed since the last, by play at other tables."""
        table, shown = self.table, self.table.last_scoreboard
        table.last_scoreboard = None
        if self.links and table.scoreboard() != shown:
            self._outbox.changed(self)

    def control(self, control: TableControl | PlayerControl) -> str:
        """Carry out a host's control, and return what the table was told."""
        news = "That failed, and voided the round."

        def change(now: float) -> None:
            nonlocal news
            news = apply_control(self.pit, self.table, control, now)

        self.act(change)
        log.info("table %s: %s", printable(self.name), news)
        return news

    def join(self, person: PersonId, link: Link, join: Join) -> None:
        """Bring a connection to the table, and tell it of rounds that it may have missed."""
        self.act(lambda _: self.pit.begin_evening_if_due(self._clock.wall()))
        if join.rounds and (since := join.since) is not None:
            left = join.rounds - sum(record.round > since for record in self.recent_rounds(person))
            join = replace(join, rounds=left) if left > 0 else replace(join, watch=True)
        self.connect(person, link)
        self.act(lambda now: self.pit.join(self.table, person, join, now))

    def connect(self, person: PersonId, link: Link) -> None:
        """Send this table's frames to a link from now on."""
        if self.links.get(person) is not link:
            self.links[person] = link
            unsent = {id(event) for event in self.table.events}
            chat = tuple(said for said in self.pit.chat if id(said) not in unsent)
            recent, chosen = self.recent_rounds(person), self.table.waiting_choice(person)
            self._outbox.reply(link, Joined(self.name, recent, chat, chosen))

    def recent_rounds(self, person: PersonId) -> tuple[RoundRecord, ...]:
        """This player's last few rounds here, oldest first, under the name that they have now."""
        name = self.table.names[person]
        return tuple(
            record.with_name(entry.seat, name)
            for record, replay in (*self._recent.get(person, ()), *self.table.dealer.finished)
            for entry in replay.entries
            if entry.person == person and record.seat_of(entry.name)
        )

    def remember(self, rounds: list[PlayedRound]) -> None:
        recent = self._recent
        for played in rounds:
            for entry in played.replay.entries:
                recent[entry.person] = (*recent.pop(entry.person, ()), played)[-RECENT_ROUNDS:]
        while len(recent) > MAX_PEOPLE_WITH_RECENT_ROUNDS:
            del recent[next(iter(recent))]

    def publish(self, batch: Batch | None) -> tuple[State, list[Link], list[Link]]:
        """Add the changes to the batch, and return their state, its players and its spectators."""
        table, now = self.table, self._clock.now()
        try:
            view = table.view()
        except Exception:
            self._contain_fault(now)
            self._wake_by_due(now)
            self._clock.call_later(0, self.wake_others)
            view = table.view()
        self._sequence += 1
        if table.awaits_frame:
            self._clock.call_later(0, lambda: self.act(table.tick))
        if self.pit.has_plans:
            self._clock.call_later(0, self._carry_on)
        events = table.take_events()
        self._store(batch)
        state = State(self._sequence, now, view, events)
        if not view.watching:
            return state, list(self.links.values()), []
        if view.tournament:
            self._hooks.forecast(self, view)
        spectators = self.links.copy()
        players = [spectators.pop(person) for person in table.players if person in spectators]
        return state, players, list(spectators.values())

    def stop(self) -> None:
        self._stopped = True
        self._cancel_timer()

    def _carry_on(self) -> None:
        if self.pit.is_due(self._clock.now()):
            self.act(self.pit.carry_on)

    def _store(self, batch: Batch | None) -> None:
        rounds, changes = self.table.take_rounds(), self.pit.take_changes()
        if rounds:
            self.remember(rounds)
            self.pit.played_at = self._clock.wall()
        if batch is None:
            return
        if (snapshot := encode(self.table.snapshot())) != self._stored:
            batch.add_table(self.pit.name, self.name, snapshot, rounds)
            self._stored = snapshot
        if changes:  # after the rounds, so that a match is not stored as older than its last one
            batch.add_pit(self.pit.name, changes)

    def _extend_deadline_if_unfair(self, now: float) -> None:
        """A deadline does not count if the machine slept through it, or could not save."""
        self._hooks.notice_sleep()
        if self._outbox.stalled:
            self.table.renew(now)

    def _contain_fault(self, now: float) -> None:
        name = printable(self.name)
        log.exception("table %s: a fault voided the round; its bets went back", name)
        try:
            self.table.void(now)
            self._due = self.table.deadline()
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
