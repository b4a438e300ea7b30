"""The key to a running server's controls, kept in its data folder for `blackjack admin`."""

import contextlib
from collections.abc import Iterator

import msgspec

from upcard_client.storage.folders import data_folder, private_path, write_privately

_FOLDER = "admin"


class AdminKey(msgspec.Struct, frozen=True):
    """How to reach one server, and what proves that we may control it. It is new at each start."""

    server_id: str
    url: str
    key: str
    certificate: str | None = None


@contextlib.contextmanager
def key_on_disk(key: AdminKey, port: int) -> Iterator[None]:
    """Keep the key on disk, for its owner's eyes only, for the length of the block."""
    path = private_path(_FOLDER, f"{port}.json")
    write_privately(path, msgspec.json.encode(key))
    try:
        yield
    finally:
        path.unlink(missing_ok=True)


def admin_keys(port: int | None) -> Iterator[AdminKey]:
    """The keys on disk. A server that was killed leaves its key behind."""
    for path in sorted(data_folder().glob(f"{_FOLDER}/{port or '*'}.json")):
        with contextlib.suppress(OSError, msgspec.DecodeError):
            yield msgspec.json.decode(path.read_bytes(), type=AdminKey)
