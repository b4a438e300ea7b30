"""Holds everything that is said until the changes behind it are committed."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Protocol

from msgspec.structs import replace

from upcard_protocol.messages import Goodbye, Joined, Message, Refused, State
from upcard_server.hub.frame import Frame
from upcard_server.hub.interfaces import Clock, Commit, Link
from upcard_server.store.batch import Batch, PitFaults

RETRY_SECONDS = 1.0
BUSY_TABLES = 25
BUSY_COMMIT_SECONDS = 0.008
"""With that many tables changing within a second, commits start at least this far apart.

A commit costs more than a move, so many tables share each one. A few tables never wait.
"""

log = logging.getLogger(__name__)


class Source(Protocol):
    """Something whose changes are stored and then shown."""

    name: str
    """Its table's name."""

    @property
    def pit_name(self) -> str:
        """Its pit's name. A pit's tables share their chips, so they are stored together or not."""

    def publish(self, batch: Batch | None) -> tuple[State, Iterable[Link], Iterable[Link]]:
        """Add the changes to the batch, and return their state, its players and its spectators."""


@dataclass(slots=True)
class _Held:
    """What waits for one commit, in the order in which it then goes."""

    replies: list[tuple[Link, Message | Frame]] = field(default_factory=list)
    states: list[tuple[str, Frame, Iterable[Link]]] = field(default_factory=list)
    """Each with its table's name; to players first, and then to spectators."""
    goodbyes: list[tuple[Link, Goodbye]] = field(default_factory=list)
    on_drained: list[Callable[[], None]] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.replies or self.states or self.goodbyes or self.on_drained)


class Outbox:
    """One commit at a time, for all tables. What changes meanwhile goes into the next.

    Changes that land together make one frame, so the busier the server, the less each costs.
    """

    def __init__(
        self,
        clock: Clock,
        commit: Commit | None,
        on_stall: Callable[[bool], None],
        on_pit_fault: Callable[[str, Exception], list[str]],
    ) -> None:
        self.stalled = False
        """The last commit failed, and is being retried."""
        self.batch = Batch()
        self.busy_commit_seconds = BUSY_COMMIT_SECONDS
        self._clock = clock
        self._commit = commit
        self._on_stall = on_stall
        self._on_pit_fault = on_pit_fault
        """Closes a pit that cannot be stored, and returns the names of its tables."""
        self._changed: dict[Source, None] = {}
        self._held = _Held()
        self._committing = False
        self._unsaved_tables: set[str] = set()
        self._lately_changed: set[Source] = set()
        self._counting_since = clock.now()
        self._many_tables_busy = False
        self._next_flush_at = 0.0

    def changed(self, source: Source) -> None:
        """Have this source publish with the next commit."""
        self._changed[source] = None
        self._schedule()

    def reply(self, link: Link, message: Message | Frame) -> None:
        """Send one client a message, before the next state."""
        if self.stalled and isinstance(message, Refused):  # it gives nothing away
            _send(message, [link])
        else:
            self._held.replies.append((link, message))
            self._schedule()

    def hang_up(self, link: Link, goodbye: Goodbye) -> None:
        """Send one client a last message, after the next state, and close."""
        if self.stalled:  # there may be no next state, and the last rounds may not be stored
            _send(replace(goodbye, recent=(), ending=None), [link])
            link.hang_up()
        else:
            self._held.goodbyes.append((link, goodbye))
            self._schedule()

    def when_drained(self, callback: Callable[[], None]) -> None:
        """Call back once everything so far is committed and sent."""
        self._held.on_drained.append(callback)
        self._schedule()

    def probe(self) -> None:
        """Try a commit of nothing, so that play stops at once if the store has gone."""
        if not self._committing:
            self._committing = True
            self._store(Batch(), lambda: self._deliver(_Held()))

    def _schedule(self) -> None:
        if not self._committing:
            self._committing = True
            self._clock.call_later(self._next_flush_at - self._clock.now(), self._flush)

    def _plan_next_commit(self, changed: Iterable[Source]) -> None:
        now = self._clock.now()
        self._lately_changed.update(changed)
        if now - self._counting_since >= 1:
            self._many_tables_busy = len(self._lately_changed) >= BUSY_TABLES
            self._lately_changed, self._counting_since = set(), now
        self._next_flush_at = now + self.busy_commit_seconds if self._many_tables_busy else now

    def _flush(self) -> None:
        batch, changed, held = self.batch, self._changed, self._held
        self.batch, self._changed, self._held = Batch(), {}, _Held()
        self._plan_next_commit(changed)
        to_spectators = []
        for source in changed:
            if source.name in self._unsaved_tables:
                continue
            try:
                state, players, spectators = source.publish(batch if self._commit else None)
                frame = Frame(state)
            except Exception as fault:
                log.exception("a table cannot be shown; the others play on")
                batch.pits.pop(source.pit_name, None)
                self._give_up_on(source.pit_name, fault)
                continue
            held.states.append((source.name, frame, players))
            if spectators:
                to_spectators.append((source.name, frame, spectators))
        held.states += to_spectators
        if batch:
            self._store(batch, lambda: self._deliver(held))
        else:
            self._deliver(held)

    def _store(self, batch: Batch, then: Callable[[], None]) -> None:
        def done(result: PitFaults | Exception) -> None:
            failed = isinstance(result, Exception)
            if self.stalled != failed:
                self.stalled = failed
                if failed:
                    log.error("Play is paused: cannot save (%s).", result)
                self._on_stall(failed)
            if isinstance(result, Exception):
                self._clock.call_later(RETRY_SECONDS, lambda: self._store(batch, then))
                return
            for pit, fault in result.items():
                self._give_up_on(pit, fault)
            then()

        if self._commit:
            self._commit(batch, done)
        else:
            then()

    def _give_up_on(self, pit: str, fault: Exception) -> None:
        self._unsaved_tables.update(self._on_pit_fault(pit, fault))

    def _deliver(self, held: _Held) -> None:
        for link, message in held.replies:
            if not self._shows_unsaved(message):
                _send(message, [link])
        for table, frame, links in held.states:
            if table not in self._unsaved_tables:
                _send(frame, links)
        for link, goodbye in held.goodbyes:
            bare = Goodbye(goodbye.code, goodbye.message)
            _send(bare if self._shows_unsaved(goodbye) else goodbye, [link])
            link.hang_up()
        self._committing = False
        for callback in held.on_drained:
            callback()
        if self._changed or self._held:
            self._schedule()

    def _shows_unsaved(self, message: Message | Frame) -> bool:
        return isinstance(message, Joined | Goodbye) and any(
            record.table in self._unsaved_tables for record in message.recent
        )


def _send(message: Message | Frame, links: Iterable[Link]) -> None:
    try:
        (message if isinstance(message, Frame) else Frame(message)).send(links)
    except Exception:
        log.exception("a frame cannot be sent; the others are")
