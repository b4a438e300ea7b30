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
from upcard_protocol.text import printable
from upcard_server.hub.hub import Guest, Hub
from upcard_server.hub.room import Room
from upcard_server.table.controls import check_control

log = logging.getLogger(__name__)


def administer(hub: Hub, host: Guest, admin: Admin) -> None:
    """Carry out a control, and see that the host hears the result once. Raises `Refusal`."""
    match control := admin.control:
        case SetRules(rules):
            try:
                control = SetRules(checked_rules(rules))
            except RulesError as error:
                raise Refusal(Code.NOT_ON_OFFER, str(error)) from None
            _control_when_prepared(hub, host, _rooms(hub, admin), control)
        case SetBots():
            _control_when_prepared(hub, host, _rooms(hub, admin), control)
        case Pause() | SetClocks() | SetMatch():
            _control(hub, host, _rooms(hub, admin), control)
        case Skip(name) | SitOutPlayer(name):
            name = hub.names.find(name)
            if (room := hub.lobby.seat_of(name)) is None:
                raise Refusal(Code.NOT_FOUND, f"{name} has no seat just now.")
            _control(hub, host, [room], replace(control, name=name))
        case Remove(name):
            _report(hub, host, _remove(hub, hub.names.find(name)))
        case Release(name):
            _report(hub, host, _release(hub, hub.names.find(name)))
        case ListClaims():
            hub.claims.subscribe(host.link)
        case AnswerClaim(name, allow):
            hub.claims.answer(name := hub.names.find(name), allow)
            where = "is on the new device now" if allow else "stays on the same device"
            _report(hub, host, f"{name} {where}.")
        case _:
            assert_never(control)


def _rooms(hub: Hub, admin: Admin) -> list[Room]:
    return [hub.lobby.named(admin.table)] if admin.table else list(hub.lobby.rooms.values())


def _control_when_prepared(
    hub: Hub, host: Guest, rooms: list[Room], control: SetBots | SetRules
) -> None:
    """The bots' strategy may be slow to work out, and no table should wait for that."""
    rule_sets = _rules_for_bots(rooms, control)

    def apply() -> None:
        if hub.stopping:
            return
        try:
            if _rules_for_bots(rooms, control) <= rule_sets:
                _control(hub, host, rooms, control)
            else:  # another control has come in between
                _control_when_prepared(hub, host, rooms, control)
        except Refusal as refusal:
            hub.outbox.reply(host.link, Refused(refusal.code, printable(str(refusal))))

    hub.offload(lambda: [hub.config.robots(rules) for rules in rule_sets], apply)


def _rules_for_bots(rooms: list[Room], control: SetBots | SetRules) -> set[Rules]:
    """The rules that bots will play by after this control."""
    if isinstance(control, SetRules):
        return {control.rules for room in rooms if room.table.setup.robots}
    return {rules for room in rooms for rules in (room.table.rules, room.table.setup.rules)}


def _control(
    hub: Hub, host: Guest, rooms: list[Room], control: TableControl | PlayerControl
) -> None:
    for room in rooms:
        check_control(room.table, control)
    results = {room: room.control(control) for room in rooms}
    # The table tells everyone at it.
    if host.room:
        heard = results.get(host.room)
        results = {room: news for room, news in results.items() if news != heard}
    if results:
        hub.outbox.reply(host.link, Notice(" ".join(dict.fromkeys(results.values()))))


def _remove(hub: Hub, name: str) -> str:
    if guest := hub.guests.get(name):
        hub.dismiss(guest, Code.REMOVED, "The host removed you from the table.")
    hub.give_up_seat(name)
    hub.names.bar(name, hub.clock.now() + hub.config.limits.removed_seconds, hub.guests)
    return f"Removed {name}."


def _release(hub: Hub, name: str) -> str:
    if guest := hub.guests.get(name):
        hub.dismiss(guest, Code.REMOVED, "The host released your name.", keep_seat=True)
    hub.names.release(name)
    return f"The next to join as {name} gets that name and its chips."


def _report(hub: Hub, host: Guest, news: str) -> None:
    log.info("%s", news)
    hub.outbox.reply(host.link, Notice(news))
