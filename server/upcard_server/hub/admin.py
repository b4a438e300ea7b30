"""The host's controls, once their key has been checked."""

import logging
from typing import assert_never

from msgspec.structs import replace

from upcard_protocol.commands import (
    Admin,
    AnswerClaim,
    ListClaims,
    Pause,
    PlayerControl,
    Release,
    Remove,
    SetBots,
    SetClocks,
    SetMatch,
    SetRules,
    SitOutPlayer,
    Skip,
    TableControl,
)
from upcard_protocol.messages import Notice, Refused
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.rule_checks import RulesError, checked_rules
from upcard_protocol.rules import Rules
from upcard_protocol.text import name_key, printable
from upcard_server.game.round import PersonId
from upcard_server.hub.hub import Guest, Hub
from upcard_server.hub.room import Room
from upcard_server.pit.controls import PitControl, check_control

log = logging.getLogger(__name__)


def administer(hub: Hub, host: Guest, admin: Admin) -> None:
    """Carry out a control after those that came before it, and tell the host the result once."""
    hub.waiting_controls.append((host, admin))
    if len(hub.waiting_controls) == 1:
        _work_through(hub)


def _work_through(hub: Hub, prepared: bool = False) -> None:
    while hub.waiting_controls and not hub.stopping:
        host, admin = hub.waiting_controls[0]
        try:
            # The bots' strategy may be slow to work out, and no table should wait for that.
            if not prepared and (rule_sets := _rules_for_bots(hub, admin)):
                _prepare_bots(hub, rule_sets)
                return
            _carry_out(hub, host, admin)
        except Refusal as refusal:
            hub.outbox.reply(host.link, Refused(refusal.code, printable(str(refusal))))
        except Exception:  # the controls behind it must not wait for ever
            log.exception("a control failed")
            hub.outbox.reply(host.link, Refused(Code.UNEXPECTED, "That failed. The log says why."))
        hub.waiting_controls.popleft()
        prepared = False


def _prepare_bots(hub: Hub, rule_sets: set[Rules]) -> None:
    hub.offload(
        lambda: [hub.config.robots(rules) for rules in rule_sets],
        lambda: _work_through(hub, prepared=True),
    )


def _rules_for_bots(hub: Hub, admin: Admin) -> set[Rules]:
    """The rules that the tables' own bots may have to learn for this control."""
    match admin.control:
        case SetRules(rules):
            tables = (table for room in _rooms(hub, admin) for table in room.pit.tables.values())
            return {_checked(rules)} if any(table.robots for table in tables) else set()
        case SetBots(count) if count:
            tables = (room.table for room in _rooms(hub, admin))
            return {rules for table in tables for rules in (table.rules, table.next_rules)}
    return set()


def _carry_out(hub: Hub, host: Guest, admin: Admin) -> None:
    match control := admin.control:
        case SetRules(rules):
            _control(hub, host, _rooms(hub, admin), SetRules(_checked(rules)))
        case Pause() | SetBots() | SetClocks() | SetMatch():
            _control(hub, host, _rooms(hub, admin), control)
        case Skip(name) | SitOutPlayer(name):
            name = hub.names[person := hub.people.find(name)]
            if (room := hub.lobby.seat_of(person)) is None:
                raise Refusal(Code.NOT_FOUND, f"{name} has no seat just now.")
            _control(hub, host, [room], replace(control, name=name))
        case Remove(name):
            _report(hub, host, _remove(hub, hub.people.find(name)))
        case Release(name):
            _report(hub, host, _release(hub, hub.people.find(name), name))
        case ListClaims():
            if not host.gone:
                hub.claims.subscribe(host.link)
        case AnswerClaim(name, allow):
            name = hub.names[person := hub.people.find(name)]
            if not hub.claims.answer(person, allow):
                raise Refusal(Code.NOT_FOUND, f"Nobody is asking for the name {name} just now.")
            where = "is on the new device now" if allow else "stays on the same device"
            _report(hub, host, f"{name} {where}.")
        case _:
            assert_never(control)


def _checked(rules: Rules) -> Rules:
    try:
        return checked_rules(rules)
    except RulesError as error:
        raise Refusal(Code.NOT_ON_OFFER, str(error)) from None


def _rooms(hub: Hub, admin: Admin) -> list[Room]:
    return [hub.lobby.named(admin.table)] if admin.table else list(hub.lobby.rooms.values())


def _control(
    hub: Hub, host: Guest, rooms: list[Room], control: TableControl | PlayerControl
) -> None:
    reach = {room.pit if isinstance(control, PitControl) else room: room for room in rooms}
    for room in reach.values():
        check_control(room.pit, control)
    results = {reached: room.control(control) for reached, room in reach.items()}
    # A table tells everyone at it, so the host needs a notice only of what theirs was not told.
    heard = host.room and (results.get(host.room) or results.get(host.room.pit))
    if unheard := [news for news in dict.fromkeys(results.values()) if news != heard]:
        hub.outbox.reply(host.link, Notice(" ".join(unheard)))


def _remove(hub: Hub, person: PersonId) -> str:
    if guest := hub.guests.get(person):
        hub.dismiss(guest, Code.REMOVED, "The host removed you from the table.")
    hub.give_up_seat(person)
    hub.people.bar(person, hub.clock.now() + hub.config.limits.removed_seconds, hub.guests)
    return f"Removed {hub.names[person]}."


def _release(hub: Hub, person: PersonId, wanted: str) -> str:
    name = hub.names[person]
    if name_key(wanted) != name_key(name):
        hub.people.release_former_name(person, wanted)
        return f"The name {printable(wanted)[:40]} is free. {name}, who had it, keeps their chips."
    if guest := hub.guests.get(person):
        hub.dismiss(guest, Code.REMOVED, "The host released your name.", keep_seat=True)
    hub.people.release(person)
    return f"The next to join as {name} gets that name and its chips."


def _report(hub: Hub, host: Guest, news: str) -> None:
    log.info("%s", news)
    hub.outbox.reply(host.link, Notice(news))
