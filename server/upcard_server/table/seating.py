"""Who sits where, who is queueing, and where the table's own bots go."""

import itertools
from collections.abc import Collection, Iterable
from typing import Literal

import msgspec

from upcard_protocol.events import Event, PlayerChanged
from upcard_protocol.refusals import Code, Refusal
from upcard_server.game.round import PersonId
from upcard_server.table.names import Names, robots_of_copy

SEAT_KEPT_SECONDS = 600
WANTED_SEAT_KEPT_SECONDS = 60
"""How long somebody who has dropped or sits out keeps a seat for which another is queueing."""

SatOutBy = Literal["clock", "host", "vote"]


class Player(msgspec.Struct, omit_defaults=True):
    """Someone who has a seat or is queueing for one."""

    person: PersonId
    seat: int = 0
    """0 while queueing."""
    wants_seat: int = 0
    robot: bool = False
    rounds_left: int | None = None
    lingers: bool = False
    """When they are alone, each result stays on show until they are ready."""
    dropped_at: float | None = None
    """When the link was lost; None while connected."""
    timeouts: int = 0
    """How many clocks in a row they have let run out."""
    sitting_out: bool = False
    leaving: bool = False
    bet: int | None = None
    """For the coming deal: None is undecided, and 0 misses the round."""
    sat_out_at: float | None = None
    waits: bool = False
    """Keeps the seat through a restart."""
    sat_out_by: SatOutBy | None = None
    moved: bool = False
    """They have gone to another table, and cannot play there until their hand here is settled."""
    any_table: bool = False
    """They named no table, so they will take a seat at any copy rather than queue."""

    @property
    def in_play(self) -> bool:
        """Whether the table asks this player anything."""
        return bool(self.seat) and not self.sitting_out and not self.leaving

    @property
    def attentive(self) -> bool:
        """Whether this is a connected person, who minds being kept waiting."""
        return not (self.robot or self.sitting_out or self.leaving) and self.dropped_at is None


class Seating:
    """The players, in order of arrival, and their seats."""

    def __init__(self, players: Iterable[Player], names: Names, events: list[Event]) -> None:
        self.players = {player.person: player for player in players}
        self.seated: list[Player] = []
        """In seat order."""
        self.seated_ids: set[PersonId] = set()
        self.queue: list[Player] = []
        """Those waiting for a seat, first in line first."""
        self.robot_ids = robots_of_copy(0)
        """The bots that this table may seat."""
        self._names = names
        self._events = events
        self._sort()

    @property
    def people_seated(self) -> int:
        """How many seats are taken by people who mean to stay."""
        return sum(not (player.robot or player.leaving) for player in self.seated)

    def at(self, seat: int) -> Player | None:
        return next((player for player in self.seated if player.seat == seat), None)

    def in_play(self) -> list[Player]:
        """Those whom the table asks anything, in seat order."""
        return [player for player in self.seated if not (player.sitting_out or player.leaving)]

    def sit_out(self, player: Player, out: bool, now: float, by: SatOutBy | None = None) -> None:
        """Have a player miss rounds, taking back any bet; with `out` false, come back."""
        if player.sitting_out != out:
            player.sitting_out, player.timeouts = out, 0
            player.sat_out_at, player.sat_out_by = now if out else None, by
            if out and player.bet:
                player.bet = None
            self.announce(player, "sat_out" if out else "came_back")

    def announce(self, player: Player, change: str) -> None:
        self._events.append(PlayerChanged(self._names[player.person], change, player.seat))

    def next_expiry(self, seats: int) -> tuple[float, PersonId] | None:
        """When the next place that is not being used will be given up, and whose it is."""
        expiries = []
        for player in self.players.values():
            if player.dropped_at is None and (
                not player.sitting_out or player.sat_out_by == "vote"
            ):
                continue
            if player.leaving:
                continue
            if player.dropped_at is not None:
                expiries.append((player.dropped_at + SEAT_KEPT_SECONDS, player.person))
            if player.seat and self._is_short_of_seats(seats):
                since = [at for at in (player.dropped_at, player.sat_out_at) if at is not None]
                expiries.append((min(since) + WANTED_SEAT_KEPT_SECONDS, player.person))
        return min(expiries) if expiries else None

    def check_seat(self, person: PersonId, seat: int | None, seats: int) -> None:
        """Refuse a request for a seat that cannot be had."""
        if seat and seat > seats:
            raise Refusal(Code.NOT_FOUND, f"There is no seat {seat} here. Choose 1 to {seats}.")
        holder = self.at(seat) if seat else None
        if holder and holder.person != person and not (holder.robot or holder.leaving):
            name = self._names[holder.person]
            raise Refusal(Code.SEAT_TAKEN, f"{name} has seat {seat}. Choose another.")

    def add(self, player: Player, seat: int) -> None:
        """Put a player from another table in this seat or, with 0, in the queue."""
        player.seat, player.wants_seat, player.bet = seat, 0, None
        self.players[player.person] = player
        self._sort()

    def take_out(self, person: PersonId) -> Player:
        """Remove a player, and tell nobody."""
        player = self.players.pop(person)
        self._sort()
        return player

    def arrange(self, seats: int, robots: int, in_round: Collection[int]) -> list[PersonId]:
        """Clear out leavers, seat the queue and fill up with bots. Seats `in_round` stay put.

        Returns those who have lost their place.
        """
        before = list(self.players)
        for player in list(self.players.values()):
            if player.seat not in in_round:
                misplaced = player.robot and (
                    player.seat > seats or player.person not in self.robot_ids
                )
                if player.leaving or misplaced:
                    self._remove(player)
                elif player.seat > seats:
                    player.seat = 0
        self._sort()
        for player in list(self.players.values()):
            unsettled = not player.seat or player.wants_seat
            if unsettled and player.dropped_at is None and player.seat not in in_round:
                self._find_seat(player, seats, in_round)
        self._balance_robots(seats, robots, in_round)
        return [person for person in before if person not in self.players]

    def _is_short_of_seats(self, seats: int) -> bool:
        return self.people_seated + sum(player.attentive for player in self.queue) > seats

    def _find_seat(self, player: Player, seats: int, in_round: Collection[int]) -> None:
        holder = self.at(player.wants_seat)
        if player.wants_seat > seats or (holder and not (holder.robot or holder.leaving)):
            player.wants_seat = 0
        if player.wants_seat:
            choices = [player.wants_seat]
        elif player.seat:
            return
        else:
            choices = self._free(seats) + [other.seat for other in self.seated if other.robot]
        seat = next((seat for seat in choices if seat not in in_round), 0)
        if seat:
            if robot := self.at(seat):
                self._remove(robot)
            player.wants_seat = 0
            self._seat(player, seat)

    def _balance_robots(self, seats: int, wanted: int, in_round: Collection[int]) -> None:
        robots = [player for player in self.seated if player.robot]
        for robot in robots[: max(len(robots) - wanted, 0)]:
            if robot.seat not in in_round:
                self._remove(robot)
        # Bots take the last seats, so that people act first and wait least.
        unseated = (robot for robot in self.robot_ids if robot not in self.players)
        for seat in itertools.islice(reversed(self._free(seats)), max(wanted - len(robots), 0)):
            robot = Player(next(unseated), robot=True)
            self.players[robot.person] = robot
            self._seat(robot, seat)

    def _free(self, seats: int) -> list[int]:
        taken = {player.seat for player in self.seated}
        return [seat for seat in range(1, seats + 1) if seat not in taken]

    def _seat(self, player: Player, seat: int) -> None:
        player.seat = seat
        self._sort()
        self.announce(player, "sat")

    def _remove(self, player: Player) -> None:
        self.announce(self.take_out(player.person), "left")

    def _sort(self) -> None:
        seated = (player for player in self.players.values() if player.seat)
        self.seated = sorted(seated, key=lambda player: player.seat)
        self.seated_ids = {player.person for player in self.seated}
        self.queue = [player for player in self.players.values() if not player.seat]
