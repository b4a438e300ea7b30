"""The data folder's files as one history. A file or a round that cannot be read is left out."""

import contextlib
import heapq
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from upcard_client.host.history.journal_reader import JournalReader
from upcard_client.output.errors import Failure
from upcard_client.output.printing import say
from upcard_client.storage.folders import JOURNAL_FILE, PLAY_FILE, SERVER_FILE, data_folder
from upcard_client.storage.journal import JournalError
from upcard_protocol.text import counted
from upcard_server.store.archive import Archive, PastMatch, PastRound
from upcard_server.store.database import StoreError


def history_files() -> list[Path]:
    """Those that the data folder has, with the guest's journal last."""
    paths = (data_folder() / name for name in (SERVER_FILE, PLAY_FILE, JOURNAL_FILE))
    return [path for path in paths if path.exists()]


class Sources:
    """Reads the rounds and matches of every file, or only each file's `last` so many rounds."""

    def __init__(self, last: int | None = None) -> None:
        self._last = last
        self._problems: dict[Path, str] = {}
        self._damaged: Counter[Path] = Counter()
        self.files: list[Archive | JournalReader] = []
        own_servers: set[str] = set()
        for path in history_files():
            with self._guarded(path):
                if path.name == JOURNAL_FILE:
                    self.files.append(JournalReader(path, skipped_servers=own_servers))
                else:
                    self.files.append(archive := Archive(path))
                    own_servers.add(archive.server_id)

    def rounds(self) -> Iterator[PastRound]:
        """Each round once, oldest first, and one at a time."""
        self._damaged.clear()
        return heapq.merge(*map(self._rounds_in, self.files), key=lambda past: past.time)

    def matches(self) -> list[PastMatch]:
        """Each match once, oldest first."""
        found = []
        for file in self.files:
            with self._guarded(file.path):
                found += file.matches()
        return sorted(found, key=lambda match: match.time)

    def tell_what_was_left_out(self) -> None:
        """Warn of damaged rounds, and raise `Failure` if a whole file could not be read."""
        for path, count in self._damaged.items():
            say(f"Left out {counted(count, 'damaged round')} of {path}.", err=True)
        if self._problems:
            raise Failure("\n".join(self._problems.values()))

    def _rounds_in(self, file: Archive | JournalReader) -> Iterator[PastRound]:
        with self._guarded(file.path):
            yield from file.rounds(lambda: self._damaged.update([file.path]), self._last)

    @contextlib.contextmanager
    def _guarded(self, path: Path) -> Iterator[None]:
        try:
            yield
        except (StoreError, JournalError) as error:
            self._problems[path] = str(error)
