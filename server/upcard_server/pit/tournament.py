"""A tournament's draw, its races and its standings, as values that are stored as they are."""

import math
import random
from collections.abc import Mapping, Sequence
from typing import Self

from msgspec.structs import replace

from upcard_protocol.chips import TENTHS_PER_CHIP, Tenths, to_chips
from upcard_protocol.rules import Rules
from upcard_protocol.tournament import Finisher, Placing, StageResult, TableResult, TournamentResult
from upcard_protocol.wire import Value
from upcard_server.game.round import PersonId


class Runner(Value, frozen=True, array_like=True):
    """A player in one table's race."""

    person: PersonId
    seat: int
    chips: Tenths
    out_after: int = 0
    """The hand that left them short of the minimum bet; 0 while they are still in."""


class Race(Value, frozen=True):
    """One table's part in a stage."""

    table: str
    first_round: int
    """The table's number for the first hand."""
    hands: int
    advance: int
    button: int
    runners: tuple[Runner, ...]
    """Best first."""
    played: int = 0

    @property
    def still_in(self) -> list[Runner]:
        return [runner for runner in self.runners if not runner.out_after]

    @property
    def is_over(self) -> bool:
        return self.played >= self.hands or len(self.still_in) <= self.advance

    @property
    def survivors(self) -> Sequence[Runner]:
        """Those who have gone through, or still may."""
        return self.runners[: self.advance] if self.is_over else self.still_in

    def in_turn(self) -> list[Runner]:
        """Those who are still in, from the button round."""
        return sorted(self.still_in, key=lambda runner: (runner.seat < self.button, runner.seat))

    def after_hand(self, chips: Mapping[PersonId, Tenths], min_bet: int) -> Self:
        """The race once a hand has left those who played it with these chips."""
        played, runners = self.played + 1, list(self.runners)
        for index, runner in enumerate(self.still_in):
            left = chips[runner.person]
            is_out = left < min_bet * TENTHS_PER_CHIP
            runners[index] = replace(runner, chips=left, out_after=played if is_out else 0)
        # The sort is stable, so a tie goes to whoever was ahead before this hand.
        runners.sort(key=lambda runner: (-(runner.out_after or math.inf), -runner.chips))
        seats = sorted(runner.seat for runner in runners if not runner.out_after) or [self.button]
        button = next((seat for seat in seats if seat > self.button), seats[0])
        return replace(self, runners=tuple(runners), played=played, button=button)


class Tournament(Value, frozen=True):
    """A tournament that has begun."""

    hands: int
    secret: bytes
    """Every draw follows from it."""
    evening: int
    stages: tuple[tuple[Race, ...], ...] = ()
    picks: tuple[tuple[PersonId, PersonId], ...] = ()
    """Each backer, and their choice of champion."""
    dismissed: bool = False
    """The host has moved on from its result."""

    @property
    def races(self) -> tuple[Race, ...]:
        """Those of the present stage."""
        return self.stages[-1]

    @property
    def is_at_final(self) -> bool:
        return len(self.races) == 1

    @property
    def champion(self) -> PersonId | None:
        final = self.races[0]
        return final.runners[0].person if self.is_at_final and final.is_over else None

    @property
    def entrants(self) -> set[PersonId]:
        return {runner.person for race in self.stages[0] for runner in race.runners}

    @property
    def survivors(self) -> list[PersonId]:
        return [runner.person for race in self.races for runner in race.survivors]

    def with_stage(
        self, field: Sequence[PersonId], tables: Mapping[str, int], rules: Rules
    ) -> Self:
        """Draw these players to these tables, each given with the number of its next round."""
        draw = random.Random(self.secret + bytes([len(self.stages)]))
        order, count = draw.sample(field, len(field)), len(tables)
        advance = max(1, min(rules.seats // count, len(field) // count // 2)) if count > 1 else 1
        chips, races = rules.starting_chips * TENTHS_PER_CHIP, []
        for index, (table, first_round) in enumerate(tables.items()):
            seated = enumerate(order[index::count], start=1)
            runners = tuple(Runner(person, seat, chips) for seat, person in seated)
            button = draw.choice(runners).seat
            races.append(Race(table, first_round, self.hands, advance, button, runners))
        return replace(self, stages=(*self.stages, tuple(races)))

    def with_race(self, race: Race) -> Self:
        races = tuple(race if each.table == race.table else each for each in self.races)
        return replace(self, stages=(*self.stages[:-1], races))

    def result(self, names: Mapping[PersonId, str]) -> TournamentResult:
        stages = (StageResult(tuple(_result(r, names) for r in races)) for races in self.stages)
        standings = self._standings(names) if self.champion else ()
        return TournamentResult(bool(self.champion), standings, tuple(stages))

    def _standings(self, names: Mapping[PersonId, str]) -> tuple[Placing, ...]:
        """The final's order; then each earlier stage, latest first, by place at the table."""
        standings: list[Placing] = []
        for races in reversed(self.stages):
            first = races[0].advance if standings else 0
            for index in range(first, len(races[0].runners)):  # the first table is the largest
                place = len(standings) + 1
                level = (race.runners[index] for race in races if index < len(race.runners))
                standings += [Placing(place, names[runner.person]) for runner in level]
        return tuple(standings)


def _result(race: Race, names: Mapping[PersonId, str]) -> TableResult:
    through = race.survivors if race.is_over else ()
    players = (
        Finisher(names[runner.person], runner.seat, to_chips(runner.chips), runner in through)
        for runner in race.runners
    )
    return TableResult(race.table, tuple(players))
