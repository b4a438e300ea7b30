"""The keys that several screens share, and how a key or a reaction is shown."""

from collections.abc import Iterable

from upcard_client.output.wording import MOVE_KEYS
from upcard_client.terminal.screen.canvas import Span
from upcard_protocol.words import REACTIONS

QUIT_KEY = "c-c"
LEAVE_KEYS = ("q", "escape", QUIT_KEY)

ALLOW_KEY, REFUSE_KEY = "b", "x"
"""For a request for a name. They are not y and n, which a question may be waiting for."""

ALL_IN_KEY = "z"

REACTION_KEYS = {"+": "clap", "=": "laugh", "!": "wow", "#": "ouch", "*": "luck"}
_FACES = {"clap": "\\o/", "laugh": ":D", "wow": ":O", "ouch": ":(", "luck": "GL"}
_FACE_OF = {REACTIONS[name]: face for name, face in _FACES.items()}

Key = tuple[str, str]
"""A key's name, and a word for what it does."""


def key_label(key: str, word: str) -> list[Span]:
    """`[h]it`, `s[p]lit`, or `[?] help`."""
    before, found, after = word.partition(key)
    if not found or (before and key not in MOVE_KEYS.values()) or (before and " " in word):
        before, after = "", f" {word}"
    return [("plain", before), ("key", f"[{key}]"), ("plain", after)]


def key_row(keys: Iterable[Key]) -> list[Span]:
    return [span for key in keys for span in [("plain", "  "), *key_label(*key)]][1:]


def shown_reaction(emoji: str, ascii_only: bool) -> str:
    return _FACE_OF.get(emoji, emoji) if ascii_only else emoji
