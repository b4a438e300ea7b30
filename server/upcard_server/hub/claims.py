"""Requests to move a name to another device, which wait for the host's word."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from upcard_protocol.messages import Claim, Claims
from upcard_protocol.refusals import Code, Refusal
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
        self._pending: dict[str, _Pending] = {}
        self._hosts: set[Link] = set()

    def ask(self, claim: Claim, token_hash: bytes, link: Link, decided: Decided) -> None:
        """Put a claim before the host. The same token may ask again, over a new link."""
        name = claim.name
        if (earlier := self._pending.get(name)) and earlier.token_hash == token_hash:
            self._end(name, "You asked again from another connection.")
        if name in self._pending:
            raise Refusal(Code.LIMIT, f"The host has been asked for {name} already. Try later.")
        if len(self._pending) >= self._limits.claims:
            raise Refusal(Code.LIMIT, "The host has too many requests just now. Try later.")
        late = "The host did not answer. Ask them, and try again."
        timer = self._clock.call_later(self._limits.claim_seconds, lambda: self._end(name, late))
        self._pending[name] = _Pending(claim, token_hash, link, decided, timer)
        log.info("%s asks for the name %s; see `blackjack admin allow`", link.address, name)
        self._tell_hosts()

    def is_waiting(self, link: Link) -> bool:
        """Whether this link has a claim before the host."""
        return any(pending.link is link for pending in self._pending.values())

    def answer(self, name: str, allow: bool) -> None:
        """Give the host's word on the claim to this name."""
        if name not in self._pending:
            raise Refusal(Code.NOT_FOUND, f"Nobody is asking for the name {name} just now.")
        self._end(name, None if allow else f"The host did not let you have the name {name}.")

    def refuse_if_asked(self, name: str) -> None:
        """End any claim to a name that its owner is giving up."""
        if name in self._pending:
            self._end(name, f"{name} has changed their name. Ask for the new one.")

    def subscribe(self, link: Link) -> None:
        """Send a host's link the claims, now and whenever they change."""
        self._hosts.add(link)
        self._outbox.reply(link, self._message())

    def unsubscribe(self, link: Link) -> None:
        """Send this link no more of the claims."""
        self._hosts.discard(link)

    def withdraw(self, link: Link) -> None:
        """Take back any claim that this link made. One whose link merely drops goes on."""
        for name in [name for name, pending in self._pending.items() if pending.link is link]:
            self._remove(name)

    def _end(self, name: str, why_not: str | None) -> None:
        self._remove(name).decided(why_not)

    def _remove(self, name: str) -> _Pending:
        pending = self._pending.pop(name)
        pending.timer.cancel()
        self._tell_hosts()
        return pending

    def _tell_hosts(self) -> None:
        for link in self._hosts:
            self._outbox.reply(link, self._message())

    def _message(self) -> Claims:
        return Claims(tuple(pending.claim for pending in self._pending.values()))
