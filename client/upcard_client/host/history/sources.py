"""The data folder's files as one history. A file or a round that cannot be read is left out."""

import contextlib
import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from upcard_client.host.history.journal_reader import JournalReader
from upcard_client.output.errors import Failure
from upcard_client.output.printing import say
from upcard_client.storage.folders import JOURNAL_FILE, PLAY_FILE, SERVER_FILE, data_folder
from upcard_client.storage.journal import JournalError
from upcard_protocol.text import counted, name_key
from upcard_server.store.archive import Archive, PastMatch, PastRound, PastTournament
from upcard_server.store.database import StoreError

_File = Archive | JournalReader
_Contest = TypeVar("_Contest", PastMatch, PastTournament)


def history_files() -> list[Path]:
    """Those that the data folder has, with the guest's journal last."""
    paths = (data_folder() / name for name in (SERVER_FILE, PLAY_FILE, JOURNAL_FILE))
    return [path for path in paths if path.exists()]


class Sources:
    """Reads the rounds and contests of every file, or only each file's `last` so many rounds."""

    def __init__(self, last: int | None = None) -> None:
        self._last = last
        self._problems: dict[Path, str] = {}
        self._damaged: Counter[Path] = Counter()
        self.files: list[_File] = []
        self._parties: dict[str, str] = {}
        own_servers: set[str] = set()
        for path in history_files():
            with self._guarded(path):
                if path.name == JOURNAL_FILE:
                    self.files.append(JournalReader(path, skipped_servers=own_servers))
                else:
                    self.files.append(archive := Archive(path))
                    own_servers.add(archive.server_id)
                    self._parties |= {name_key(t): name_key(p) for t, p in archive.pit_of.items()}

    def rounds(self) -> Iterator[PastRound]:
        """Each round once, oldest first, and one at a time."""
        self._damaged.clear()
        return heapq.merge(*map(self._rounds_in, self.files), key=lambda past: past.time)

    def matches(self) -> list[PastMatch]:
        """Each match once, oldest first."""
        return self._contests(lambda file: file.matches())

    def tournaments(self) -> list[PastTournament]:
        """Each finished tournament once, oldest first."""
        return self._contests(lambda file: file.tournaments())

    def party_of(self, table: str) -> str:
        """The name key of the table of which this is a copy. A guest can tell only by its name."""
        key = name_key(table)
        return self._parties.get(key) or re.sub(r"-\d+$", "", key)

    def tell_what_was_left_out(self) -> None:
        """Warn of damaged rounds, and raise `Failure` if a whole file could not be read."""
        for path, count in self._damaged.items():
            say(f"Left out {counted(count, 'damaged round')} of {path}.", err=True)
        if self._problems:
            raise Failure("\n".join(self._problems.values()))

    def _contests(self, read: Callable[[_File], list[_Contest]]) -> list[_Contest]:
        found = []
        for file in self.files:
            with self._guarded(file.path):
                found += read(file)
        return sorted(found, key=lambda contest: contest.time)

    def _rounds_in(self, file: _File) -> Iterator[PastRound]:
        with self._guarded(file.path):
            yield from file.rounds(lambda: self._damaged.update([file.path]), self._last)

    @contextlib.contextmanager
    def _guarded(self, path: Path) -> Iterator[None]:
        try:
            yield
        except (StoreError, JournalError) as error:
            self._problems[path] = str(error)
