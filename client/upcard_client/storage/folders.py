"""Where a user's files live."""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

DATA_VARIABLE = "BLACKJACK_DATA"

SERVER_FILE = "server.db"
PLAY_FILE = "play.db"
JOURNAL_FILE = "guest.db"


def typed_path(text: str) -> Path:
    """A path that somebody typed. `Path.expanduser` would raise for an unknown `~user`."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def data_folder() -> Path:
    """`BLACKJACK_DATA` (which `--data` sets), or else the platform's user data folder."""
    if chosen := os.environ.get(DATA_VARIABLE):
        return typed_path(chosen)
    import platformdirs

    return platformdirs.user_data_path("upcard", appauthor=False)


def write_privately(path: Path, data: bytes) -> None:
    """Replace a file in one step, so that no reader sees half of it. Only its owner may read it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=".")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            _sync(descriptor)
        Path(temporary).replace(path)
    finally:
        Path(temporary).unlink(missing_ok=True)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # there, fsync stops at the drive's cache
        import fcntl

        with contextlib.suppress(OSError):  # a network share may not offer more
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
