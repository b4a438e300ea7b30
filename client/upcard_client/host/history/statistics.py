"""Adds past rounds up, player by player, in memory that does not grow with their number."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from upcard_client.host.history.selection import Selection
from upcard_client.output.line_chart import Curve
from upcard_client.output.progress import progress
from upcard_client.storage.preferences import Preferences
from upcard_protocol.chips import TENTHS_PER_CHIP, to_tenths
from upcard_protocol.record import SeatRecord
from upcard_protocol.tally import Tally, lead_of
from upcard_protocol.text import name_key
from upcard_server.store.archive import PastMatch, PastRound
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

    def count_rebuys(self, past: PastRound, seat: SeatRecord, from_the_start: bool) -> None:
        """Add this round's new rebuys. A record holds only the running count at its table."""
        table = (past.server, past.record.table)
        counted_so_far = self._rebuys_at.get(table, 0 if from_the_start else seat.rebuys)
        self._rebuys_at[table] = max(seat.rebuys, counted_so_far)
        self.rebuys += self._rebuys_at[table] - counted_so_far


@dataclass
class Statistics:
    """The totals of the selected rounds."""

    own_name: str
    players: dict[str, PlayerResults] = field(default_factory=dict)
    """By the name key of each one's `label`."""
    matches: list[PastMatch] = field(default_factory=list)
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

    def add(self, past: PastRound, seats: list[SeatRecord], from_the_start: bool) -> None:
        timeline = self.with_betting if past.rules.betting else self.without_betting
        timeline.add(past.time)
        self.rounds_as_guest += past.as_guest
        for seat in seats:
            label = self.label(seat.name, past.server if past.as_guest else None)
            if (key := name_key(label)) not in self.players:
                self.players[key] = PlayerResults(label)
            player = self.players[key]
            player.tally.add(seat)
            player.count_rebuys(past, seat, from_the_start)
            if past.rules.betting:
                player.chips.add(to_tenths(seat.net), timeline.rounds)
            else:
                player.lead.add(lead_of(seat) * TENTHS_PER_CHIP, timeline.rounds)


def gather_statistics(selection: Selection) -> Statistics:
    """Read the selected rounds, and the matches that ended during them."""
    found = Statistics(selection.name or Preferences.load().default_name())
    from_the_start = not (selection.last or selection.since or selection.today)
    with progress("Reading") as bar:
        for past in selection.rounds(bar):
            found.add(past, selection.seats(past.record), from_the_start)
    starts = [each.start for each in (found.with_betting, found.without_betting) if each.rounds]
    for match in selection.matches():
        if starts and match.time >= min(starts):
            named = (replace(s, name=found.label(s.name, match.guest_of)) for s in match.standings)
            found.matches.append(match._replace(standings=tuple(named)))
    return found
