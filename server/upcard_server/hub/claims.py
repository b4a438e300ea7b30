"""Requests to move a name to another device, which wait for the host's word."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from upcard_protocol.messages import Claim, Claims
from upcard_protocol.refusals import Code, Refusal
from upcard_server.game.round import PersonId
from upcard_server.hub.interfaces import Clock, Link, Timer
from upcard_server.hub.limits import Limits
from upcard_server.hub.outbox import Outbox

log = logging.getLogger(__name__)

Decided = Callable[[str | None], None]
"""Is given None if the host allows the claim, and otherwise why not."""


@dataclass(frozen=True)
class _Pending:
    claim: Claim
    token_hash: bytes
    link: Link
    decided: Decided
    timer: Timer


class PendingClaims:
    """At most one for each name, so that the host cannot allow one in mistake for another."""

    def __init__(self, limits: Limits, clock: Clock, outbox: Outbox) -> None:
        self._limits = limits
        self._clock = clock
        self._outbox = outbox
        self._pending: dict[PersonId, _Pending] = {}
        self._hosts: set[Link] = set()

    def ask(
        self, person: PersonId, claim: Claim, token_hash: bytes, link: Link, decided: Decided
    ) -> None:
        """Put a claim before the host. The same token may ask again, over a new link."""
        if earlier := self._pending.get(person):
            if earlier.token_hash != token_hash:
                asked = f"The host has been asked for {claim.name} already. Try later."
                raise Refusal(Code.LIMIT, asked)
            self.refuse(person, "You asked again from another connection.")
        if len(self._pending) >= self._limits.claims:
            raise Refusal(Code.LIMIT, "The host has too many requests just now. Try later.")
        late = "The host did not answer. Ask them, and try again."
        timer = self._clock.call_later(
            self._limits.claim_seconds, lambda: self.refuse(person, late)
        )
        self._pending[person] = _Pending(claim, token_hash, link, decided, timer)
        log.info("%s asks for the name %s; see `blackjack admin allow`", link.address, claim.name)
        self._tell_hosts()

    def is_waiting(self, link: Link) -> bool:
        return any(pending.link is link for pending in self._pending.values())

    def answer(self, person: PersonId, allow: bool) -> bool:
        """Give the host's word on the claim to be this person. False if there is none."""
        if pending := self._pending.get(person):
            denial = f"The host did not let you have the name {pending.claim.name}."
            self._remove(person).decided(None if allow else denial)
        return pending is not None

    def refuse(self, person: PersonId, why: str) -> None:
        """Turn down any claim to be this person."""
        if person in self._pending:
            self._remove(person).decided(why)

    def subscribe(self, link: Link) -> None:
        """Send a host's link the claims, now and whenever they change."""
        self._hosts.add(link)
        self._outbox.reply(link, self._message())

    def unsubscribe(self, link: Link) -> None:
        self._hosts.discard(link)

    def withdraw(self, link: Link) -> None:
        """Take back any claim that this link made. One whose link merely drops goes on."""
        for person in [each for each, pending in self._pending.items() if pending.link is link]:
            self._remove(person)

    def _remove(self, person: PersonId) -> _Pending:
        pending = self._pending.pop(person)
        pending.timer.cancel()
        self._tell_hosts()
        return pending

    def _tell_hosts(self) -> None:
        for link in self._hosts:
            self._outbox.reply(link, self._message())

    def _message(self) -> Claims:
        return Claims(tuple(pending.claim for pending in self._pending.values()))
