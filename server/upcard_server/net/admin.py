"""The host's controls, once their key has been checked."""

import logging
from collections.abc import Callable

from upcard_protocol.commands import Admin, Release, Remove, SetBots, TableControl
from upcard_protocol.refusals import Code
from upcard_protocol.text import printable
from upcard_server.net.house import House
from upcard_server.net.room import Room
from upcard_server.table.controls import apply_control

log = logging.getLogger(__name__)


def administer(house: House, admin: Admin, report: Callable[[str], None]) -> None:
    """Carry out a control, and `report` the result. Raises `Refusal` if it names nothing."""
    control = admin.control
    if isinstance(control, Remove | Release):
        report(_control_name(house, control))
        return
    lobby = house.lobby
    rooms = [lobby.named(admin.table)] if admin.table else list(lobby.rooms.values())

    def apply() -> None:
        if not house.stopping:
            report(" ".join(dict.fromkeys(_control_table(room, control) for room in rooms)))

    if isinstance(control, SetBots):
        rule_sets = {room.table.rules for room in rooms}
        house.offload(lambda: [house.config.robots(rules) for rules in rule_sets], apply)
    else:
        apply()


def _control_table(room: Room, control: TableControl) -> str:
    news: list[str] = []
    room.act(lambda now: news.append(apply_control(room.table, control, now)))
    result = news[0] if news else "That failed, and voided the round."
    log.info("table %s: %s", printable(room.table.name), result)
    return result


def _control_name(house: House, control: Remove | Release) -> str:
    name = house.names.find(control.name)
    guest = house.guests.get(name)
    if isinstance(control, Release):
        if guest:
            house.dismiss(guest, Code.REMOVED, "The host released your name.", keep_seat=True)
        house.names.release(name)
        news = f"The next to join as {name} gets that name and its chips."
    else:
        if guest:
            house.dismiss(guest, Code.REMOVED, "The host removed you from the table.")
        house.give_up_seat(name)
        house.names.bar(name, house.clock.now() + house.config.limits.removed_seconds)
        news = f"Removed {name}."
    log.info("%s", news)
    return news
