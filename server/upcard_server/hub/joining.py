"""Which table a request to join leads to."""

from msgspec.structs import replace

from upcard_protocol.commands import Join, OpenTable
from upcard_protocol.messages import Notice
from upcard_protocol.refusals import Code, Refusal
from upcard_server.hub.guest import Guest
from upcard_server.hub.hub import Hub
from upcard_server.hub.room import Room
from upcard_server.table.attendance import check_join

_STILL_IN = "You are still in the tournament, so your place is at this table."
_ONLY_WATCHING = "This table is in the tournament, so you are watching. Any other will seat you."
_QUEUEING = "Every table is full, so you are in the queue. You get the next free seat at any."


def join_table(hub: Hub, guest: Guest, join: Join) -> None:
    if join.since is not None and guest.person in hub.endings and not join.follow:
        hub.say_goodnight(guest)  # they were away when it closed
        return
    room, join = _destination(hub, guest, join)
    _arrive(hub, guest, room, join)
    table = room.table
    if join.watch or join.since is not None:
        return
    if guest.person not in table.players and table.format.is_tournament:
        _explain(hub, guest, _ONLY_WATCHING)
    elif join.table is None and table.must_queue(guest.person) and not room.pit.is_gathering:
        _explain(hub, guest, _QUEUEING)


def open_table(hub: Hub, guest: Guest, request: OpenTable) -> None:
    if _held_at(hub, guest):
        raise Refusal(Code.FORBIDDEN, _STILL_IN)
    room = hub.lobby.open(request.preset, hub.people.token_hash_of(guest.person) or b"")
    join = Join(room.name, rounds=request.rounds, lingers=request.lingers, waits=request.waits)
    _arrive(hub, guest, room, join)


def _arrive(hub: Hub, guest: Guest, room: Room, join: Join) -> None:
    check_join(room.table, guest.person, join)
    hub.endings.pop(guest.person, None)
    hub.bring(guest, room, join)
    hub.followers.remove(guest)
    if join.watch and join.follow:
        hub.followers.add(guest, room, hub.clock.now())


def _explain(hub: Hub, guest: Guest, text: str) -> None:
    """After the table's state: until a client has one, it has nowhere to show a notice."""
    hub.outbox.when_drained(lambda: hub.outbox.reply(guest.link, Notice(text)))


def _held_at(hub: Hub, guest: Guest) -> Room | None:
    room = hub.lobby.seat_of(guest.person)
    return room if room and room.table.format.holds(guest.person) else None


def _destination(hub: Hub, guest: Guest, join: Join) -> tuple[Room, Join]:
    lobby, seat, is_reconnect = hub.lobby, hub.lobby.seat_of(guest.person), join.since is not None
    named = lobby.find(join.table) if join.table is not None else None
    if held := _held_at(hub, guest):
        if guest.room and (join.watch or (join.table is not None and named is not held)):
            raise Refusal(Code.FORBIDDEN, _STILL_IN)
        join = replace(join, watch=False)
    # The server may have moved or seated them, or closed their table, while they were away.
    if seat and is_reconnect:
        join = replace(join, watch=False)
        if join.table is not None and named is not seat:
            return seat, replace(join, seat=None, since=seat.table.dealer.rounds_played)
    if held:
        return held, join
    if join.table is not None and (named or not is_reconnect):
        return lobby.named(join.table), join
    here = guest.room or seat or lobby.in_place_of(join.table)
    if here is None:
        return lobby.default_for(join.watch), join
    has_place = here is seat and not here.table.format.is_tournament
    if join.watch or has_place or join.seat or here.table.free_seats:
        return here, join
    return lobby.room_in(here.pit), join
