"""What `blackjack bot` prints about its bots' rounds."""

import itertools
import sys
from typing import TextIO

from upcard_client.output.printing import print_json
from upcard_client.output.wording import standing_line
from upcard_protocol.chips import signed
from upcard_protocol.events import MatchEnded, RoundEnded
from upcard_protocol.messages import State
from upcard_protocol.tally import Tally
from upcard_protocol.text import counted, printable


class Scorekeeper:
    """Prints to `out`. With `as_json`, that gets only the records, and the rest goes to stderr."""

    def __init__(self, out: TextIO, as_json: bool) -> None:
        self._out = out
        self._as_json = as_json
        self._tallies: dict[str, Tally] = {}
        self._last_round: dict[str, int] = {}

    def joined(self, name: str, table: str) -> None:
        """Keep this bot's score from now on."""
        self._tallies[name] = Tally()
        self._talk(f"{name} joined {table}.")

    def note(self, state: State) -> None:
        """Count and print the rounds that ended, once each, though every bot there is sent them."""
        for event, following in itertools.pairwise((*state.events, None)):
            if not isinstance(event, RoundEnded):
                continue
            record = event.record
            if record.round <= self._last_round.get(record.table, 0):
                continue
            self._last_round[record.table] = record.round
            ours = [seat for seat in record.seats if seat.name in self._tallies]
            for seat in ours:
                self._tallies[seat.name].add(seat)
            if ours and self._as_json:
                print_json(record, self._out)
            if isinstance(following, MatchEnded):
                standings = "  ".join(map(standing_line, following.standings))
                self._talk(f"The match is over: {standings}")

    def sum_up(self) -> None:
        """A line for each bot."""
        for name, tally in self._tallies.items():
            won, lost, pushed = tally.percentages()
            self._talk(
                f"{name}: {counted(tally.rounds, 'round')}, won {won}%, lost {lost}%, "
                f"pushed {pushed}%, net {signed(tally.net)}"
            )

    def _talk(self, line: str) -> None:
        print(printable(line), file=sys.stderr if self._as_json else self._out, flush=True)
