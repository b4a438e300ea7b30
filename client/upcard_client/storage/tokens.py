"""The tokens that prove our names: one for each server, filed under the server's id."""

import re
import secrets
import time
from collections.abc import Callable
from pathlib import Path

from upcard_client.storage.folders import data_folder, private_path, write_privately

_TOKEN = re.compile(r"\s*([!-~]{16,128})\s*")
"""What a server accepts, with the white space that an editor may add."""
_MAX_BYTES = 1024

in_memory: dict[str, str] = {}
"""By server id, the tokens for servers that end with this process, as a test's does."""


def token_for(server_id: str, warn: Callable[[str], object] = lambda _text: None) -> str:
    """Our token for this server. A new one is on disk before it is first used.

    A damaged file is set aside and replaced, and `warn` is told so.
    """
    path = data_folder() / "tokens" / server_id
    if token := in_memory.get(server_id) or _read(path):
        return token
    import filelock  # it is slow to import, and needed only at the first visit

    # Two terminals that join at the same moment must end up with the same token.
    with filelock.FileLock(private_path("tokens", ".lock"), mode=0o600):
        if token := _read(path):
            return token
        if path.exists():
            aside = path.replace(path.with_name(f"{server_id}.damaged-{time.time_ns()}"))
            warn(
                f"Your token for this server was damaged, so it is now {aside}, and you have a new "
                "one. To get your name and chips back, ask the host to allow or release the name."
            )
        write_privately(path, (token := secrets.token_urlsafe(32)).encode())
    return token


def _read(path: Path) -> str | None:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            found = _TOKEN.fullmatch(file.read(_MAX_BYTES))
    except FileNotFoundError:
        return None
    return found[1] if found else None
