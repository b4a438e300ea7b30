"""The host's controls, once their key has been checked."""

import logging
from typing import assert_never

from msgspec.structs import replace

from upcard_protocol.commands import (
    Admin,
    AnswerClaim,
    Close,
    ListClaims,
    MakeLink,
    MovePlayer,
    Pause,
    PlayerControl,
    Release,
    Remove,
    SetBots,
    SetClocks,
    SetMatch,
    SetPreset,
    SetRules,
    SetTournament,
    ShowParty,
    SitOutPlayer,
    Skip,
    Start,
    TableControl,
)
from upcard_protocol.messages import Notice, Refused
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.rule_checks import RulesError, checked_rules, preset
from upcard_protocol.rules import Rules
from upcard_protocol.text import name_key, printable
from upcard_server.game.round import PersonId
from upcard_server.hub.guest import Guest
from upcard_server.hub.hub import Hub
from upcard_server.hub.room import Room
from upcard_server.pit.controls import PitControl, check_control
from upcard_server.pit.report import party_of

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
    match control := admin.control:
        case SetRules() | SetPreset():
            tables = (table for room in _rooms(hub, admin) for table in room.pit.tables.values())
            return {_rules_in(control)} if any(table.robots for table in tables) else set()
        case SetBots(count) if count:
            tables = (room.table for room in _rooms(hub, admin))
            return {rules for table in tables for rules in (table.rules, table.next_rules)}
    return set()


def _carry_out(hub: Hub, host: Guest, admin: Admin) -> None:
    match control := admin.control:
        case SetRules() | SetPreset():
            _control(hub, host, _rooms(hub, admin), SetRules(_rules_in(control)))
        case Pause() | SetBots() | SetClocks() | SetMatch() | Start():
            _control(hub, host, _rooms(hub, admin), control)
        case SetTournament():
            _control(hub, host, [_party_room(hub, admin)], control)
        case ShowParty():
            hub.outbox.reply(host.link, party_of(_party_room(hub, admin).pit))
        case Close():
            _report(hub, host, "The evening is closed. Whoever joins next begins a new one.")
            hub.close_evening()
        case MakeLink():
            if not hub.passes.is_admin_key(admin.key):
                raise Refusal(Code.FORBIDDEN, "Only the host's own computer can make a link.")
            hub.outbox.reply(host.link, hub.passes.make_link())
        case Skip(name) | SitOutPlayer(name) | MovePlayer(name):
            name = hub.names[person := hub.people.find(name)]
            if (room := hub.lobby.seat_of(person)) is None:
                raise Refusal(Code.NOT_FOUND, f"{name} has no seat just now.")
            if isinstance(control, MovePlayer):
                control = replace(control, table=_copy_called(hub, room, control.table))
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


def _rules_in(control: SetRules | SetPreset) -> Rules:
    try:
        if isinstance(control, SetPreset):
            return preset(control.preset)
        return checked_rules(control.rules)
    except RulesError as error:
        code = Code.NOT_FOUND if isinstance(control, SetPreset) else Code.NOT_ON_OFFER
        raise Refusal(code, str(error)) from None


def _rooms(hub: Hub, admin: Admin) -> list[Room]:
    return [hub.lobby.named(admin.table)] if admin.table else list(hub.lobby.rooms.values())


def _party_room(hub: Hub, admin: Admin) -> Room:
    """A table of the party that is meant: the one named, or else the first of the host's."""
    return next(iter(_rooms(hub, admin)), None) or hub.lobby.default_for(watch=True)


def _copy_called(hub: Hub, room: Room, name: str) -> str:
    target = hub.lobby.named(name)
    if target.pit is not room.pit:
        problem = f"{target.name} is no copy of {room.name}, so their chips could not go with them."
        raise Refusal(Code.NOT_ON_OFFER, problem)
    return target.name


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
