"""Which tables must get on, while the disk works and everybody who is connected is willing."""

from collections import Counter

from tests.simulation.auditor import Auditor
from tests.simulation.visitor import Visitor
from upcard_protocol.view import TableView


def tables_owing(visitors: list[Visitor], auditor: Auditor, before: Counter[str]) -> set[str]:
    """Those that have yet to end a round beyond these, or to put a seat right."""
    tables: dict[str, list[Visitor]] = {}
    for visitor in visitors:
        if table := visitor.table():
            tables.setdefault(table, []).append(visitor)
    connected = {visitor.person for here in tables.values() for visitor in here}
    haunted = {table for who, table in auditor.seats.attended().items() if who not in connected}
    return haunted | {
        table for table, here in tables.items() if _owes(table, here, auditor, before)
    }


def _owes(table: str, here: list[Visitor], auditor: Auditor, before: Counter[str]) -> bool:
    stored, view, since = auditor.stored, auditor.views.get(table), auditor.rounds - before
    if view is None:
        return True
    for visitor in here:
        who, seats = visitor.person, auditor.seats
        if seats.is_misplaced(who, table) or seats.could_be_seated(who, view, stored):
            return True
    pit = stored.pit_of[table]
    if (tournament := auditor.tournaments.latest.get(pit)) and not tournament.champion:
        return not any(since[name] for name in tournament.races)
    if view.tournament and not view.tournament.stage:
        entrants = stored.pits[pit].setup.entrants
        people = sum(not player.robot for player in stored.players_in(pit).values())
        return entrants > 0 and people + sum(seat.robot for seat in view.seats) >= max(entrants, 2)
    if since[table] or (view.tournament and view.tournament.race):
        return False
    return _should_deal(view, {visitor.name for visitor in here})


def _should_deal(view: TableView, here: set[str]) -> bool:
    if len(view.seats) < view.rules.seats and here.intersection(view.queue):
        return True
    waiting = any(seat.status == "here" and seat.name in here for seat in view.seats)
    if not waiting and any(seat.question and seat.status == "away" for seat in view.seats):
        return False  # no clock runs for bots and spectators, and the seat is kept for long
    # A podium stays up until there is a person to deal to.
    ready = waiting or (view.phase != "podium" and any(seat.robot for seat in view.seats))
    return view.phase == "playing" or (ready and not view.wait_for)
