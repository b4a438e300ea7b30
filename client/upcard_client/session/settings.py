"""What a session needs of the player's saved preferences."""

from typing import Protocol


class Settings(Protocol):
    """`storage/preferences.py` has the real ones."""

    bell: bool
    training: bool
    lessons: bool
    learned: tuple[str, ...]

    def remember(self, **changes: object) -> None:
        """Change these, now and for next time."""
