"""Matches: which rounds count, what a missed one costs, the one podium, and the vote."""

from collections import Counter, defaultdict

from tests.simulation.evidence import HOST, Stored, decoded, person, tenths
from tests.simulation.referees.referee import Referee
from upcard_protocol.commands import (
    Close,
    Join,
    SetMatch,
    SetPreset,
    SetRules,
    SetTournament,
    SitOut,
)
from upcard_protocol.events import MatchEnded
from upcard_server.pit.saved import MatchResult
from upcard_server.table.scores import MatchScore

_HANDS_WON = {"blackjack": 1, "win": 1, "push": 0}


def _is_robot(who: str) -> bool:
    return who.startswith("robot-")


def _is_voting(match) -> bool:
    return bool(match) and match.finished and match.needs_vote and not match.called_off


class _Sheet:
    """One match's rounds, for each entrant."""

    def __init__(self, match) -> None:
        self.number, self.length, self.rules = match.number, match.rounds, match.rules
        self.rounds: Counter[str] = Counter()
        self.totals: defaultdict[str, set[int]] = defaultdict(lambda: {0})
        """What their rounds may add up to: a commit can also hold some from before or after."""
        self.done: set[str] = set()
        self.votes: dict[str, str] = {}
        self.podium = None

    def worth(self, seat) -> int:
        if self.rules.betting:
            return tenths(seat.net)
        return 10 * sum(_HANDS_WON.get(hand.outcome, -1) for hand in seat.hands)

    def count(self, who: str, rounds: int, seats: list) -> None:
        new, worth = rounds - self.rounds[who], [self.worth(seat) for seat in seats]
        assert 0 <= new <= len(seats) and rounds <= self.length, "a match counted too many rounds"
        # The table's bots may have played by themselves since they were levelled.
        is_first = new == len(seats) > 0 and not self.rounds[who] and not _is_robot(who)
        if is_first and self.rules.betting:
            began_with = tenths(seats[0].chips) - worth[0]
            assert began_with == self.rules.starting_chips * 10 or seats[0].rebuys, "no level start"
        sums = {sum(worth[at : at + new]) for at in range(len(seats) - new + 1)}
        self.totals[who] = {total + more for total in self.totals[who] for more in sums}
        self.rounds[who] = rounds

    def check_podium(self, standings, everybody: list[str]) -> None:
        people = {who for who in +self.rounds if not _is_robot(who)}
        assert people <= set(everybody), "an entrant is not on the podium"
        merits, cost = [], 10 * (self.rules.min_bet if self.rules.betting else 1)
        for line, who in zip(standings, everybody, strict=True):
            fine = (self.length - self.rounds[who]) * cost
            assert tenths(line.score) + fine in self.totals[who], f"wrong match score: {line}"
            is_unplaced = 2 * self.rounds[who] < self.length
            is_below_people = line.robot and len(people) > 1 and not is_unplaced
            merits.append((is_unplaced, is_below_people, -line.score))
        assert merits == sorted(merits), f"the podium is out of order: {standings}"
        places = [0 if merit[0] else merits.index(merit) + 1 for merit in merits]
        assert [line.place for line in standings] == places, f"wrong places: {standings}"
        self.podium = [(line.place, line.score) for line in standings]


class Matches(Referee):
    def __init__(self, *shared) -> None:
        super().__init__(*shared)
        self._sheets: dict[str, _Sheet] = {}
        self._pit_of: dict[str, str] = {}
        self._podiums = 0

    def restarted(self):
        for sheet in self._sheets.values():
            sheet.votes.clear()

    def answered(self, who, table, question, choice):
        if question.kind == "rematch":
            self._sheets[self._pit_of[table]].votes[who] = choice

    def committed(self, before, after, now):
        self._pit_of = after.pit_of
        query = "SELECT table_name, result FROM matches WHERE id > ?"
        podiums = after.database.execute(query, (self._podiums,)).fetchall()
        self._podiums += len(podiums)
        for pit, snapshot in after.pits.items():
            if snapshot.match:
                results = [decoded(blob, MatchResult) for name, blob in podiums if name == pit]
                self._check_match(pit, before, after, results)

    def shown(self, state, earlier, stored):
        view, pit = state.view, stored.pit_of[state.view.name]
        sheet = self._sheets.get(pit)
        if view.match and view.match.finished and sheet.podium and view.match.entrants <= 50:
            shown = [(line.place, line.score) for line in view.match.standings]
            assert shown == sheet.podium or not stored.pits[pit].match.finished, "two podiums"
        if any(isinstance(event, MatchEnded) for event in state.events):
            self.sights["matches"] += 1
            self.sights["podiums at a copy"] += pit != view.name

    def _check_match(self, pit: str, before: Stored, after: Stored, results: list) -> None:
        was, match = pit in before.pits and before.pits[pit].match, after.pits[pit].match
        is_new = not (was and was.number == match.number)
        if _is_voting(was) and not match.called_off and (is_new or not _is_voting(match)):
            self._check_vote(pit, before, after)
        if is_new:
            self._sheets[pit] = _Sheet(match)
            results = results[-1:] if match.finished else []  # the rest are earlier ones'
        elif was.finished or was.called_off:
            assert not results, "a match has one podium"
            return
        elif after.pits[pit].evening != before.pits[pit].evening:
            assert match.finished or match.called_off, "a match outlasted its evening"
        self._follow(pit, before, after, was_running=not is_new)
        assert len(results) == match.finished, "a match has one podium"
        for result in results:
            self._sheets[pit].check_podium(result.standings, [*map(after.who, result.people)])
            self.sights["entrants with no place"] += not result.standings[-1].place

    def _follow(self, pit: str, before: Stored, after: Stored, was_running: bool) -> None:
        sheet, match = self._sheets[pit], after.pits[pit].match
        records = [r for r, _ in after.rounds if after.pit_of[r.table] == pit and not r.tournament]
        seats = defaultdict(list)
        for record in records:
            for seat in record.seats:
                seats[person(seat.name)].append(seat)
        counted, done_before = sheet.rounds.copy(), sheet.done.copy()
        query = "SELECT person, match FROM accounts WHERE pit = ? AND match IS NOT NULL"
        for number, blob in after.database.execute(query, (pit,)):
            if (score := decoded(blob, MatchScore)).match == sheet.number:
                sheet.count(who := after.who(number), score.rounds, seats[who])
                if score.rounds + score.missed >= sheet.length:
                    sheet.done.add(who)
        if match.called_off or not was_running:
            return
        for name, table in before.tables_in(pit).items():
            if not (table.match and table.match.match == sheet.number):
                continue
            left = sheet.length - table.match.played
            own = ([person(s.name) for s in r.seats] for r in records if r.table == name)
            rounds = [names for names in own if not all(map(_is_robot, names))]
            later = after.tables[name]
            if not match.finished and later.match:
                played = later.match.played - table.match.played
                assert played == len(rounds[:left]), "a match counted the wrong rounds"
            for who in set(rounds[0] if rounds and left else ()) - done_before:
                is_too_late = match.finished and _is_robot(who)
                assert sheet.rounds[who] > counted[who] or is_too_late, "a round was not counted"
            if match.finished and left and table.round and not rounds:
                playing = {after.who(e.person) for e in table.round.entries if e.person > 0}
                assert playing <= done_before, "the podium did not wait for the last table"

    def _check_vote(self, pit: str, before: Stored, after: Stored) -> None:
        sheet, snapshot = self._sheets[pit], after.pits[pit]
        was, players = before.players_in(pit), after.players_in(pit)
        if self.requests.lately(HOST, SetMatch, SetRules, SetPreset, SetTournament, Close):
            return
        for who in sheet.votes:  # a vote is not judged if a voter has stood up or sat out since
            is_there = all(who in each and each[who].seat for each in (was, players))
            if not is_there or was[who].sitting_out or players[who].sat_out_by == "host":
                return
            if self.requests.lately(who, SitOut, Join):
                return
        tally = Counter(sheet.votes.values())
        is_on = tally["yes"] > tally["no"]
        if tally:
            goes_on = snapshot.setup.match_rounds == sheet.length and not snapshot.matches_declined
            assert goes_on == is_on, f"the vote was miscounted: {sheet.votes}"
            self.sights["rematches" if is_on else "rematches declined"] += 1
        # A short rematch in which nobody is asked anything can be over within the same commit.
        is_over = snapshot.match.number != sheet.number and snapshot.match.finished
        for who, vote in sheet.votes.items():
            assert players[who].sitting_out == (is_on and vote == "no" and not is_over), (
                f"only a no sits a rematch out, and {who} said {vote}"
            )
