"""How a connection comes by a name: a hello, a claim that the host allows, or a change of name."""

import logging
from collections.abc import Callable

from upcard_protocol.commands import Hello
from upcard_protocol.messages import Claim, Notice, Refused, Welcome
from upcard_protocol.refusals import Code, Refusal
from upcard_server.hub.access import digest
from upcard_server.hub.hub import Guest, Hub

log = logging.getLogger(__name__)


def sign_in(hub: Hub, guest: Guest, hello: Hello, on_refused: Callable[[], None]) -> None:
    """Welcome a hello, or put its claim to the host. `on_refused` hears of a claim that fails."""
    now = hub.clock.now()

    def in_use(name: str) -> bool:
        return name in hub.guests or bool(hello.spectator and hub.lobby.seat_of(name))

    if hub.claims.is_waiting(guest.link):
        raise Refusal(Code.LIMIT, "Wait for the host's answer.")
    try:
        name = hub.names.choose(hello, in_use, now)
    except Refusal as refusal:
        if not (hello.claim and refusal.claimable):
            raise
        _claim(hub, guest, hello, on_refused)
        return
    if hub.names.owner_of(name) is None:
        hub.access.count_new_name(guest.link.address, now)
        hub.names.take(name, hello.token)
    _welcome(hub, guest, name)


def rename(hub: Hub, guest: Guest, wanted: str) -> None:
    """Give a guest another name, with everything that was theirs under the old one."""
    old = guest.name
    new = hub.names.check_rename(old, wanted)
    if new != old:
        hub.access.count_new_name(guest.link.address, hub.clock.now())
        hub.claims.refuse_if_asked(old)
        hub.names.rename(old, new)
        guest.name = new
        hub.guests[new] = hub.guests.pop(old)
        hub.lobby.rename(old, new)
        log.info("%s is now called %s", old, new)
    hub.outbox.reply(guest.link, Welcome(new))


def _claim(hub: Hub, guest: Guest, hello: Hello, on_refused: Callable[[], None]) -> None:
    name = hub.names.find(hello.name)

    def decided(why_not: str | None) -> None:
        if why_not is None:
            hub.names.take(name, hello.token)
            if earlier := hub.guests.get(name):
                message = f"The host moved {name}, with the chips, to another device."
                hub.dismiss(earlier, Code.MOVED, message, keep_seat=True)
        if guest.gone:
            return
        if why_not is None:
            _welcome(hub, guest, name)
        else:
            hub.outbox.reply(guest.link, Refused(Code.FORBIDDEN, why_not))
            on_refused()

    hub.access.count_new_name(guest.link.address, hub.clock.now())
    claim = Claim(name, guest.link.address, name in hub.guests)
    hub.claims.ask(claim, digest(hello.token), guest.link, decided)
    hub.outbox.reply(guest.link, Notice(f"Asked the host to let you be {name} on this device."))


def _welcome(hub: Hub, guest: Guest, name: str) -> None:
    if earlier := hub.guests.get(name):
        message = f"{name} joined from somewhere else, and has the seat now."
        hub.dismiss(earlier, Code.REPLACED, message, keep_seat=True)
    guest.name = name
    hub.guests[name] = guest
    log.info("%s connected from %s", name, guest.link.address)
    hub.outbox.reply(guest.link, Welcome(name))
