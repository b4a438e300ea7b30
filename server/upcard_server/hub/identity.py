"""How a connection comes to be somebody: by a hello, or a claim that the host allows."""

import logging
from collections.abc import Callable

from upcard_protocol.commands import Hello
from upcard_protocol.messages import Claim, Notice, Refused, Welcome
from upcard_protocol.refusals import Code, Refusal
from upcard_server.game.round import PersonId
from upcard_server.hub.access import digest
from upcard_server.hub.guest import Guest
from upcard_server.hub.hub import Hub

log = logging.getLogger(__name__)


def sign_in(hub: Hub, guest: Guest, hello: Hello, on_refused: Callable[[], None]) -> None:
    """Welcome a hello, or put its claim to the host. `on_refused` hears of a claim that fails."""
    now = hub.clock.now()

    def in_use(person: PersonId) -> bool:
        return person in hub.guests or bool(hello.spectator and hub.lobby.seat_of(person))

    if hub.claims.is_waiting(guest.link):
        raise Refusal(Code.LIMIT, "Wait for the host's answer.")
    try:
        person, name = hub.people.choose(hello, in_use, now)
    except Refusal as refusal:
        if not (hello.claim and refusal.claimable):
            raise
        _claim(hub, guest, hello, on_refused)
        return
    if not person:
        hub.access.count_new_name(guest.link.address, now)
        person = hub.people.add(name, hello.token)
    elif hub.people.token_hash_of(person) is None:
        hub.people.give_to(person, hello.token)
    _welcome(hub, guest, person)


def rename(hub: Hub, guest: Guest, wanted: str) -> None:
    """Give a guest another name. Their seat, chips and history go by their id, and so stay."""
    person = guest.person
    old, new = hub.names[person], hub.people.check_rename(person, wanted)
    if new != old:
        hub.access.count_new_name(guest.link.address, hub.clock.now())
        hub.claims.refuse(person, f"{old} has changed their name. Ask for the new one.")
        hub.people.rename(person, new)
        hub.lobby.relabel(person, old)
        log.info("%s is now called %s", old, new)
    hub.outbox.reply(guest.link, Welcome(new))


def _claim(hub: Hub, guest: Guest, hello: Hello, on_refused: Callable[[], None]) -> None:
    person = hub.people.find(hello.name)
    name = hub.names[person]

    def decided(why_not: str | None) -> None:
        if why_not is None:
            hub.people.give_to(person, hello.token)
            if earlier := hub.guests.get(person):
                message = f"The host moved {name}, with the chips, to another device."
                hub.dismiss(earlier, Code.MOVED, message, keep_seat=True)
        if guest.gone:
            return
        if why_not is None:
            _welcome(hub, guest, person)
        else:
            hub.outbox.reply(guest.link, Refused(Code.FORBIDDEN, why_not))
            on_refused()

    hub.access.count_new_name(guest.link.address, hub.clock.now())
    claim = Claim(name, guest.link.address, person in hub.guests)
    hub.claims.ask(person, claim, digest(hello.token), guest.link, decided)
    hub.outbox.reply(guest.link, Notice(f"Asked the host to let you be {name} on this device."))


def _welcome(hub: Hub, guest: Guest, person: PersonId) -> None:
    name = hub.names[person]
    if earlier := hub.guests.get(person):
        message = f"{name} joined from somewhere else, and has the seat now."
        hub.dismiss(earlier, Code.REPLACED, message, keep_seat=True)
    guest.person = person
    hub.guests[person] = guest
    log.info("%s connected from %s", name, guest.link.address)
    hub.outbox.reply(guest.link, Welcome(name))
