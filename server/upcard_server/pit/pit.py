"""A pit, as casinos call a group of tables that one boss runs: here, the copies of one table."""

from msgspec.structs import replace

from upcard_protocol.commands import Join
from upcard_protocol.events import Announced, Renamed, Said
from upcard_protocol.rule_checks import checked_rules
from upcard_protocol.text import MAX_CHAT_LENGTH, clipped, printable
from upcard_protocol.view import Ending, Highlight
from upcard_server.game.round import PersonId
from upcard_server.pit import copies, director
from upcard_server.pit.evening import Evening
from upcard_server.pit.formats import FreePlay, MatchPlay, is_in_last_round
from upcard_server.pit.heat import Heat
from upcard_server.pit.saved import PitChanges, PitSnapshot, SavedPit, Setup
from upcard_server.pit.state import PitState
from upcard_server.table.names import robots_of_copy
from upcard_server.table.settings import Environment
from upcard_server.table.table import Table

SECONDS_BETWEEN_EVENINGS = 6 * 3600
"""After this long without a round, the standings start afresh."""


class Pit(PitState):
    """One pit, as the rest of the server uses it.

    Something that happens at one table can change another, as when it ends the match. So after
    any call, here or on a table, `tick` each table that `take_woken` returns. And
    whenever a table's events have been sent, call `carry_on` if that `is_due`.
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
        """How the evening went, from its closing until somebody sits down."""
        self.opened_by_guest = saved.snapshot.opened_by_guest
        self._stored: PitSnapshot | None = None
        for table_name, snapshot in saved.tables.items():
            table, progress = copies.add_table(self, table_name, snapshot), snapshot.match
            if progress and self.match and progress.match == self.match.number:
                table.format = MatchPlay(
                    self, table, self.match, progress.played, progress.left_podium
                )
        for race in self.shown_tournament.races if self.shown_tournament else ():
            self.tables[race.table].format = Heat(self, self.tables[race.table], race)
        if self.configured != setup:
            self.configured = setup
            self._undo_controls()
        for table in self.tables.values():
            table.next_rules = self.setup.rules
            table.resume(now)
            table.arrange()
        for person in self.bank.accounts:
            self.undo_levelling_if_due(person)
        self.wake_all()

    def table(self, name: str) -> Table:
        """The copy of this name, which is made if it is new."""
        if name not in self.tables:
            copies.add_table(self, name).arrange()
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
            self.woken[elsewhere.name] = elsewhere
        if person in self.bookings and self.bookings[person][0] is not table:
            del self.bookings[person]  # they have gone somewhere by themselves
        may_wait = self.running_tournament or (self.match and self.match.is_voting)
        unhurried = (
            [each for each in self.tables.values() if not each.is_awaited] if may_wait else []
        )
        table.handle(person, request, now)
        self.woken |= {each.name: each for each in unhurried if each.is_awaited}
        if not request.watch:
            self.ending = None

    def say(self, person: PersonId, text: str) -> None:
        """Chat to every table at which somebody is connected."""
        if text := printable(clipped(text, MAX_CHAT_LENGTH)).strip():
            self.chat.append(said := Said(self.names[person], text))
            for table in self.tables.values():
                if table.present:
                    table.events.append(said)
                    self.woken[table.name] = table

    @property
    def has_plans(self) -> bool:
        """Whether anything may come due. This costs far less than `is_due`."""
        return bool(self.bookings or self.is_gathering or self.running_tournament)

    def is_due(self, now: float) -> bool:
        """Whether people are to change tables, for a draw or because the host is moving them."""
        return director.is_draw_due(self, now) or bool(copies.bookings_due(self))

    def carry_on(self, now: float) -> None:
        copies.honour_bookings(self)
        if director.is_draw_due(self, now):
            director.draw(self, now)

    def take_woken(self) -> list[Table]:
        """The tables that have something to do or to show, because of what happened at another."""
        woken, self.woken = self.woken, {}
        return list(woken.values())

    def relabel(self, person: PersonId, old_name: str) -> None:
        """Show somebody's new name, and tell the table at which they are."""
        self.evening.board.refresh()
        if self.match:
            self.match.board.refresh()
        for table in self.tables.values():
            if person in table.present or person in table.players:
                table.events.append(Renamed(old_name, self.names[person]))
                self.woken[table.name] = table

    def begin_evening_if_due(self, wall_time: float) -> None:
        """After hours without a round, end any contest, the standings and the seats being kept."""
        if self.played_at is not None and wall_time - self.played_at >= SECONDS_BETWEEN_EVENINGS:
            self.played_at = None
            self.call_off_match()
            director.dismiss(self)
            hands, entrants = self.configured.tournament_hands, self.configured.entrants
            self.setup = replace(self.setup, tournament_hands=hands, entrants=entrants)
            self._begin_evening()
            for table in self.tables.values():
                table.unseat(lambda player: player.dropped_at is not None)
            self.wake_all()

    def end_contests(self, _now: float) -> None:
        """Do this before closing the tables. Only a match's last round is still worth settling."""
        director.dismiss(self)
        if self.running_match and not is_in_last_round(self, self.running_match):
            self.call_off_match()

    def close(self, _now: float) -> None:
        """End the evening and undo the host's controls, once every table has been closed."""
        self.call_off_match()
        ending = self.evening.ending(next(iter(self.tables.values())).rules.betting)
        tournament = self.tournament
        if tournament and tournament.champion and tournament.evening == self.evening.number:
            title = Highlight("Champion", self.names[tournament.champion], "won the tournament")
            ending = replace(ending, highlights=(title, *ending.highlights))
        self.ending = ending if ending.standings or ending.highlights else None
        self._begin_evening()
        self._undo_controls()

    def reopen(self) -> None:
        """Undo the host's controls, for a guest who opens this pit from its preset again."""
        self.opened_by_guest = True
        self.call_off_match()
        director.dismiss(self)
        self._undo_controls()
        for table in self.tables.values():
            table.paused = False
            table.arrange()

    @property
    def is_at_rest(self) -> bool:
        """Whether no round is in play, and nobody is in a contest or is looking at a podium."""
        return not (self.bank.in_round or self.shown_tournament) and not any(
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
        self.closed |= other.closed
        self.played_at = max(filter(None, (self.played_at, other.played_at)), default=None)
        for table in other.tables.values():
            table.bank, table.format = self.bank, FreePlay(self, table)
            table.seating.robot_ids = robots_of_copy(len(self.tables))
            table.next_rules = self.setup.rules
            self.tables[table.name] = table
            table.arrange()
        self.wake_all()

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
            self.tournament,
            self.opened_by_guest,
        )
        if snapshot == self._stored and not (bank.changed or bank.movements):
            return None
        accounts = {person: bank.accounts[person] for person in bank.changed}
        results = self.unstored_matches, self.unstored_tournaments
        changes = PitChanges(snapshot, accounts, bank.movements, *results)
        self._stored, bank.changed, bank.movements = snapshot, set(), []
        self.unstored_matches, self.unstored_tournaments = [], []
        return changes

    def _begin_evening(self) -> None:
        self.evening = Evening(self.evening.number + 1, self.bank, self.names)
        self.chat.clear()

    def _undo_controls(self) -> None:
        setup, configured = self.setup, self.configured
        same_length = setup.match_rounds == configured.match_rounds
        if not same_length or setup.rules.betting != configured.rules.betting:
            self.call_off_match()
        if setup.rules != configured.rules or not self.running_tournament:
            director.dismiss(self)
        self.setup, self.matches_declined = configured, False
        if self.running_tournament:
            self.setup = replace(configured, tournament_hands=0, entrants=0)
        elif self.is_gathering:
            self.call_off_match()
        for table in self.tables.values():
            table.robots, table.next_rules = configured.robots, configured.rules
