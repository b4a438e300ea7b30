"""The kinds of play at a table: free play, and the table's part in a match."""

from msgspec.structs import replace

from upcard_protocol.events import Announced, MatchStarted
from upcard_protocol.view import YES_OR_NO, MatchView, Standing
from upcard_server.game.round import Ask, Box, PersonId
from upcard_server.pit.match import Match
from upcard_server.pit.state import PitState
from upcard_server.table import flow
from upcard_server.table.format import Format
from upcard_server.table.names import is_robot
from upcard_server.table.saved import MatchProgress
from upcard_server.table.seating import Player
from upcard_server.table.table import Table

_DONE_EARLY = "This table has played its rounds of the match, and plays freely until the rest have."
_NO_REMATCH = "Nobody wanted a rematch, so the table plays on freely."


class FreePlay(Format):
    """Everybody plays the dealer with their own chips, and each round counts for the evening."""

    def __init__(self, pit: PitState, table: Table) -> None:
        self.pit = pit
        self.table = table

    @property
    def is_awaited(self) -> bool:
        """Whether the match has to wait for this table. One that has yet to join it may be."""
        match, table = self.pit.running_match, self.table
        if match is None or not match.a_table_is_done:
            return False
        if any(not is_robot(p) and match.score_to_count(p) for p in table.dealer.people_in_round()):
            return True
        people = (player.person for player in table.seating.in_play() if not player.robot)
        to_play = table.name not in match.tables_done and not table.seats_awaited
        return to_play and any(not match.is_done(person) for person in people)

    def dealt_in(self) -> list[Player]:
        """Everybody, by seat, but for anyone whose last hand is still in play at another table."""
        elsewhere = self.pit.bank.in_round
        return [player for player in self.table.seating.in_play() if player.person not in elsewhere]

    def successor(self) -> Format:
        """Join the pit's match, or start one, if the host has asked for matches."""
        pit = self.pit
        wants_new = pit.setup.match_rounds and not (pit.matches_declined or pit.awaits_merge)
        if not (pit.running_match or wants_new):
            return self
        match = pit.running_match or pit.start_match()
        self.table.events.append(MatchStarted(match.rounds))
        return MatchPlay(pit, self.table, match)

    def admit(self, person: PersonId) -> None:
        pass

    def ask_for_bets(self, undecided: list[Player]) -> None:
        """Everybody bets at the same time."""
        for player in undecided:
            flow.ask_for_bet(self.table, player)

    def count_rebuy(self, person: PersonId) -> None:
        self.pit.evening.update(person).rebuys += 1

    def end_round(self, people: list[PersonId], boxes: list[Box]) -> None:
        """Add the round to the evening. If a match ended meanwhile, own chips come back now."""
        for box in boxes:
            self.pit.evening.update(box.entry.person).add(box)
        if self.pit.match:
            for person in people:
                self.pit.undo_levelling_if_due(person)

    def note_departure(self, person: PersonId) -> None:
        """Forget an entrant who never played. Matches resume once all who declined have gone."""
        pit = self.pit
        match = pit.running_match
        entered = match and person in match.board.scores
        if match and entered and not any(person in each.players for each in pit.tables.values()):
            match.strike_off_if_unplayed(person)
            pit.undo_levelling_if_due(person)
        if pit.matches_declined:
            pit.matches_declined = any(table.has_people for table in pit.tables.values())

    def note_attendance(self) -> None:
        """The match does not wait for a table at which nobody is playing any more."""
        if match := self.pit.running_match:
            self.pit.finish_match_if_due(match)

    def standings(self) -> tuple[Standing, ...]:
        """The evening so far, with the tables' own bots after the people."""
        return self.pit.evening.board.shown_at(self.table, self.pit.has_copies, robots_last=True)


class MatchPlay(FreePlay):
    """Each table plays the match's rounds at its own speed, and freely once it has.

    When the last has finished, each shows the one podium, and votes on a rematch.
    """

    is_contest = True

    def __init__(
        self, pit: PitState, table: Table, match: Match, played: int = 0, voted: bool = False
    ) -> None:
        super().__init__(pit, table)
        self.match = match
        self._played = played
        self._voted = self._podium_shown = voted
        self._votes: dict[PersonId, str] = {}
        self._anybody_voted = False
        match.tables.append(table)
        if played >= match.rounds:
            self._note_done()

    @property
    def has_podium(self) -> bool:
        """Whether the match has finished, and this table has yet to show it."""
        if not self.match.finished or self._podium_shown or self.table not in self.match.tables:
            return False
        return not (self.pit.match and self.pit.match.called_off)

    @property
    def has_rounds_left(self) -> bool:
        """Whether this table's next round counts towards the match."""
        return self._played < self.match.rounds and not self.match.finished

    def successor(self) -> Format:
        """The match stays on show after its end, until another round opens."""
        return self if self.match.is_running else FreePlay(self.pit, self.table)

    def admit(self, person: PersonId) -> None:
        """Enter a newcomer, unless this table has played its rounds."""
        if self.has_rounds_left:
            self.match.enter(person, self.table.rules)

    def count_rebuy(self, person: PersonId) -> None:
        super().count_rebuy(person)
        if self.match.score_to_count(person):
            self.match.board.update(person).rebuys += 1

    def end_round(self, people: list[PersonId], boxes: list[Box]) -> None:
        """Add the round to the match and the evening, and finish the match if it was the last."""
        match = self.match
        if boxes and not match.finished and match is self.pit.match:
            self._played += 1
            for box in boxes:
                match.count(box, is_last=self._played == match.rounds)
            if self._played == match.rounds:
                self._note_done()
                if not self.pit.finish_match_if_due(match):
                    self.table.events.append(Announced(_DONE_EARLY))
        super().end_round(people, boxes)
        self.note_attendance()

    def open_podium(self) -> None:
        """Ask about a rematch, unless another table has started one already."""
        self._podium_shown = True
        for player in self.table.seating.in_play():
            if not player.robot and self.match is self.pit.match:
                self.table.questions.ask(player.person, Ask("rematch", YES_OR_NO))

    def take_vote(self, person: PersonId, choice: str) -> None:
        self._votes[person], self._anybody_voted = choice, True

    def close_podium(self, now: float) -> None:
        """With one yes there is a rematch, and a no gives up the seat. With none, all stay."""
        pit, table, votes = self.pit, self.table, self._votes
        self._voted = True
        voters = [player for player in table.seating.seated if player.person in votes]
        if any(votes[player.person] == "yes" and player.in_play for player in voters):
            pit.setup = replace(pit.setup, match_rounds=self.match.rounds)
            pit.matches_declined = False  # another table may have said no
            for player in voters:
                if votes[player.person] == "no":
                    player.leaving = True
                elif votes[player.person] != "yes":
                    table.seating.sit_out(player, True, now, "clock")
        elif self._anybody_voted and pit.match is self.match:
            pit.setup = replace(pit.setup, match_rounds=pit.configured.match_rounds)
            if voters:
                pit.matches_declined = True
                table.events.append(Announced(_NO_REMATCH))

    def note_departure(self, person: PersonId) -> None:
        super().note_departure(person)
        self._votes.pop(person, None)

    def match_view(self) -> MatchView | None:
        """The standings so far, or the result. A table that is done early shows neither."""
        match = self.match
        if match.called_off and self.table.phase != "playing":
            return None
        if match.finished:
            return match.result(self.table.rules.betting)
        if self.has_rounds_left:
            return MatchView(
                match.rounds, self._played, match.standings_at(self.table, self.pit.has_copies)
            )
        return None

    def save(self) -> MatchProgress:
        return MatchProgress(self.match.number, self._played, self._voted)

    def _note_done(self) -> None:
        match, tables = self.match, self.pit.tables
        match.tables_done.add(self.table.name)
        # Bots that play alone must not cut short what people have begun at another table.
        may_end = self.table.has_people or not any(table.has_people for table in tables.values())
        if may_end and not match.a_table_is_done:
            match.a_table_is_done = True
            self.pit.woken |= tables  # the others are now keeping it waiting, so their clocks run


def resumed_format(pit: PitState, table: Table, saved: MatchProgress | None) -> Format:
    if saved and pit.match and saved.match == pit.match.number:
        return MatchPlay(pit, table, pit.match, saved.played, saved.voted)
    return FreePlay(pit, table)
