"""Two kinds of play at a table: free play, and the table's part in a match."""

import itertools
import math
from collections.abc import Callable, Collection, Iterator

from msgspec.structs import replace

from upcard_protocol.events import Announced, MatchEnded, MatchStarted
from upcard_protocol.tournament import TournamentView
from upcard_protocol.view import YES_OR_NO, MatchView
from upcard_server.game.round import Ask, Box, PersonId
from upcard_server.pit.commentary import tournament_view
from upcard_server.pit.match import Match
from upcard_server.pit.saved import MatchResult, SavedMatch
from upcard_server.pit.state import PitState
from upcard_server.table import flow
from upcard_server.table.format import MAX_QUEUED, Format, Scoreboard
from upcard_server.table.names import is_robot
from upcard_server.table.saved import MatchProgress
from upcard_server.table.seating import Player
from upcard_server.table.table import Table

_DONE_EARLY = "This table has played its rounds of the match, and plays freely until the rest have."


class FreePlay(Format):
    """Everybody plays the dealer with their own chips, and each round counts for the evening."""

    def __init__(self, pit: PitState, table: Table) -> None:
        self.pit = pit
        self.table = table

    def dealt_in(self) -> list[Player]:
        """Everybody, by seat, but for anyone who has a hand at another table or is going to one."""
        pit = self.pit
        if pit.is_gathering:
            return []
        playing, elsewhere, going = self.table.seating.in_play(), pit.bank.in_round, pit.bookings
        return [p for p in playing if p.person not in elsewhere and p.person not in going]

    def successor(self) -> Format:
        """Join the pit's match, or start one, if the host has asked for one and a person plays."""
        pit, table, match = self.pit, self.table, self.pit.running_match
        if not (match or (pit.setup.match_rounds and self._may_start_match)):
            return self
        if all(player.robot for player in self.dealt_in()):
            return self
        if match is None:
            saved = SavedMatch(pit.match.number + 1 if pit.match else 1, pit.setup.match_rounds)
            match = pit.match = Match(saved, pit.setup.rules, pit.bank, pit.names)
            match.first_tables = {t.name for t in pit.open_tables if t.has_people or t.wait_for}
        table.events.append(MatchStarted(match.rounds))
        # Latecomers at a table of their own have missed as much as they would have at another.
        played = 0 if table.name in match.first_tables else slowest_progress(pit, match)
        return MatchPlay(pit, table, match, played)

    def admit(self, person: PersonId) -> None:
        if self.pit.match:
            self.pit.undo_levelling_if_due(person)

    def ask_for_bets(self, undecided: list[Player]) -> None:
        """Everybody bets at the same time."""
        for player in undecided:
            flow.ask_for_bet(self.table, player)

    def count_rebuy(self, person: PersonId) -> None:
        score = self.pit.evening.update(person)
        score.rebuys, score.has_chips = score.rebuys + 1, True

    def end_round(self, people: list[PersonId], boxes: list[Box], now: float) -> None:
        """Add the round to the evening. If a match ended meanwhile, own chips come back now."""
        pit = self.pit
        for box in boxes:
            pit.evening.update(box.entry.person).add(box)
        for person in people:
            if pit.match:
                pit.undo_levelling_if_due(person)
            if self.table.players[person].moved:
                pit.wake_tables_of(person)

    def open_podium(self) -> None:
        pass

    def take_vote(self, person: PersonId, choice: str) -> None:
        pass

    @property
    def is_awaited(self) -> bool:
        """Whether a contest has to wait for this table. One that has yet to join a match may be."""
        pit, table, match = self.pit, self.table, self.pit.running_match
        if pit.is_gathering:
            return pit.setup.entrants > 0 and pit.copies > 1
        if match is None or not match.tables_done or table.name in match.tables_done:
            return False
        playing = (player.person for player in table.seating.in_play() if not table.seats_awaited)
        people = (*table.dealer.people_in_round(), *playing)
        return any(not (is_robot(person) or match.is_done(person)) for person in people)

    @property
    def max_queued(self) -> float:
        """Those who queue for a tournament all get a seat."""
        return math.inf if self.pit.is_gathering else MAX_QUEUED

    def arrange(self, in_round: Collection[int]) -> None:
        pit, table, match = self.pit, self.table, self.pit.running_match
        # In a tournament this table's bots may have been drawn to another.
        robots = 0 if pit.shown_tournament else table.robots
        for person in table.seating.arrange(table.rules.seats, robots, in_round):
            if match and not any(person in each.players for each in pit.tables.values()):
                match.strike_off_if_unplayed(person)
                pit.undo_levelling_if_due(person)
        for player in table.seating.seated:
            if not (player.leaving or (match and match.score_to_count(player.person))):
                pit.bank.buy_in(player.person, table.rules)
        if pit.matches_declined:  # matches resume once all who declined have gone
            pit.matches_declined = any(each.has_people for each in pit.tables.values())

    def note_attendance(self, now: float) -> None:
        """Neither the match nor its vote waits for a table at which nobody is playing any more."""
        if match := self.pit.match:
            _finish_if_due(self.pit, match)
            _count_votes_if_due(self.pit, match, now)

    def scoreboard(self) -> Scoreboard:
        pit, table, copies = self.pit, self.table, self.pit.copies
        evening = pit.evening.standings(table.rules.betting)
        shown = evening.shown_at(table, briefly=copies > 1)
        return Scoreboard(shown, len(evening), copies, self.match_view(), self.tournament_view())

    def match_view(self) -> MatchView | None:
        return None

    def tournament_view(self) -> TournamentView | None:
        return tournament_view(self.pit)

    @property
    def _may_start_match(self) -> bool:
        pit = self.pit
        is_voting = pit.match and pit.match.is_voting
        return not (is_voting or pit.matches_declined or pit.awaits_merge or pit.shown_tournament)


class MatchPlay(FreePlay):
    """Each table plays the match's rounds at its own speed, and freely once it has.

    When the last has finished, each shows the one podium, and all vote on a rematch.
    """

    is_contest = True

    def __init__(
        self, pit: PitState, table: Table, match: Match, played: int, left_podium: bool = False
    ) -> None:
        super().__init__(pit, table)
        self.match = match
        self.played = played
        self._reached_podium = self._left_podium = left_podium
        if played >= match.rounds:
            match.tables_done.add(table.name)

    def successor(self) -> Format:
        """The match stays on show after its end, until another round opens."""
        return self if self.match.is_running else FreePlay(self.pit, self.table)

    def admit(self, person: PersonId) -> None:
        """Enter a newcomer, unless this table has played its rounds."""
        if self.has_rounds_left:
            self.match.enter(person, self.table.name, self.played)
        super().admit(person)

    def count_rebuy(self, person: PersonId) -> None:
        super().count_rebuy(person)
        if self.has_rounds_left and self.match.score_to_count(person):
            self.match.board.update(person).rebuys += 1

    def end_round(self, people: list[PersonId], boxes: list[Box], now: float) -> None:
        """Add the round to the match, unless only bots played it, and to the evening."""
        pit, table, match = self.pit, self.table, self.match
        counts = self.has_rounds_left and not all(is_robot(box.entry.person) for box in boxes)
        if counts:
            self.played += 1
            match.count_round(table.name, boxes)
        super().end_round(people, boxes, now)
        if is_done := counts and not self.has_rounds_left:
            if not match.tables_done:
                pit.wake_all()  # the others are now keeping it waiting, so their clocks run
            match.tables_done.add(table.name)
        self.note_attendance(now)
        if is_done and not match.finished:
            table.events.append(Announced(_DONE_EARLY))

    def open_podium(self) -> None:
        """Ask for a vote from each person who has not given one at another table."""
        self._reached_podium = True
        for player in self.table.seating.in_play():
            if self.match.is_voting and not (player.robot or player.person in self.match.votes):
                self.table.questions.ask(player.person, Ask("rematch", YES_OR_NO))

    def take_vote(self, person: PersonId, choice: str) -> None:
        self.match.votes[person] = choice

    def leave_podium(self, now: float) -> bool:
        """The podium stays until the whole party has voted, and there is a person to deal to."""
        _count_votes_if_due(self.pit, self.match, now)
        has_player = any(not player.robot for player in self.table.seating.in_play())
        self._left_podium = has_player and not self.match.is_voting
        return self._left_podium

    @property
    def has_rounds_left(self) -> bool:
        """Whether this table's next round counts towards the match."""
        return self.played < self.match.rounds and self.match.is_running

    @property
    def has_podium(self) -> bool:
        return self.match.finished and not (self._reached_podium or self.match.called_off)

    @property
    def is_voting(self) -> bool:
        """Whether somebody here has yet to vote on a rematch."""
        if self._reached_podium:
            return self.table.phase == "podium" and bool(self.table.questions.open)
        return any(not player.robot for player in self.table.seating.in_play())

    @property
    def is_awaited(self) -> bool:
        if not self.match.is_voting:
            return super().is_awaited
        others = (table for table in self.pit.tables.values() if table is not self.table)
        return self.is_voting and any(p.attentive for t in others for p in t.players.values())

    def match_view(self) -> MatchView | None:
        """The standings so far, or the result. A table that is done early shows neither."""
        match = self.match
        if match.called_off or not (match.finished or self.has_rounds_left):
            return None
        board = match.standings()
        shown = board.shown_at(self.table, briefly=self.pit.copies > 1 and not match.finished)
        return MatchView(match.rounds, self.played, shown, len(board))

    def save(self) -> MatchProgress:
        return MatchProgress(self.match.number, self.played, self._left_podium)


def slowest_progress(pit: PitState, match: Match) -> int:
    """The rounds played by the slowest table at which people are still in a running match."""
    formats = list(_formats_in(pit, match))
    furthest = max((each.played for each in formats), default=0)
    slowest = min((each.played for each in formats if each.table.has_people), default=furthest)
    return min(slowest, match.rounds - 1)


def is_in_last_round(pit: PitState, match: Match) -> bool:
    left = [f for f in _formats_in(pit, match) if f.has_rounds_left and f.table.has_people]
    return bool(left) and all(f.played + 1 == match.rounds and f.table.has_begun for f in left)


def _formats_in(pit: PitState, match: Match) -> Iterator[MatchPlay]:
    formats = (table.format for table in pit.tables.values())
    return (each for each in formats if isinstance(each, MatchPlay) and each.match is match)


def _waits_for_any(pit: PitState, match: Match, is_holding_up: Callable[[Table], bool]) -> bool:
    # Most calls find the same table as the last did, so it is looked at before all the rest.
    last = pit.tables.get(match.holdout)
    tables = itertools.chain([last] if last else [], pit.tables.values())
    match.holdout = next((table.name for table in tables if is_holding_up(table)), "")
    return bool(match.holdout)


def _finish_if_due(pit: PitState, match: Match) -> None:
    """Finish the match once a table has played its rounds and no other is awaited."""
    if not (match.is_running and match.tables_done):
        return
    if _waits_for_any(pit, match, lambda table: table.format.is_awaited):
        return
    match.finish()
    board, rounds = match.standings(), match.rounds
    pit.unstored_matches.append(MatchResult(rounds, rounds, board.everybody(), 0, board.people()))
    for table in pit.tables.values():
        if table.phase == "podium":  # the last match's, since nobody has played here since
            table.start_over()
        if table.has_people or table.present:
            table.format = MatchPlay(pit, table, match, rounds)
            table.events.append(MatchEnded(board.shown_at(table, briefly=False)))
        else:
            table.format = FreePlay(pit, table)
    pit.end_levelling()


def _count_votes_if_due(pit: PitState, match: Match, now: float) -> None:
    """There is a rematch if more say yes than no, and whoever did not say yes sits it out."""

    def is_voting(table: Table) -> bool:
        form = table.format
        return isinstance(form, MatchPlay) and form.match is match and form.is_voting

    if not match.is_voting or _waits_for_any(pit, match, is_voting):
        return
    match.needs_vote = False
    pit.wake_all()
    voters = [
        (table, player, match.votes[player.person])
        for table in pit.tables.values()
        for player in table.seating.in_play()
        if player.person in match.votes
    ]
    yes, no = (sum(vote == word for *_, vote in voters) for word in YES_OR_NO)
    if yes > no:
        pit.setup = replace(pit.setup, match_rounds=match.rounds)
        for table, player, vote in voters:
            if vote != "yes":
                table.seating.sit_out(player, True, now, "vote" if vote == "no" else "clock")
    elif match.votes:
        pit.setup = replace(pit.setup, match_rounds=pit.configured.match_rounds)
        if voters:
            pit.matches_declined = True
            pit.announce(f"No rematch ({yes} for, {no} against), so play goes on freely.")
