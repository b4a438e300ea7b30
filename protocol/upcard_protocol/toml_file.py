"""Text and TOML as people really save them, for rule files, plans and charts."""

import codecs
import json
import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

MAX_DOTS_IN_KEY = 16
"""tomllib's time and memory grow with the square of a dotted key's length."""

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# What word processors put in place of plain quotes, dashes, minus signs and spaces.
_PLAIN_PUNCTUATION = str.maketrans("\u201c\u201d\u2018\u2019\u2013\u2212\u00a0", "\"\"''-- ")
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_KEY_PART}\.){{{MAX_DOTS_IN_KEY}}}", re.MULTILINE)


class TomlError(ValueError):
    """A file is not TOML. The message shows the line."""


def plain_text(data: bytes) -> str:
    """A file's text, whatever its encoding, with plain line ends and punctuation."""
    marked = (codec for mark, codec in _BYTE_ORDER_MARKS.items() if data.startswith(mark))
    encoding = next(marked, "utf-8-sig")
    if encoding == "utf-8-sig" and 0 in data[:2]:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        # Keys and values are ASCII, so an old code page can only garble a comment.
        text = data.decode("cp1252", errors="replace")
    return re.sub(r"\r+\n?", "\n", text).translate(_PLAIN_PUNCTUATION)


def parse_toml(data: bytes, example: str) -> dict[str, Any]:
    """A file's settings. An error ends with `example`, which shows a setting or two done right."""
    import tomllib  # not before a file needs it: the first screen must stay quick

    text = plain_text(data)
    if deep := _DEEP_KEY.search(text):
        line = text.count("\n", 0, deep.start()) + 1
        raise TomlError(f"line {line} has a key that is nested too deeply. Write: {example}.")
    try:
        # A Decimal keeps the zeros of 1.000, which a float would turn into a plain 1.
        return tomllib.loads(text + "\n", parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise TomlError(f"{_syntax_problem(text, str(error))}: {example}.") from None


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
    return re.sub(r"[-\s]+", "_", key.strip().lower())


def as_written(value: object) -> str:
    """A value as text, so that `6` and `"6"` can be read alike."""
    # `str` raises on a list that is deep enough, and on a number that is long enough.
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    if isinstance(value, int) and value.bit_length() > 64:
        return "so large a number"
    return json.dumps(value) if isinstance(value, bool) else str(value)


def as_shown(value: object) -> str:
    """A value, cut short, for a message. Text with a character that does not print is escaped."""
    if isinstance(value, str):
        return json.dumps(value[:40], ensure_ascii=not value.isprintable())
    return as_written(value)[:40]


def plain_number(text: str) -> Fraction:
    """A number with no sign or exponent. Raises `ValueError` for anything else."""
    if not re.fullmatch(r"\d*\.?\d+", text.strip()):
        raise ValueError(text)
    return Fraction(text)


def whole_number(text: str) -> int:
    """`6` or `6.0`. Raises `ValueError` for anything else."""
    # "1.000" is a thousand in much of the world, so it is never taken for one.
    if not re.fullmatch(r"\d+(\.0{1,2})?", text):
        raise ValueError(text)
    return int(plain_number(text))


def either(choices: Iterable[str]) -> str:
    """`a, b or c`."""
    *most, last = choices
    return f"{', '.join(most)} or {last}"


def nearest(word: str, known: Iterable[str]) -> str:
    """` Did you mean decks?`, or nothing if no known word is close."""
    import difflib

    close = difflib.get_close_matches(word[:40], list(known), n=1, cutoff=0.5)
    return f" Did you mean {close[0]}?" if close else ""
