"""Other people's text: names, and making anything safe to show."""

import re
import unicodedata

MOST_NAME_LENGTH = 24
MOST_CHAT_LENGTH = 200

# Controls, format characters (bidi overrides among them), surrogates and line separators.
_UNSAFE_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}
# Letters and marks that print as nothing, and would let two names look like one.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)


def printable(text: str) -> str:
    """The text with each character that could steer a terminal or a log replaced by `?`."""
    if text.isprintable():
        return text
    return "".join(
        "?" if unicodedata.category(letter) in _UNSAFE_CATEGORIES else letter for letter in text
    )


def name_key(name: str) -> str:
    """What names that differ only in case or Unicode form have in common."""
    # Invisible marks go first: between a letter and its accent, one would keep them apart.
    visible = unicodedata.normalize("NFKC", _INVISIBLE.sub("", name))
    return " ".join(unicodedata.normalize("NFKC", visible.casefold()).split())


def checked_name(name: str) -> str:
    """The name in its tidy form. Raises `ValueError`, saying why, if it cannot be one."""
    if printable(name) != name:
        raise ValueError("A name cannot hold control or invisible characters. Choose another.")
    tidy = " ".join(unicodedata.normalize("NFC", name).split())
    key = name_key(tidy)
    if not key or len(tidy) > MOST_NAME_LENGTH or unicodedata.category(key[0]).startswith("M"):
        raise ValueError(f"A name has 1 to {MOST_NAME_LENGTH} visible characters. Choose another.")
    return tidy


def counted(count: float, noun: str, plural: str = "") -> str:
    """`1 deck`, `6 decks`."""
    return f"{count} {noun if count == 1 else plural or noun + 's'}"
