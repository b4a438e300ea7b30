"""The kind of play at a table that is in a stage of a tournament."""

from collections.abc import Collection

from upcard_protocol.chips import TENTHS_PER_CHIP
from upcard_protocol.events import Announced
from upcard_protocol.tournament import TournamentHand, TournamentView
from upcard_server.game.round import Box, PersonId
from upcard_server.pit.commentary import out_news, race_outcome, tournament_view
from upcard_server.pit.formats import FreePlay
from upcard_server.pit.state import PitState
from upcard_server.pit.tournament import Race, Tournament
from upcard_server.table import flow
from upcard_server.table.bank import Account, Bank
from upcard_server.table.format import Format
from upcard_server.table.seating import Player
from upcard_server.table.table import Table


class Heat(FreePlay):
    """Plays one race. The table gets a bank of its own for it, so nobody's own chips can move."""

    is_contest = is_tournament = True

    def __init__(self, pit: PitState, table: Table, race: Race) -> None:
        super().__init__(pit, table)
        self.race, table.wait_for = race, 0
        start = table.rules.starting_chips * TENTHS_PER_CHIP
        accounts = {r.person: Account(chips=r.chips, net=r.chips - start) for r in race.runners}
        table.bank = Bank(pit.name, accounts, 0)
        for person in table.dealer.people_in_round():
            table.bank.in_round[person] = pit.bank.in_round.pop(person)

    def dealt_in(self) -> list[Player]:
        """Everybody who is still in, from the button round."""
        runners = [] if self.race.is_over else self.race.in_turn()
        return [self.table.players[runner.person] for runner in runners]

    def successor(self) -> Format:
        return self

    def admit(self, person: PersonId) -> None:
        pass

    def ask_for_bets(self, undecided: list[Player]) -> None:
        """In turn, and those who are later may choose ahead. Sealed bets are made all at once."""
        questions = self.table.questions
        if self.seals_bets:
            super().ask_for_bets(undecided)
        elif undecided and not questions.open:
            questions.reset_clock()
            flow.ask_for_bet(self.table, undecided[0])
            flow.offer_bets(self.table, undecided[1:])

    def tournament_hand(self) -> TournamentHand:
        return TournamentHand(len(self._tournament.stages), self.race.played + 1, self.race.button)

    def end_round(self, people: list[PersonId], boxes: list[Box], now: float) -> None:
        pit, table = self.pit, self.table
        if not boxes:
            return
        chips = {person: table.bank.accounts[person].chips for person in people}
        table.bank.movements.clear()  # the race is their only record
        self.race = race = self.race.after_hand(chips, table.rules.min_bet)
        pit.tournament = tournament = self._tournament.with_race(race)
        if tournament.champion:
            pit.unstored_tournaments.append(tournament)
            pit.announce(race_outcome(pit, tournament, race))
        elif race.is_over:
            table.events.append(Announced(race_outcome(pit, tournament, race)))
            table.pause_after("stage", now)
            pit.wake_all()
        elif out := [pit.names[r.person] for r in race.runners if r.out_after == race.played]:
            table.events.append(Announced(out_news(out)))

    @property
    def is_awaited(self) -> bool:
        """Whether anybody is connected who does not sit here. With nobody, the tournament waits."""
        tables, own = self.pit.tables.values(), self.table.players
        return any(person not in own for table in tables for person in table.present)

    @property
    def has_podium(self) -> bool:
        return self._tournament.champion is not None

    @property
    def seals_bets(self) -> bool:
        return self.race.played + 1 == self.race.hands

    def holds(self, person: PersonId) -> bool:
        return not self.has_podium and any(r.person == person for r in self.race.survivors)

    def arrange(self, in_round: Collection[int]) -> None:
        """Whoever is out gives up their seat. Finalists keep theirs until they leave."""
        for player in self.table.seating.seated:
            stays = self.has_podium and not player.leaving
            if not (stays or self.holds(player.person) or player.seat in in_round):
                self.table.seating.take_out(player.person)

    def tournament_view(self) -> TournamentView | None:
        return tournament_view(self.pit, self.race)

    @property
    def _tournament(self) -> Tournament:
        assert self.pit.tournament is not None
        return self.pit.tournament
