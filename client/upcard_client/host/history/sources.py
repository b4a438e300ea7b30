"""The data folder's files as one history. A file or a round that cannot be read is left out."""

import contextlib
import heapq
import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from upcard_client.host.history import journal_reader
from upcard_client.output.errors import Failure
from upcard_client.output.printing import say
from upcard_client.storage.folders import JOURNAL_FILE, PLAY_FILE, SERVER_FILE, data_folder
from upcard_client.storage.journal import JournalError
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.text import counted
from upcard_protocol.view import Standing
from upcard_server.store import archive
from upcard_server.store.database import StoreError


class PastRound(NamedTuple):
    """A finished round, with the id of the server that dealt it."""

    server: str
    time: float
    record: RoundRecord
    rules: Rules
    as_guest: bool = False
    """It is from the journal, which holds only the rounds that its owner was dealt into."""


class PastMatch(NamedTuple):
    """A match that was played to its end."""

    time: float
    table: str
    standings: tuple[Standing, ...]
    guest_of: str | None = None
    """The id of the server, if it is somebody else's."""


def stores() -> list[Path]:
    """The servers' own files that the data folder has."""
    return [path for name in (SERVER_FILE, PLAY_FILE) if (path := data_folder() / name).exists()]


class Sources:
    """Reads the rounds and matches of every file, under the names that the players have now."""

    def __init__(self, last: int | None = None) -> None:
        self._last = last
        """If given, only this many of each file's newest rounds are read."""
        self.aliases: dict[tuple[str, str], str] = {}
        """By server id and former name, a player's name now."""
        self.count = 0
        """How many rounds the files hold."""
        self._problems: dict[Path, str] = {}
        self._damaged: Counter[Path] = Counter()
        self._servers: dict[Path, str] = {}
        self._journal: Path | None = None
        self._heard: dict[tuple[str, str], list[tuple[float, str]]] = {}
        if (journal := data_folder() / JOURNAL_FILE).exists():
            with self._guarded(journal):
                for server, old, new, until in journal_reader.journalled_aliases(journal):
                    self._heard.setdefault((server, old), []).append((until, new))
                    if until == math.inf:
                        self.aliases[server, old] = new
                self.count += journal_reader.journalled_count(journal)
                self._journal = journal
        for path in stores():
            with self._guarded(path):
                server = archive.server_id(path)
                # The server's own aliases replace those that the journal has for that server.
                self.aliases = {key: new for key, new in self.aliases.items() if key[0] != server}
                self.aliases |= {(server, old): new for old, new in archive.aliases(path).items()}
                self.count += archive.round_count(path)
                self._servers[path] = server

    def rounds(self) -> Iterator[PastRound]:
        """Each round once, oldest first, and one at a time."""
        self._damaged.clear()
        files = [self._stored(path, server) for path, server in self._servers.items()]
        return heapq.merge(*files, self._journalled(), key=lambda past: past.time)

    def matches(self) -> list[PastMatch]:
        """Each match once, oldest first."""
        found = []
        for path in self._servers:
            with self._guarded(path):
                found += [PastMatch(*row) for row in archive.stored_matches(path)]
        if journal := self._journal:
            with self._guarded(journal):
                for server, time, table, lines in journal_reader.journalled_matches(journal):
                    named = (replace(s, name=self._name_now(server, s.name, time)) for s in lines)
                    if not self._is_ours(server):
                        found.append(PastMatch(time, table, tuple(named), server))
        return sorted(found, key=lambda match: match.time)

    def tell_what_was_left_out(self) -> None:
        """Warn of damaged rounds, and raise `Failure` if a whole file could not be read."""
        for path, count in self._damaged.items():
            say(f"Left out {counted(count, 'damaged round')} of {path}.", err=True)
        if self._problems:
            raise Failure("\n".join(self._problems.values()))

    @contextlib.contextmanager
    def _guarded(self, path: Path) -> Iterator[None]:
        try:
            yield
        except (StoreError, JournalError) as error:
            self._problems[path] = str(error)

    def _stored(self, path: Path, server: str) -> Iterator[PastRound]:
        with self._guarded(path):
            for row in archive.stored_rounds(
                path, lambda: self._damaged.update([path]), self._last
            ):
                yield PastRound(server, *row)

    def _journalled(self) -> Iterator[PastRound]:
        if path := self._journal:
            with self._guarded(path):
                for server, time, record, rules in journal_reader.journalled_rounds(
                    path, lambda: self._damaged.update([path]), self._last
                ):
                    if not self._is_ours(server):
                        named = self._renamed(server, time, record)
                        yield PastRound(server, time, named, rules, as_guest=True)

    def _is_ours(self, server: str) -> bool:
        """Whether the server stores in this folder, so that the journal's rounds are copies."""
        return server in self._servers.values()

    def _name_now(self, server: str, name: str, time: float) -> str:
        """What the player who had this name at that time is called, as far as the journal heard."""
        owners = self._heard.get((server, name), ())
        return next((now for until, now in owners if time < until), name)

    def _renamed(self, server: str, time: float, record: RoundRecord) -> RoundRecord:
        for seat in record.seats:
            if (name := self._name_now(server, seat.name, time)) != seat.name:
                record = record.with_name(seat.seat, name)
        return record
