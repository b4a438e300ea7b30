"""What is remembered between sessions: the player's name, display settings and past servers."""

import contextlib
import getpass

import msgspec

from upcard_client.storage.folders import (
    PREFERENCES_FILE,
    data_folder,
    private_path,
    write_privately,
)
from upcard_protocol.text import MAX_NAME_LENGTH, checked_name

MAX_SERVERS_REMEMBERED = 8


class Preferences(msgspec.Struct, omit_defaults=True):
    """The contents of `preferences.json`. If it cannot be read or saved, play goes on."""

    name: str | None = None
    ascii: bool = False
    four_colour: bool = False
    bell: bool = True
    training: bool = False
    lessons: bool = True
    learned: tuple[str, ...] = ()
    """The lessons that have been shown."""
    servers: tuple[str, ...] = ()
    """Addresses that were joined before, latest first."""

    @classmethod
    def load(cls) -> "Preferences":
        """The saved preferences, or the defaults if there are none that can be read."""
        try:
            return msgspec.json.decode((data_folder() / PREFERENCES_FILE).read_bytes(), type=cls)
        except (OSError, ValueError, msgspec.DecodeError):
            return cls()

    def remember(self, **changes: object) -> None:
        """Change these, here and on disk, leaving what another terminal has saved meanwhile."""
        for key, value in changes.items():
            setattr(self, key, value)
        saved = self.load()
        changed = msgspec.structs.replace(saved, **changes)
        if changed != saved:
            with contextlib.suppress(OSError):
                data = msgspec.json.format(msgspec.json.encode(changed))
                write_privately(private_path(PREFERENCES_FILE), data + b"\n")

    def remember_server(self, address: str) -> None:
        servers = dict.fromkeys([address, *self.load().servers])
        self.remember(servers=tuple(servers)[:MAX_SERVERS_REMEMBERED])

    def default_name(self) -> str:
        """The name last chosen, or else the login name."""
        with contextlib.suppress(ValueError, OSError, KeyError, ImportError):
            return checked_name(self.name or getpass.getuser()[:MAX_NAME_LENGTH])
        return "player"
