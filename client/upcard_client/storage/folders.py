"""The data folder: where it is, and how its files are kept from other users of the machine."""

import contextlib
import os
import stat
import sys
import tempfile
from pathlib import Path

DATA_VARIABLE = "BLACKJACK_DATA"

SERVER_FILE = "server.db"
PLAY_FILE = "play.db"
JOURNAL_FILE = "guest.db"
SERVER_LOG = "server.log"
PLAY_LOG = "play.log"
PREFERENCES_FILE = "preferences.json"
ATTEMPTS_FILE = "progress.jsonl"
HOUSE_RULES_FILE = "house.toml"
_OUR_FILES = (
    *(SERVER_FILE, PLAY_FILE, JOURNAL_FILE, SERVER_LOG, PLAY_LOG),
    *(PREFERENCES_FILE, ATTEMPTS_FILE, HOUSE_RULES_FILE),
)
"""The names of their companions start the same way: `guest.db-wal`, `server.log.1`."""
_OUR_FOLDERS = ("admin", "charts", "tokens")


def typed_path(text: str) -> Path:
    """A path that somebody typed. `Path.expanduser` would raise for an unknown `~user`."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def data_folder() -> Path:
    """`BLACKJACK_DATA` (which `--data` sets), or else the platform's user data folder."""
    if chosen := os.environ.get(DATA_VARIABLE):
        return typed_path(chosen)
    import platformdirs

    return platformdirs.user_data_path("upcard", appauthor=False)


def private_path(*names: str) -> Path:
    """A path to write to in the data folder, which is first created or closed to other users.

    A folder that also holds other things, as `--data .` may, is left open, and only our files in
    it are closed. The caller creates the file itself for its owner alone.
    """
    folder = data_folder()
    path = folder.joinpath(*names)
    folder.mkdir(0o700, parents=True, exist_ok=True)
    path.parent.mkdir(0o700, exist_ok=True)
    others = [entry for entry in folder.iterdir() if entry.name not in _OUR_FOLDERS]
    files = [entry for entry in others if entry.name.startswith(_OUR_FILES)]
    is_shared = files != others or folder.stat().st_mode & stat.S_ISVTX  # sticky, as /tmp is
    for ours in files if is_shared else [folder.resolve(), *files]:
        # It may be another user's, or on a disk that has no permissions.
        with contextlib.suppress(OSError):
            if not ours.is_symlink():
                ours.chmod(ours.stat().st_mode & ~0o077)
    return path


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
