"""Every round that the data folder knows, each once, oldest first, and one at a time."""

import heapq
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import click

from upcard_client.cli.base import Failure, stacked
from upcard_client.cli.options import Gathered, table_option
from upcard_client.folders import JOURNAL_FILE, PLAY_FILE, SERVER_FILE, data_folder
from upcard_client.journal import JournalError, journalled_rounds
from upcard_client.preferences import Preferences
from upcard_protocol.commands import MOST_ROUNDS
from upcard_protocol.record import RoundRecord, SeatRecord
from upcard_protocol.rules import Rules
from upcard_protocol.text import name_key


class PastRound(NamedTuple):
    """A finished round, with the id of the server that dealt it."""

    server: str
    time: float
    record: RoundRecord
    rules: Rules


@dataclass(frozen=True)
class Selection(Gathered):
    """Which rounds are wanted. Names match whatever their case or Unicode form."""

    table: str | None = None
    name: str | None = None
    last: int | None = None

    def rounds(self) -> Iterator[PastRound]:
        """The rounds that match. Raises `Failure`, as it goes, if a file cannot be read."""
        matching = filter(self._matches, _known_rounds())
        return iter(deque(matching, self.last)) if self.last else matching

    def seats(self, record: RoundRecord) -> list[SeatRecord]:
        """The named player's seat, or with no name, all of them."""
        return [seat for seat in record.seats if _is_called(seat.name, self.name)]

    def why_none(self) -> str:
        """What to say when no round matches."""
        if self.name is None and self.table is None:
            return f"No rounds yet in {data_folder()}. Play some: blackjack play"
        who = "" if self.name is None else f" for {self.name}"
        where = "" if self.table is None else f" at table {self.table}"
        return f"No rounds{who}{where}. `blackjack history` shows those that there are."

    def _matches(self, past: PastRound) -> bool:
        return _is_called(past.record.table, self.table) and bool(self.seats(past.record))


selection_options = stacked(
    table_option("Only this table."),
    click.option("--name", metavar="NAME", help="Only this player."),
    click.option(
        "--last", type=click.IntRange(1, MOST_ROUNDS), metavar="N", help="Only the latest N rounds."
    ),
)


def stores() -> list[Path]:
    """The servers' own files that the data folder has."""
    return [path for name in (SERVER_FILE, PLAY_FILE) if (path := data_folder() / name).exists()]


def main_player(rounds_played: Mapping[str, int]) -> str:
    """Of these name keys, the user's own, or else the one with the most rounds."""
    own = name_key(Preferences.load().default_name())
    return own if own in rounds_played else max(rounds_played, key=rounds_played.__getitem__)


def local_time(time: float) -> datetime:
    """A stored time in this machine's zone. One that no calendar holds reads as 1970."""
    try:
        return datetime.fromtimestamp(time, UTC).astimezone()
    except (OverflowError, OSError, ValueError):
        return datetime.fromtimestamp(0, UTC)


def _is_called(name: str, wanted: str | None) -> bool:
    return wanted is None or name_key(name) == name_key(wanted)


def _known_rounds() -> Iterator[PastRound]:
    from upcard_server.store.archive import server_id, stored_rounds
    from upcard_server.store.database import StoreError

    def stored(path: Path, server: str) -> Iterator[PastRound]:
        return (PastRound(server, *row) for row in stored_rounds(path))

    try:
        ours = {path: server_id(path) for path in stores()}
        sources = [stored(path, server) for path, server in ours.items()]
        if (journal := data_folder() / JOURNAL_FILE).exists():
            # Whoever joins a server in this same folder keeps a second copy of its rounds.
            rows = journalled_rounds(journal)
            sources.append(PastRound(*row) for row in rows if row[0] not in ours.values())
        yield from heapq.merge(*sources, key=lambda past: past.time)
    except (StoreError, JournalError) as error:
        raise Failure(str(error)) from None
