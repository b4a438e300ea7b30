"""Rules as a TOML file: read as people really save it, written with comments."""

import contextlib
import functools
import json
import re
from fractions import Fraction
from typing import Any

import msgspec
from msgspec import inspect

from upcard_protocol.rules import GAMES, NATURAL_PAYS_TENTHS, PRESETS, Rules
from upcard_protocol.toml_file import (
    TomlError,
    as_shown,
    as_written,
    either,
    folded_key,
    nearest,
    parse_toml,
    plain_number,
    whole_number,
)

MAX_BYTES = 64 * 1024

KEYS = {
    field.name: field.type
    for field in inspect.type_info(Rules).fields  # type: ignore[attr-defined]
    if isinstance(field.type, inspect.Metadata)
}
"""Each key that a file or a form may set, with its description and range."""

_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True}
_BOOLEANS |= {"false": False, "no": False, "off": False, "0": False}


class RulesError(ValueError):
    """A rule set cannot be used. The message names the file, the key and what is allowed."""


def parse_rules(data: bytes, source: str) -> Rules:
    """Read a rule file's bytes; `source` names the file in errors."""
    try:
        settings = _settings(data)
        base = preset(as_written(settings.pop("base", "casino")), "base")
        changes = {key: _checked(key, value) for key, value in settings.items()}
        rules = msgspec.structs.replace(base, **changes)
        return _consistent(rules)
    except (RulesError, TomlError) as error:
        raise RulesError(f"{source}: {error}") from None


def checked_rules(rules: Rules) -> Rules:
    """Rules from a program, as their file would give them. Raises `RulesError` where it would."""
    if not isinstance(rules, Rules):
        raise RulesError(f"Rules were expected, not {as_shown(rules)}.")
    values = msgspec.structs.astuple(rules)
    try:
        return _checked_once(*values)
    except TypeError:  # A value such as a list cannot be looked up, and the check will name it.
        return _checked_once.__wrapped__(*values)


@functools.lru_cache(maxsize=256, typed=True)
def _checked_once(*values: Any) -> Rules:
    rules = Rules(*values)
    if rules.game not in GAMES:
        raise RulesError(f"game cannot be {as_shown(rules.game)}. It must be {either(GAMES)}.")
    if rules.unknown:
        raise RulesError("These rules are from a later version of Upcard. Upgrade to use them.")
    checked = {key: _checked(key, getattr(rules, key)) for key in KEYS}
    return _consistent(Rules(rules.game, **checked))


def with_key(rules: Rules, key: str, written: str) -> Rules:
    """These rules with one key set as a file would set it, whether or not the others agree."""
    return msgspec.structs.replace(rules, **{key: _checked(key, written)})


def rules_of_play(rules: Rules) -> Rules:
    """These rules, with the default for each key that cannot change the best play or the edge."""
    keys = (key for key, kind in KEYS.items() if (kind.extra or {}).get("changes_play", True))
    return Rules(rules.game, **{key: getattr(rules, key) for key in keys})


def format_rules(rules: Rules) -> str:
    """A commented file that `parse_rules` reads back to the same rules."""
    rules = checked_rules(rules)
    base = next((name for name, other in PRESETS.items() if other == rules), None)
    base = base or ("duel" if rules.game == "duel" else "casino")
    lines = [
        "# Upcard house rules. Play them with: blackjack play --rules THIS_FILE.toml",
        "",
        f"# The preset that a key left out comes from ({either(PRESETS)}).",
        f'base = "{base}"',
    ]
    for key, kind in KEYS.items():
        description = (kind.extra_json_schema or {})["description"]
        value = json.dumps(getattr(rules, key))
        lines += ["", f"# {description} ({_allowed(kind.type)}).", f"{key} = {value}"]
    return "\n".join(lines) + "\n"


def preset(name: str, role: str = "preset") -> Rules:
    """The preset of this name, in any letter case."""
    folded = name.strip().lower()
    if folded not in PRESETS:
        raise RulesError(
            f"There is no {role} called {name[:40]!r}.{nearest(folded, PRESETS)} "
            f"The presets are {', '.join(PRESETS)}."
        )
    return PRESETS[folded]


def _settings(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        raise RulesError(f"a rule file may be at most {MAX_BYTES // 1024} KiB.")
    document = parse_toml(data, 'decks = 2, double = "9-11"')
    settings: dict[str, Any] = {}
    for written, value in document.items():
        key = folded_key(written)
        if key != "base" and key not in KEYS:
            if isinstance(value, dict):
                raise RulesError(f"{written[:40]!r} is a section. Put every rule outside one.")
            raise RulesError(
                f"unknown key {written[:40]!r}.{nearest(key, ['base', *KEYS])} "
                "`blackjack rules casino` prints every key."
            )
        if key in settings:
            raise RulesError(f"{key} is set twice. Keep one.")
        settings[key] = value
    return settings


def _checked(key: str, value: object) -> Any:
    with contextlib.suppress(ValueError, ArithmeticError, LookupError):
        typed = _coerced(key, as_written(value).strip().lower())
        return getattr(msgspec.convert({key: typed}, Rules), key)
    raise RulesError(f"{key} cannot be {as_shown(value)}. It must be {_allowed(KEYS[key].type)}.")


def _coerced(key: str, text: str) -> object:
    if key == "blackjack_pays":
        payouts = {Fraction(tenths, 10): name for name, tenths in NATURAL_PAYS_TENTHS.items()}
        won, *staked = re.split(r":|/|to", text, maxsplit=1)
        return payouts[plain_number(won) / plain_number(staked[0] if staked else "1")]
    match KEYS[key].type:
        case inspect.BoolType():
            return _BOOLEANS[text]
        case inspect.IntType():
            return whole_number(text)
        case inspect.FloatType():
            return float(
                plain_number(text[:-1]) / 100 if text.endswith("%") else plain_number(text)
            )
        case inspect.LiteralType(values=words):
            if _BOOLEANS.get(text) is False:
                return 0 if 0 in words else "never"
            return whole_number(text) if isinstance(words[0], int) else text.replace(" ", "")
        case other:
            raise NotImplementedError(other)


def _consistent(rules: Rules) -> Rules:
    if rules.game == "duel":
        rules = msgspec.structs.replace(rules, betting=False)
    if not rules.betting:
        return rules
    early = rules.early_surrender != "never"
    if early and not rules.surrender:
        raise RulesError(
            f'early_surrender = "{rules.early_surrender}" needs surrender = true. '
            'Set that, or early_surrender = "never".'
        )
    if rules.surrender and not (rules.hole_card or early):
        raise RulesError(
            "surrender = true needs hole_card = true, as it comes after the dealer's peek. "
            "Set surrender = false, keep the hole card, or allow early_surrender."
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
            return either(json.dumps(value) for value in kind.values)
        case _:
            return "true or false"
