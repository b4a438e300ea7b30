"""Which of the past rounds a report is about."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import cached_property

from upcard_client.host.history.sources import Sources
from upcard_client.output.progress import Progress
from upcard_client.storage.folders import data_folder
from upcard_client.storage.preferences import Preferences
from upcard_protocol.record import RoundRecord, SeatRecord
from upcard_protocol.text import name_key
from upcard_protocol.tournament import Placing
from upcard_protocol.view import Standing
from upcard_server.store.archive import PastMatch, PastRound, PastTournament
from upcard_server.table.names import is_robot_name


@dataclass(frozen=True)
class Selection:
    """A report's filters. Names match in any case or Unicode form, and so do former names."""

    table: str | None = None
    name: str | None = None
    last: int | None = None
    since: datetime | None = None
    today: bool = False
    sources: Sources = field(default_factory=Sources)

    @cached_property
    def start(self) -> float:
        """The earliest time that is wanted."""
        midnight = datetime.combine(date.today(), datetime.min.time())
        starts = [self.since, midnight if self.today else None]
        return max((start.timestamp() for start in starts if start), default=-math.inf)

    def rounds(self, bar: Progress | None = None) -> Iterator[PastRound]:
        """The rounds that match, oldest first. The bar follows the reading."""
        matching = self._matching(bar or Progress(""))
        return iter(deque(matching, self.last)) if self.last else matching

    def matches(self) -> list[PastMatch]:
        """The matches that fit the table, the name and the time."""
        return [each for each in self.sources.matches() if self._fits(each, each.standings)]

    def tournaments(self) -> list[PastTournament]:
        tournaments = self.sources.tournaments()
        return [each for each in tournaments if self._fits(each, each.result.standings)]

    def seats(self, record: RoundRecord) -> list[SeatRecord]:
        """The named player's seat, or with no name, all of them."""
        return [seat for seat in record.seats if self._wants(seat.name)]

    def why_none(self) -> str:
        """What to say when no round matches."""
        who = "" if self.name is None else f" for {self.name}"
        where = "" if self.table is None else f" at table {self.table}"
        when = f" since {short_time(self.start)}" if self.since else " today" if self.today else ""
        if not (who or where or when):
            return f"No rounds yet in {data_folder()}. Play some: blackjack play"
        return f"No rounds{who}{where}{when}. `blackjack history` shows those that there are."

    def _matching(self, bar: Progress) -> Iterator[PastRound]:
        bar.total, bar.done = sum(file.round_count for file in self.sources.files), 0
        for past in self.sources.rounds():
            bar.done += 1
            if self._covers(past.time, past.record.table) and self.seats(past.record):
                yield past

    def _covers(self, time: float, table: str) -> bool:
        at_the_table = self.table is None or name_key(table) == name_key(self.table)
        return at_the_table and time >= self.start

    def _fits(
        self, contest: PastMatch | PastTournament, standings: Iterable[Standing | Placing]
    ) -> bool:
        """A contest belongs to every table of its party."""
        party_of = self.sources.party_of
        in_the_party = self.table is None or party_of(contest.table) == party_of(self.table)
        has_the_player = any(self._wants(each.name) for each in standings)
        return in_the_party and has_the_player and contest.time >= self.start

    def _wants(self, name: str) -> bool:
        return self.name is None or name_key(name) in self._name_keys

    @cached_property
    def _name_keys(self) -> set[str]:
        key = name_key(self.name or "")
        aliases = (alias for file in self.sources.files for alias in file.aliases)
        return {key, *(name_key(new) for old, new in aliases if name_key(old) == key)}


def main_player(rounds_played: Mapping[str, int]) -> str:
    """Of these name keys, the user's own, or else the person with the most rounds."""
    own = name_key(Preferences.load().default_name())
    return max(
        rounds_played, key=lambda key: (key == own, not is_robot_name(key), rounds_played[key])
    )


def _local_time(time: float) -> datetime:
    """A stored time in this machine's zone. One that no calendar holds reads as 1970."""
    try:
        return datetime.fromtimestamp(time, UTC).astimezone()
    except (OverflowError, OSError, ValueError):
        return datetime.fromtimestamp(0, UTC)


def short_time(time: float) -> str:
    return f"{_local_time(time):%Y-%m-%d %H:%M}"


def iso_time(time: float) -> str:
    return _local_time(time).isoformat(timespec="seconds")
