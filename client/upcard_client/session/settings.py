"""What a session needs of the player's saved preferences."""

from typing import Protocol


class Settings(Protocol):
    """The part of `storage.preferences.Preferences` that a session uses."""

    bell: bool
    training: bool
    lessons: bool
    learned: tuple[str, ...]

    def remember(self, **changes: object) -> None:
        """Change these, now and for next time."""
