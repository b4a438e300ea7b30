"""Rules as a TOML file: read as people really save it, written with comments."""

import codecs
import contextlib
import difflib
import json
import re
import tomllib
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import msgspec
from msgspec import inspect

from upcard_protocol.rules import NATURAL_PAYS_TENTHS, PRESETS, Rules

MOST_BYTES = 64 * 1024

_KEYS = {
    field.name: field.type
    for field in inspect.type_info(Rules).fields  # type: ignore[attr-defined]
    if isinstance(field.type, inspect.Metadata)
}
_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True}
_BOOLEANS |= {"false": False, "no": False, "off": False, "0": False}
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# What word processors put in place of the characters that TOML wants.
_PLAIN_PUNCTUATION = str.maketrans("\u201c\u201d\u2018\u2019\u2013\u00a0", "\"\"''- ")


class RulesError(ValueError):
    """A rule set cannot be used. The message names the file, the key and what is allowed."""


def parse_rules(data: bytes, source: str) -> Rules:
    """Read a rule file's bytes; `source` names the file in errors."""
    try:
        settings = _settings(data)
        base = preset(_written(settings.pop("base", "casino")), "base")
        changes = {key: _checked(key, value) for key, value in settings.items()}
        rules = msgspec.structs.replace(base, **changes)
        return _consistent(rules)
    except RulesError as error:
        raise RulesError(f"{source}: {error}") from None


def format_rules(rules: Rules) -> str:
    """A commented file that `parse_rules` reads back to the same rules."""
    base = next((name for name, other in PRESETS.items() if other == rules), None)
    base = base or ("duel" if rules.game == "duel" else "casino")
    lines = [
        "# Upcard house rules. Play them with: blackjack play --rules THIS_FILE.toml",
        "",
        f"# The preset that a key left out comes from ({_either(PRESETS)}).",
        f'base = "{base}"',
    ]
    for key, kind in _KEYS.items():
        description = (kind.extra_json_schema or {})["description"]
        value = json.dumps(getattr(rules, key))
        lines += ["", f"# {description} ({_allowed(kind.type)}).", f"{key} = {value}"]
    return "\n".join(lines) + "\n"


def preset(name: str, role: str = "preset") -> Rules:
    """The preset of this name, in any letter case."""
    folded = name.strip().lower()
    if folded not in PRESETS:
        raise RulesError(
            f"There is no {role} called {name[:40]!r}.{_nearest(folded, PRESETS)} "
            f"The presets are {', '.join(PRESETS)}."
        )
    return PRESETS[folded]


def _settings(data: bytes) -> dict[str, Any]:
    if len(data) > MOST_BYTES:
        raise RulesError(f"a rule file may be at most {MOST_BYTES // 1024} KiB.")
    text = _text(data)
    try:
        # A Decimal keeps the zeros of 1.000, which a float would turn into a plain 1.
        document = tomllib.loads(text + "\n", parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise RulesError(_syntax_problem(text, str(error))) from None
    settings: dict[str, Any] = {}
    for written, value in document.items():
        key = re.sub(r"[-\s]+", "_", written.strip().lower())
        if key != "base" and key not in _KEYS:
            if isinstance(value, dict):
                raise RulesError(f"{written[:40]!r} is a section. Put every rule outside one.")
            raise RulesError(
                f"unknown key {written[:40]!r}.{_nearest(key, ['base', *_KEYS])} "
                "`blackjack rules casino` prints every key."
            )
        if key in settings:
            raise RulesError(f"{key} is set twice. Keep one.")
        settings[key] = value
    return settings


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
        'with quotes round all but a plain number, true or false: decks = 2, double = "9-11".'
    )


def _text(data: bytes) -> str:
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


def _checked(key: str, value: object) -> object:
    with contextlib.suppress(ValueError, ArithmeticError, LookupError):
        typed = _coerced(key, _written(value).strip().lower())
        return getattr(msgspec.convert({key: typed}, Rules), key)
    shown = json.dumps(value[:40]) if isinstance(value, str) else _written(value)[:40]
    raise RulesError(f"{key} cannot be {shown}. It must be {_allowed(_KEYS[key].type)}.")


def _written(value: object) -> str:
    # `str` raises on a list that is deep enough, and on a number that is long enough.
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    if isinstance(value, int) and value.bit_length() > 64:
        return "so large a number"
    return json.dumps(value) if isinstance(value, bool) else str(value)


def _coerced(key: str, text: str) -> object:
    if key == "blackjack_pays":
        payouts = {Fraction(tenths, 10): name for name, tenths in NATURAL_PAYS_TENTHS.items()}
        won, *staked = re.split(r":|/|to", text, maxsplit=1)
        return payouts[_number(won) / _number(staked[0] if staked else "1")]
    match _KEYS[key].type:
        case inspect.BoolType():
            return _BOOLEANS[text]
        case inspect.IntType():
            # "1.000" is a thousand in much of the world, so it is never taken for one.
            if not re.fullmatch(r"\d+(\.0{1,2})?", text):
                raise ValueError(text)
            return int(_number(text))
        case inspect.FloatType():
            return float(_number(text[:-1]) / 100 if text.endswith("%") else _number(text))
        case _:
            return text.replace(" ", "")


def _number(text: str) -> Fraction:
    if not re.fullmatch(r"\d*\.?\d+", text.strip()):
        raise ValueError(text)
    return Fraction(text)


def _consistent(rules: Rules) -> Rules:
    if rules.game == "duel":
        rules = msgspec.structs.replace(rules, betting=False)
    if not rules.betting:
        return rules
    if rules.surrender and not rules.hole_card:
        raise RulesError(
            "surrender = true needs hole_card = true, as it comes after the dealer's peek. "
            "Set surrender = false, or keep the hole card."
        )
    for key, limit in (("starting_chips", rules.starting_chips), ("max_bet", rules.max_bet)):
        if limit and rules.min_bet > limit:
            raise RulesError(
                f"min_bet ({rules.min_bet}) is above {key} ({limit}). Lower one or raise the other."
            )
    return rules


def _allowed(kind: inspect.Type) -> str:
    match kind:
        case inspect.IntType():
            return f"a whole number from {kind.ge} to {kind.le}"
        case inspect.FloatType():
            return f"a number from {kind.ge:g} to {kind.le:g}"
        case inspect.LiteralType():
            return _either(f'"{value}"' for value in kind.values)
        case _:
            return "true or false"


def _either(choices: Iterable[str]) -> str:
    *most, last = choices
    return f"{', '.join(most)} or {last}"


def _nearest(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word[:40], list(known), n=1, cutoff=0.5)
    return f" Did you mean {close[0]}?" if close else ""
