"""Other people's text: names, and making anything safe to show."""

import re
import unicodedata
from collections.abc import Iterable

from upcard_protocol.look_alikes import TO_PLAINEST

MAX_NAME_LENGTH = 24
MAX_CHAT_LENGTH = 200

# Controls, format characters (bidi overrides among them), surrogates and line separators.
_UNSAFE_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}
# Letters and marks that print as nothing, and would let two names look like one.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200c\u200d\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0020-\U000e007f\U000e0100-\U000e01ef]"
)
_JOINERS = "\u200c\u200d"
# The format characters that are part of writing: a joiner after an emoji or a letter of a script
# such as Persian or Sinhala, and the tags that spell a flag such as Scotland's.
_JOINING = re.compile(
    f"((?<=[^\x00-\x7f{_JOINERS}])[{_JOINERS}]"
    "|(?<=\U0001f3f4)[\U000e0030-\U000e007a]{3,7}\U000e007f)"
)


def printable(text: str) -> str:
    """The text with each character that could steer a terminal or a log replaced by `?`."""
    if text.isprintable():
        return text
    safe = "".join(
        "?" if unicodedata.category(letter) in _UNSAFE_CATEGORIES else letter for letter in text
    )
    letters = list(safe)
    for joining in _JOINING.finditer(text):
        if safe[joining.start() - 1] != "?":
            letters[joining.start() : joining.end()] = joining[0]
    return "".join(letters)


def from_keyboard(text: str) -> str:
    """The text with its surrogate pairs joined, for Windows types an emoji as two halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def clipped(text: str, most: int) -> str:
    """At most this many characters, cut before a letter with accents or a joined emoji."""
    end = most
    while 0 < end < len(text) and (
        unicodedata.category(text[end]) in ("Mn", "Mc", "Me", "Sk", "Cf")
        or text[end - 1] in _JOINERS
    ):
        end -= 1
    return text[: end or most]


def name_key(name: str) -> str:
    """What names that differ only in case or Unicode form have in common."""
    # Invisible marks go first: between a letter and its accent, one would keep them apart.
    visible = unicodedata.normalize("NFKC", _INVISIBLE.sub("", name))
    return " ".join(unicodedata.normalize("NFKC", visible.casefold()).split())


def looks_key(name: str) -> str:
    """What names that only look alike have in common, such as a Latin and a Cyrillic `Bob`.

    It is for refusing a new name. Who a stored name belongs to goes by `name_key`.
    """
    letters = unicodedata.normalize("NFKD", _INVISIBLE.sub("", name))
    return name_key(letters.translate(TO_PLAINEST))


def checked_name(name: str) -> str:
    """The name in its tidy form. Raises `ValueError`, saying why, if it cannot be one."""
    if printable(name) != name:
        raise ValueError("A name cannot hold control or invisible characters. Choose another.")
    tidy = " ".join(unicodedata.normalize("NFC", name).split())
    key = name_key(tidy)
    if not key or len(tidy) > MAX_NAME_LENGTH or unicodedata.category(key[0]).startswith("M"):
        raise ValueError(f"A name has 1 to {MAX_NAME_LENGTH} visible characters. Choose another.")
    return tidy


def counted(count: float, noun: str, plural: str = "") -> str:
    """`1 deck`, `6 decks`."""
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def ordinal(number: int) -> str:
    """`1st`, `12th`, `23rd`."""
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def listed(items: Iterable[str], joined_by: str = "and") -> str:
    """`a, b and c`."""
    *most, last = items
    return f"{', '.join(most)} {joined_by} {last}" if most else last


def either(choices: Iterable[str]) -> str:
    return listed(choices, "or")


def suggestion(word: str, known: Iterable[str]) -> str:
    """` Did you mean decks?`, or nothing if no known word is close."""
    import difflib  # here, so that the first screen does not wait for it

    close = difflib.get_close_matches(word[:40], list(known), n=1, cutoff=0.5)
    return f" Did you mean {close[0]}?" if close else ""
