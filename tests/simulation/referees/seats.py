"""Seats: nobody has two, and nobody loses theirs without a reason that the rules give."""

from tests.simulation.evidence import HOST, Stored
from tests.simulation.referees.referee import Referee
from upcard_protocol.commands import (
    Close,
    Join,
    Leave,
    MovePlayer,
    OpenTable,
    Remove,
)
from upcard_protocol.view import TableView

SECONDS_A_SEAT_IS_KEPT = 60


def _places(stored: Stored) -> dict:
    places = {}
    for name, table in stored.tables.items():
        for player in table.players:
            if not (player.robot or player.leaving):
                who = stored.who(player.person)
                assert who not in places, f"{who} has a place at two tables"
                places[who] = name, player
    return places


def _is_sure_of_seat(player, table) -> bool:
    """They have one, or wait only for a bot or a leaver to finish the round."""
    people = [each for each in table.players if not (each.robot or each.leaving)]
    in_line = sorted(people, key=lambda each: not each.seat)
    return bool(player.seat) or in_line.index(player) < table.rules.seats


class Seats(Referee):
    def __init__(self, *shared) -> None:
        super().__init__(*shared)
        self.max_tables: dict[str, int] = {}
        """For each table that the host has opened, the most copies to which it may grow."""
        self._has_restarted = False
        self._places = {}

    def restarted(self):
        self._has_restarted = True

    def sent(self, who, command):
        # A reconnect gives up no seat, unless its rounds have been played.
        is_reconnect = (
            isinstance(command, Join) and command.since is not None and not command.rounds
        )
        if isinstance(command, Join | OpenTable) and not is_reconnect:
            self.requests.note(who, Leave())

    def answered(self, who, table, question, choice):
        if (question.kind, choice) == ("rebuy", "no"):
            self.requests.note(who, Leave())

    def committed(self, before, after, now):
        earlier, self._places = self._places, _places(after)
        for who, (table, player) in earlier.items():
            now_at, later = self._places.get(who, (None, None))
            if later and (_is_sure_of_seat(later, after.tables[now_at]) or not player.seat):
                if now_at != table and self.requests.lately(HOST, MovePlayer):
                    self.sights["moves by the host"] += 1
            elif not self._may_lose_place(who, table, player, before, after, now):
                raise AssertionError(f"{who} lost their seat at {table}")
        self._has_restarted = False

    def shown(self, state, earlier, stored):
        view = state.view
        if earlier and view.copies != earlier.copies:
            self.sights["copies opened" if view.copies > earlier.copies else "copies closed"] += 1
        self.sights["queues"] += bool(view.queue)

    def attended(self) -> dict[str, str]:
        """The table of everybody who has a place, and is not shown as away from it."""
        return {who: table for who, (table, p) in self._places.items() if p.dropped_at is None}

    def is_misplaced(self, who: str, table: str) -> bool:
        """Whether somebody who is connected to this table has their place elsewhere, or is away."""
        return who in self._places and self.attended().get(who) != table

    def could_be_seated(self, who: str, view: TableView, stored: Stored) -> bool:
        """Whether somebody who named no table is queueing, though a copy has room or may open."""
        table, player = self._places.get(who, (None, None))
        if table != view.name or not player.any_table or player.sitting_out or view.tournament:
            return False
        pit = stored.pit_of[table]
        people = sum(not each.robot for each in stored.players_in(pit).values())
        room = max(view.copies, self.max_tables.get(pit, 1)) * view.rules.seats
        return people <= room and not _is_sure_of_seat(player, stored.tables[table])

    def _may_lose_place(self, who, table, player, before, after, now) -> bool:
        lately = self.requests.lately
        # The goodbyes of a closing follow its commit, and end any seat that was taken meanwhile.
        if lately(who, Leave) or lately(HOST, Remove) or lately(HOST, Close, commits=3):
            return True
        # Whether somebody is out of a tournament is for its own referee to say.
        tournaments = (s.pits[s.pit_of[table]].tournament for s in (before, after))
        races = [
            race for each in tournaments if each and not each.dismissed for race in each.stages[-1]
        ]
        if any(race.table == table for race in races):
            return True
        if player.rounds_left or player.seat > after.tables[table].rules.seats:
            return True
        idle = [at for at in (player.dropped_at, player.sat_out_at) if at is not None]
        since = 0 if self._has_restarted else min(idle, default=now)
        return round(now - since, 6) >= SECONDS_A_SEAT_IS_KEPT
