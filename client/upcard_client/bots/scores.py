"""What `blackjack bot` prints: the rounds, how each contest ended, and the bots' totals."""

import sys
from collections import Counter
from collections.abc import AsyncIterator
from typing import TextIO

from upcard_client.net.connection import Connection
from upcard_client.output.printing import print_json
from upcard_client.output.standings import standing_line
from upcard_client.session.race import contender
from upcard_client.session.updates import Update
from upcard_protocol.chips import signed
from upcard_protocol.commands import GetParty
from upcard_protocol.events import MatchEnded, RoundEnded
from upcard_protocol.messages import Party, State
from upcard_protocol.record import RoundRecord
from upcard_protocol.tally import Tally
from upcard_protocol.text import counted, printable
from upcard_protocol.tournament import TournamentView

_MAX_PLACES_IN_A_LINE = 4


class Scorekeeper:
    """Prints to `out`. With `as_json`, that gets only the records, and the rest goes to stderr.

    Every bot is sent the same news, which is printed when the first of them hears it.
    """

    def __init__(self, out: TextIO, as_json: bool) -> None:
        self._out = out
        self._as_json = as_json
        self._tallies: dict[str, Tally] = {}
        self._last_round: dict[str, int] = {}
        self._endings_heard: Counter[str] = Counter()
        self._endings_told = 0
        self._stage_told: dict[str, int] = {}
        """For each bot that has seen this tournament running, the last stage that it finished."""

    def joined(self, name: str, table: str) -> None:
        """Keep this bot's score from now on."""
        self._tallies[name] = Tally()
        self._talk(f"{name} joined {table}.")

    async def follow(self, table: Connection, one_contest: bool) -> AsyncIterator[Update]:
        """A bot's updates, each once it is counted. With `one_contest`, they stop at its end."""
        wants_results = is_last_round = is_done = False
        async for update in table.updates():
            if isinstance(update, State):
                match = update.view.match
                if one_contest and is_last_round and match is None:
                    # Playing on freely would only slow the tables that have yet to finish.
                    is_done = True
                    await table.watch(table.view.name)
                is_last_round = match is not None and match.played == match.rounds - 1
                self._note_events(table.name, update)
                if self._tournament_ended(table.name, update.view.tournament):
                    wants_results = True
                    await table.send(GetParty())
            elif isinstance(update, Party) and update.results and wants_results:
                wants_results = False
                self._list([f"{each.place}. {each.name}" for each in update.results.standings])
            if one_contest and self._endings_heard[table.name] and not wants_results:
                return
            if not is_done:
                yield update

    def sum_up(self) -> None:
        for name, tally in self._tallies.items():
            won, lost, pushed = tally.percentages()
            self._talk(
                f"{name}: {counted(tally.rounds, 'round')}, won {won}%, lost {lost}%, "
                f"pushed {pushed}%, net {signed(tally.net)}"
            )

    def _note_events(self, name: str, state: State) -> None:
        for event in state.events:
            if isinstance(event, RoundEnded):
                self._count(event.record)
            elif isinstance(event, MatchEnded) and self._is_first_to_hear(name):
                self._list(list(map(standing_line, event.standings)), "The match is over:")

    def _count(self, record: RoundRecord) -> None:
        if record.round > self._last_round.get(record.table, 0):
            self._last_round[record.table] = record.round
            ours = [seat for seat in record.seats if seat.name in self._tallies]
            for seat in ours:
                self._tallies[seat.name].add(seat, own_chips=not record.tournament)
            if ours and self._as_json:
                print_json(record, self._out)

    def _tournament_ended(self, name: str, tournament: TournamentView | None) -> bool:
        """Say how this bot's race ended. True if it is the first to hear who the champion is."""
        if tournament is None or not tournament.stage:
            self._stage_told.pop(name, None)
        elif tournament.champion is None:
            told, race = self._stage_told.setdefault(name, 0), tournament.race
            me = race and contender(race, name)
            if race and me and told < tournament.stage and (me.out or race.is_over):
                self._stage_told[name] = tournament.stage
                self._talk(f"Stage {tournament.stage}, {name}: {me.standing}.")
        elif self._stage_told.pop(name, None) is not None and self._is_first_to_hear(name):
            self._talk(f"The tournament is over: {tournament.champion} is the champion.")
            return True
        return False

    def _is_first_to_hear(self, name: str) -> bool:
        """Count a contest's end for this bot. True if no other bot has counted that end yet."""
        self._endings_heard[name] += 1
        is_first = self._endings_heard[name] > self._endings_told
        self._endings_told += is_first
        return is_first

    def _list(self, places: list[str], heading: str = "Standings:") -> None:
        if len(places) > _MAX_PLACES_IN_A_LINE:
            self._talk(heading, *(f"  {place}" for place in places))
        else:
            self._talk(f"{heading} {'  '.join(places)}")

    def _talk(self, *lines: str) -> None:
        out = sys.stderr if self._as_json else self._out
        print(*map(printable, lines), sep="\n", file=out, flush=True)
