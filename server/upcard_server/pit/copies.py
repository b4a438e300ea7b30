"""Opening and closing the copies of a table, and taking people from one to another."""

import itertools

from upcard_protocol.events import Announced
from upcard_server.game.round import NOBODY, PersonId, SavedShoe
from upcard_server.pit.formats import FreePlay
from upcard_server.pit.state import PitState
from upcard_server.table.names import robots_of_copy
from upcard_server.table.saved import TableSnapshot
from upcard_server.table.seating import Player
from upcard_server.table.table import Table


def add_table(pit: PitState, name: str, saved: TableSnapshot | None = None) -> Table:
    setup, chance = pit.setup, pit.environment.chance(pit.setup.rules)
    saved = saved or TableSnapshot(setup.rules, SavedShoe(chance.next_secret()), setup.robots)
    table = Table(name, saved, pit.bank, chance, pit.environment)
    table.seating.robot_ids = robots_of_copy(len(pit.tables))
    pit.tables[name], table.format = table, FreePlay(pit, table)
    return table


def open_copy(pit: PitState) -> Table:
    """One more table, which is set up like the others. One that was put away is used again."""
    others = pit.open_tables
    name = _name_for_copy(pit)
    pit.closed.discard(name)
    pit.woken[name] = table = pit.tables.get(name) or add_table(pit, name)
    table.paused, table.robots = all(other.paused for other in others), others[0].robots
    table.wait_for = 0
    table.arrange()
    return table


def _name_for_copy(pit: PitState) -> str:
    for name in pit.tables:
        if name in pit.closed:
            return name
    names = (f"{pit.name}-{number}" for number in itertools.count(2))
    return next(n for n in names if n not in pit.tables and pit.environment.is_free_name(n))


def close_copy(pit: PitState, table: Table) -> None:
    """Put away a table at which nobody has a place. Its spectators go to the first."""
    pit.closed.add(table.name)
    for person in list(table.present):
        move(pit, person, table, pit.open_tables[0])
    table.format = FreePlay(pit, table)
    table.start_over()


def has_room(pit: PitState, table: Table, person: PersonId = NOBODY) -> bool:
    """Whether a seat is free there that the host has not promised to somebody else."""
    booked = sum(target is table for who, (_, target) in pit.bookings.items() if who != person)
    return table.free_seats > booked


def table_with_room(pit: PitState) -> Table | None:
    return next((table for table in pit.open_tables if has_room(pit, table)), None)


def table_for_newcomer(pit: PitState) -> Table:
    """One with a free seat, which is opened if need be. Failing that, the shortest queue."""
    if found := _find_or_open_table(pit):
        return found
    spare = [table for table in pit.open_tables if not table.format.is_tournament]
    shortest = min(spare, key=lambda table: len(table.seating.queue), default=None)
    return shortest or open_copy(pit)


def _find_or_open_table(pit: PitState) -> Table | None:
    may_grow = pit.copies < pit.environment.max_tables
    return table_with_room(pit) or (open_copy(pit) if may_grow else None)


def move(pit: PitState, person: PersonId, source: Table, target: Table) -> None:
    """Take a spectator, or somebody who has been given their place there, to another table."""
    if person in source.present:
        source.present.discard(person)
        target.present.add(person)
        target.questions.skip_ids_of(source.questions)
    pit.moved.append((person, target))
    pit.woken |= {source.name: source, target.name: target}


def seat(pit: PitState, player: Player, source: Table, target: Table) -> None:
    """Give somebody who has no place one at the target, even if they are away just now."""
    dropped_at, player.dropped_at = player.dropped_at, None
    left = target.players.get(player.person)  # a hand that they walked away from may still be out
    target.seating.add(player, left.seat if left else 0)
    target.arrange()
    player.dropped_at = dropped_at
    move(pit, player.person, source, target)


def change_table(pit: PitState, person: PersonId, source: Table, target: Table) -> None:
    """Move a player who holds no cards."""
    player = source.seating.take_out(person)
    source.events.append(Announced(f"{pit.names[person]} has moved to {target.name}."))
    source.arrange()
    seat(pit, player, source, target)


def seat_those_queueing(pit: PitState) -> None:
    """Give a free seat at one copy to somebody who is queueing at another, and named no table."""
    for source in pit.open_tables:
        for player in source.seating.queue:
            if player.any_table and player.attentive and source.must_queue(player.person):
                if (target := _find_or_open_table(pit)) is None:
                    return
                change_table(pit, player.person, source, target)


def bookings_due(pit: PitState) -> list[PersonId]:
    """Those whom the host is moving, and who have now been shown the end of any hand."""
    return [
        person
        for person, (source, _) in pit.bookings.items()
        if not (source.events or _has_hand_on_show(source, person))
    ]


def _has_hand_on_show(table: Table, person: PersonId) -> bool:
    shown = table.dealer.round if table.phase in ("playing", "result") else None
    return shown is not None and any(box.entry.person == person for box in shown.boxes.values())


def honour_bookings(pit: PitState) -> None:
    for person in bookings_due(pit):
        source, target = pit.bookings.pop(person)
        pit.woken[source.name] = source
        player = source.players.get(person)
        if player is None or player.leaving:
            continue
        if target.free_seats and target.name not in pit.closed:
            change_table(pit, person, source, target)
        else:
            news = f"{pit.names[person]} stays here, since {target.name} has no seat any more."
            source.events.append(Announced(news))
