"""Holds everything that is said until the changes behind it are committed."""

import logging
from collections.abc import Callable, Iterable
from typing import Protocol

from msgspec.structs import replace

from upcard_protocol.codec import encode
from upcard_protocol.messages import Goodbye, Message, Refused
from upcard_server.net.ports import Clock, Commit, Link
from upcard_server.store.batch import Batch

RETRY_SECONDS = 1.0
CROWDED_TABLES = 25
CROWDED_COMMIT_SECONDS = 0.008
"""With that many tables changing within a second, commits start at least this far apart.

A commit costs more than a move, so a crowd shares them. A few tables never wait.
"""

log = logging.getLogger(__name__)

Delivery = tuple[Iterable[Link], bytes | None]
"""A payload for some links. None hangs them up."""


class Source(Protocol):
    """Something whose changes are stored and then shown."""

    def publish(self, batch: Batch | None) -> tuple[bytes, Iterable[Link], Iterable[Link]]:
        """Add the changes to the batch, and return their frame, its players and its spectators."""


class Outbox:
    """One commit at a time, for all tables. What changes meanwhile goes into the next.

    Changes that land together make one frame, so the busier the server, the less each costs.
    """

    def __init__(
        self, clock: Clock, commit: Commit | None, on_stall: Callable[[bool], None]
    ) -> None:
        self.stalled = False
        """The last commit failed, and is being retried."""
        self.batch = Batch()
        self._clock = clock
        self._commit = commit
        self._on_stall = on_stall
        self._changed: dict[Source, None] = {}
        self._replies: list[Delivery] = []
        self._farewells: list[Delivery] = []
        self._on_drained: list[Callable[[], None]] = []
        self._busy = False
        self._lately_changed: set[Source] = set()
        self._counting_since = clock.now()
        self._crowded = False
        self._next_flush_at = 0.0

    def changed(self, source: Source) -> None:
        """Have this source publish with the next commit."""
        self._changed[source] = None
        self._schedule()

    def reply(self, link: Link, message: Message) -> None:
        """Send one client a message, before the next state."""
        if self.stalled and isinstance(message, Refused):  # it gives nothing away
            link.write(encode(message))
        else:
            self._replies.append(((link,), encode(message)))
            self._schedule()

    def hang_up(self, link: Link, goodbye: Goodbye) -> None:
        """Send one client a last message, after the next state, and close."""
        if self.stalled:  # there may be no next state, and the last rounds may not be stored
            link.write(encode(replace(goodbye, recent=())))
            link.hang_up()
        else:
            self._farewells += [((link,), encode(goodbye)), ((link,), None)]
            self._schedule()

    def when_drained(self, callback: Callable[[], None]) -> None:
        """Call back once everything so far is committed and sent."""
        self._on_drained.append(callback)
        self._schedule()

    def _schedule(self) -> None:
        if not self._busy:
            self._busy = True
            self._clock.call_later(self._next_flush_at - self._clock.now(), self._flush)

    def _space_out(self, changed: Iterable[Source]) -> None:
        now = self._clock.now()
        self._lately_changed.update(changed)
        if now - self._counting_since >= 1:
            self._crowded = len(self._lately_changed) >= CROWDED_TABLES
            self._lately_changed, self._counting_since = set(), now
        self._next_flush_at = now + CROWDED_COMMIT_SECONDS if self._crowded else now

    def _flush(self) -> None:
        batch, changed, deliveries = self.batch, self._changed, self._replies
        farewells, on_drained = self._farewells, self._on_drained
        self.batch, self._changed, self._replies = Batch(), {}, []
        self._farewells, self._on_drained = [], []
        self._space_out(changed)
        to_spectators: list[Delivery] = []
        for source in changed:
            try:
                frame, players, spectators = source.publish(batch if self._commit else None)
            except Exception:
                log.exception("a table cannot be shown; the others play on")
                continue
            deliveries.append((players, frame))
            to_spectators.append((spectators, frame))
        deliveries += to_spectators + farewells
        self._store(batch, lambda: self._deliver(deliveries, on_drained))

    def _store(self, batch: Batch, then: Callable[[], None]) -> None:
        def done(error: Exception | None) -> None:
            if self.stalled != (error is not None):
                self.stalled = error is not None
                if error:
                    log.error("Play is paused: cannot save (%s). Is the disk full?", error)
                self._on_stall(self.stalled)
            if error:
                self._clock.call_later(RETRY_SECONDS, lambda: self._store(batch, then))
            else:
                then()

        if self._commit and batch:
            self._commit(batch, done)
        else:
            then()

    def _deliver(self, deliveries: list[Delivery], on_drained: list[Callable[[], None]]) -> None:
        for links, payload in deliveries:
            if payload is None:
                for link in links:
                    link.hang_up()
            else:
                for link in links:
                    link.write(payload)
        self._busy = False
        for callback in on_drained:
            callback()
        if self._changed or self._replies or self._farewells or self._on_drained:
            self._schedule()
