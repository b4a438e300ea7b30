"""What a session and its front end need of the player's saved preferences."""

from typing import Protocol


class Settings(Protocol):
    """The part of `storage.preferences.Preferences` that is used at a table."""

    ascii: bool
    four_colour: bool
    bell: bool
    training: bool
    lessons: bool
    learned: tuple[str, ...]

    def remember(self, **changes: object) -> None:
        """Change these, now and for next time."""
