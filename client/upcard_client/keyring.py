"""The tokens that prove our names: one for each server, filed under the server's id."""

import secrets

import filelock

from upcard_client.folders import data_folder, write_privately


def token_for(server_id: str) -> str:
    """Our token for this server. A new one is on disk before it is first used."""
    path = data_folder() / "tokens" / server_id
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Two terminals that join at the same moment must end up with the same token.
        with filelock.FileLock(path.with_name(".lock"), mode=0o600):
            if not path.exists():
                write_privately(path, secrets.token_urlsafe(32).encode())
    return path.read_text(encoding="ascii", errors="replace").strip()
