"""A pit, as casinos call a group of tables that one boss runs: here, the copies of one table."""

from upcard_protocol.commands import Join
from upcard_protocol.events import Announced, Renamed
from upcard_protocol.rule_checks import checked_rules
from upcard_protocol.view import Ending
from upcard_server.game.round import PersonId, SavedShoe
from upcard_server.pit.evening import Evening
from upcard_server.pit.formats import FreePlay, resumed_format
from upcard_server.pit.saved import PitChanges, PitSnapshot, SavedPit, Setup
from upcard_server.pit.state import PitState
from upcard_server.table.names import robots_of_copy
from upcard_server.table.saved import TableSnapshot
from upcard_server.table.settings import Environment
from upcard_server.table.table import Table

SECONDS_BETWEEN_EVENINGS = 6 * 3600
"""After this long without a round, the standings start afresh."""


class Pit(PitState):
    """One pit, as the rest of the server uses it.

    Something that happens at one table can change another, as when it ends the match. So after
    any call, here or on a table, `tick` each table that `take_woken` returns.
    """

    def __init__(
        self,
        name: str,
        setup: Setup,
        environment: Environment,
        now: float,
        saved: SavedPit | None = None,
    ) -> None:
        checked_rules(setup.rules)
        saved = saved or SavedPit(PitSnapshot(setup, setup))
        super().__init__(name, saved, environment)
        self.played_at = saved.played_at
        """When the last round ended, in seconds since the epoch."""
        self.ending: Ending | None = None
        """How the evening went, once the pit has closed."""
        self._movers: dict[PersonId, Table] = {}
        self._stored: PitSnapshot | None = None
        for table_name, snapshot in saved.tables.items():
            self._add(table_name, snapshot)
        for table_name, table in self.tables.items():
            table.format = resumed_format(self, table, saved.tables[table_name].match)
        if self.configured != setup:
            self.configured = setup
            self._undo_controls()
        for table in self.tables.values():
            table.next_rules = self.setup.rules
            table.resume(now)
            table.arrange()
        for person in self.bank.accounts:
            self.undo_levelling_if_due(person)
        self.woken |= self.tables

    def table(self, name: str) -> Table:
        """The copy of this name, which is made if it is new."""
        if name not in self.tables:
            self._add(name, None).arrange()
        return self.tables[name]

    def join(self, table: Table, person: PersonId, request: Join, now: float) -> None:
        """Bring somebody to a table. They are dealt in once any hand at another is settled."""
        elsewhere = self.tables[self.bank.in_round.get(person, table.name)]
        if elsewhere is not table and not request.watch:
            elsewhere.players[person].moved = True
            news = (
                f"{self.names[person]} can play here once their hand at {elsewhere.name} is over."
            )
            table.events.append(Announced(news))
            self.woken[elsewhere.name], self._movers[person] = elsewhere, table
        table.handle(person, request, now)

    def take_woken(self) -> list[Table]:
        """The tables that have something to do or to show, because of what happened at another."""
        if not (self.woken or self._movers):
            return []
        for person in [person for person in self._movers if person not in self.bank.in_round]:
            table = self._movers.pop(person)
            self.woken[table.name] = table
        woken, self.woken = self.woken, {}
        return list(woken.values())

    def relabel(self, person: PersonId, old_name: str) -> None:
        """Show somebody's new name, and tell the table at which they are."""
        self.evening.board.relabel()
        if self.match:
            self.match.board.relabel()
        for table in self.tables.values():
            if person in table.present or person in table.players:
                table.events.append(Renamed(old_name, self.names[person]))
                self.woken[table.name] = table

    def begin_evening_if_due(self, wall_time: float) -> None:
        """After hours without a round, clear the standings and the seats that are being kept."""
        if self.played_at is not None and wall_time - self.played_at >= SECONDS_BETWEEN_EVENINGS:
            self.played_at = None
            self._begin_evening()
            for table in self.tables.values():
                table.unseat(lambda player: player.dropped_at is not None)
            self.woken |= self.tables

    def close(self, _now: float) -> None:
        """End the evening and undo the host's controls, once every table has been closed."""
        self.call_off_match()
        self.ending = self.evening.ending(next(iter(self.tables.values())).rules.betting)
        self._begin_evening()
        self._undo_controls()

    def reopen(self) -> None:
        """Undo the host's controls, for a guest who opens this pit from its preset again."""
        self.call_off_match()
        self._undo_controls()
        for table in self.tables.values():
            table.paused, table.next_rules = False, self.setup.rules
            table.arrange()
        self.woken |= self.tables

    @property
    def is_at_rest(self) -> bool:
        """Whether no round is in play, and nobody is in a match or is looking at a podium."""
        return not self.bank.in_round and not any(
            table.has_people
            and (self.running_match or table.phase == "podium" or table.format.has_podium)
            for table in self.tables.values()
        )

    def absorb(self, other: "Pit") -> None:
        """Take over the tables, chips and evening of another pit, while both are at rest.

        A table that was played on its own needs this when it is first opened as a copy.
        """
        for pit in (self, other):
            pit.call_off_match()
            for table in pit.tables.values():
                if table.phase == "betting":  # what it asked may not fit the chips any more
                    table.start_over()
        self.bank.absorb(other.bank)
        for person, score in other.evening.board.scores.items():
            self.evening.update(person).absorb(score)
        self.unstored_matches += other.unstored_matches
        self.played_at = max(filter(None, (self.played_at, other.played_at)), default=None)
        for table in other.tables.values():
            table.bank, table.format = self.bank, FreePlay(self, table)
            table.seating.robot_ids = robots_of_copy(len(self.tables))
            table.next_rules = self.setup.rules
            self.tables[table.name] = table
            table.arrange()
        self.woken |= self.tables

    def take_changes(self) -> PitChanges | None:
        """What has to be stored since the last call, if anything has."""
        bank = self.bank
        snapshot = PitSnapshot(
            self.configured,
            self.setup,
            bank.house,
            self.evening.number,
            self.match.save() if self.match else None,
            self.matches_declined,
        )
        if snapshot == self._stored and not (bank.changed or bank.movements):
            return None
        accounts = {person: bank.accounts[person] for person in bank.changed}
        changes = PitChanges(snapshot, accounts, bank.movements, self.unstored_matches)
        self._stored, bank.changed, bank.movements, self.unstored_matches = snapshot, set(), [], []
        return changes

    def _add(self, name: str, saved: TableSnapshot | None) -> Table:
        setup = self.setup
        chance = self.environment.chance(setup.rules)
        saved = saved or TableSnapshot(setup.rules, SavedShoe(chance.next_secret()), setup.robots)
        table = Table(name, saved, self.bank, chance, self.environment)
        table.seating.robot_ids = robots_of_copy(len(self.tables))
        self.tables[name], table.format = table, FreePlay(self, table)
        return table

    def _begin_evening(self) -> None:
        self.evening = Evening(self.evening.number + 1, self.bank, self.names)

    def _undo_controls(self) -> None:
        setup, configured = self.setup, self.configured
        same_length = setup.match_rounds == configured.match_rounds
        if not same_length or setup.rules.betting != configured.rules.betting:
            self.call_off_match()
        self.setup, self.matches_declined = configured, False
        for table in self.tables.values():
            table.robots = configured.robots
