"""TOML as people type it, for rule files and plans."""

import json
import re
from decimal import Decimal
from typing import Any

from upcard_client.storage.text_files import FileError, plain_punctuation

MAX_DOTS_IN_KEY = 16
"""tomllib's time and memory grow with the square of a dotted key's length."""

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_INSIDE_CURLY_QUOTES = r"""(?<=\u201c)[^"\u201d\n]++|(?<=\u2018)[^'\u2019\n]++"""
_LEFT_ALONE = re.compile(rf"({_STRING}|{_INSIDE_CURLY_QUOTES}|\\.)")
# Card counters write +2, which TOML allows as a value but not as a key.
_PLUS_IN_KEY = re.compile(r"\+(?=\d++[ \t]*+=)")
_KEY_PART = rf"[ \t]*+(?:[\w-]++|{_STRING})[ \t]*+"
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_KEY_PART}\.){{{MAX_DOTS_IN_KEY}}}", re.MULTILINE)


def parse_settings(text: str, example: str) -> dict[str, Any]:
    """A file's settings, of which there is at least one, by their `folded_key`.

    Raises `FileError`, whose message may end with `example`: a setting or two done right.
    """
    settings: dict[str, Any] = {}
    for written, value in _parse(_with_plain_syntax(text), example).items():
        if (key := folded_key(written)) in settings:
            raise FileError(f"{key[:40]!r} is set twice. Keep one.")
        settings[key] = value
    if not settings:
        raise FileError(f"the file is empty, or has only comments. Write, for example: {example}.")
    return settings


def _with_plain_syntax(text: str) -> str:
    """Undo a word processor's punctuation, but not inside a string, which may name a file."""
    parts = _LEFT_ALONE.split(text)
    parts[::2] = [_PLUS_IN_KEY.sub("", plain_punctuation(part)) for part in parts[::2]]
    return "".join(parts)


def _parse(text: str, example: str) -> dict[str, Any]:
    import tomllib  # here, so that the first screen does not wait for it

    if deep := _DEEP_KEY.search(text):
        line = text.count("\n", 0, deep.start()) + 1
        raise FileError(f"line {line} has a key that is nested too deeply. Write: {example}.")
    try:
        # A Decimal keeps the zeros of 1.000, which a float would turn into a plain 1.
        return tomllib.loads(text + "\n", parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise FileError(f"{_syntax_problem(text, str(error))}: {example}.") from None


def _syntax_problem(text: str, complaint: str) -> str:
    # tomllib gives a position but not the key, so show the line.
    position = re.search(r"\(at line (\d+), column \d+\)$", complaint)
    lines = text.rstrip().split("\n")
    if position and int(position[1]) <= len(lines):
        place = f"line {position[1]}, {lines[int(position[1]) - 1].strip()[:60]!r}, is "
    else:
        place = ""
    return (
        f"{place}not valid TOML: {complaint[:120]}. Set each key once, on a line of its own, "
        "with quotes round all but a plain number, true or false"
    )


def folded_key(key: str) -> str:
    """`Min-Bet` and `min bet` are `min_bet`."""
    return re.sub(r"[-\s]+", "_", folded_value(key))


def folded_value(value: object) -> str:
    """A value as plain lower-case text, so that `6` and `" 6"` are read alike."""
    text = value if isinstance(value, str) else as_shown(value)
    return plain_punctuation(text).strip().lower()


def as_shown(value: object) -> str:
    """A value, cut short, for a message. Text with a character that does not print is escaped."""
    if isinstance(value, str):
        return json.dumps(value[:40], ensure_ascii=not value.isprintable())
    # `str` raises on a list that is deep enough, and on a number that is long enough.
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    if isinstance(value, int) and value.bit_length() > 64:
        return "so large a number"
    return str(value).lower()[:40]
