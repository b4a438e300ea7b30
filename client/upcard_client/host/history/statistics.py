"""Adds past rounds up, player by player, in memory that does not grow with their number."""

import math
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace

from upcard_client.host.history.journal_reader import with_names
from upcard_client.host.history.selection import Selection
from upcard_client.output.line_chart import Curve
from upcard_client.output.progress import progress
from upcard_client.storage.preferences import Preferences
from upcard_protocol.chips import TENTHS_PER_CHIP, to_tenths
from upcard_protocol.record import SeatRecord
from upcard_protocol.tally import Tally, lead_of
from upcard_protocol.text import name_key
from upcard_server.store.archive import PastMatch, PastRound, PastTournament
from upcard_server.table.names import is_robot_name


@dataclass
class Timeline:
    """The rounds along a chart's axis, which its players share."""

    rounds: int = 0
    start: float = 0.0
    end: float = 0.0

    def add(self, time: float) -> None:
        self.start, self.end = self.start if self.rounds else time, time
        self.rounds += 1


@dataclass
class PlayerResults:
    """One player's results."""

    name: str
    tally: Tally = field(default_factory=Tally)
    chips: Curve = field(default_factory=Curve)
    lead: Curve = field(default_factory=Curve)
    """Hands won less hands lost, in the rounds without betting."""
    rebuys: int = 0
    _rebuys_at: dict[tuple[str, str], int] = field(default_factory=dict)

    def count_rebuys(self, party: tuple[str, str], seat: SeatRecord, from_the_start: bool) -> None:
        """Add this round's new rebuys. A record holds only the running count in its party."""
        counted_so_far = self._rebuys_at.get(party, 0 if from_the_start else seat.rebuys)
        self._rebuys_at[party] = max(seat.rebuys, counted_so_far)
        self.rebuys += self._rebuys_at[party] - counted_so_far


@dataclass
class Statistics:
    """The totals of the selected rounds."""

    own_name: str
    players: dict[str, PlayerResults] = field(default_factory=dict)
    """By the name key of each one's `label`."""
    matches: list[PastMatch] = field(default_factory=list)
    tournaments: list[PastTournament] = field(default_factory=list)
    start: float = math.inf
    """When the first of the rounds ended."""
    with_betting: Timeline = field(default_factory=Timeline)
    without_betting: Timeline = field(default_factory=Timeline)
    rounds_as_guest: int = 0
    _servers_by_name: dict[str, list[str | None]] = field(default_factory=dict)

    def label(self, name: str, guest_of: str | None) -> str:
        """`Sam`, or `Sam (2)` at a second server, where the name may be somebody else's."""
        if is_robot_name(name) or name_key(name) == name_key(self.own_name):
            return name
        servers = self._servers_by_name.setdefault(name_key(name), [])
        if guest_of not in servers:
            servers.append(guest_of)
        return name if guest_of == servers[0] else f"{name} ({servers.index(guest_of) + 1})"

    def ranked(self) -> list[PlayerResults]:
        """The best first, with the tables' own bots after the people."""

        def standing(player: PlayerResults) -> tuple[bool, int, int]:
            tally = player.tally
            return not is_robot_name(player.name), tally.net_tenths, tally.wins - tally.losses

        return sorted(self.players.values(), key=standing, reverse=True)

    def add(self, past: PastRound, selection: Selection) -> None:
        """A tournament's hands count, but its chips are nobody's own, and are not charted."""
        record, is_own = past.record, past.record.tournament is None
        timeline = self.with_betting if past.rules.betting else self.without_betting
        if is_own:
            timeline.add(past.time)
        self.start = min(self.start, past.time)
        self.rounds_as_guest += past.as_guest
        party = past.server, selection.sources.party_of(record.table)
        from_the_start = not (selection.last or selection.since or selection.today)
        for seat in selection.seats(record):
            label = self.label(seat.name, past.server if past.as_guest else None)
            if (key := name_key(label)) not in self.players:
                self.players[key] = PlayerResults(label)
            player = self.players[key]
            player.tally.add(seat, is_own)
            if not is_own:
                continue
            player.count_rebuys(party, seat, from_the_start)
            if past.rules.betting:
                player.chips.add(to_tenths(seat.net), timeline.rounds)
            else:
                player.lead.add(lead_of(seat) * TENTHS_PER_CHIP, timeline.rounds)


def gather_statistics(selection: Selection) -> Statistics:
    """Read the selected rounds, and the contests that ended during them."""
    found = Statistics(selection.name or Preferences.load().default_name())
    with progress("Reading") as bar:
        for past in selection.rounds(bar):
            found.add(past, selection)
    for match in selection.matches():
        if match.time >= found.start:
            named = (replace(s, name=found.label(s.name, match.guest_of)) for s in match.standings)
            found.matches.append(match._replace(standings=tuple(named)))
    for each in selection.tournaments():
        if each.time >= found.start:
            result = with_names(each.result, partial(found.label, guest_of=each.guest_of))
            found.tournaments.append(each._replace(result=result))
    return found
