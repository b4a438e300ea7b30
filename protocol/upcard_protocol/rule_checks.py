"""Checks that a `Rules` can be played, with messages that say what to change."""

import json
import reprlib
from typing import Any

import msgspec
from msgspec import inspect

from upcard_protocol.rules import GAMES, PRESETS, Rules
from upcard_protocol.text import either, suggestion

KEYS = {
    field.name: field.type
    for field in inspect.type_info(Rules).fields  # type: ignore[attr-defined]
    if isinstance(field.type, inspect.Metadata)
}
"""Each key that a file or a form may set, with its description and range."""


class RulesError(ValueError):
    """A rule set cannot be used. The message names the key and what is allowed."""


def checked_rules(rules: Rules) -> Rules:
    """The rules, with each value in its key's own type. Raises `RulesError` if any is wrong."""
    if not isinstance(rules, Rules):
        raise RulesError(f"Rules were expected, not {reprlib.repr(rules)}.")
    if rules.game not in GAMES:
        raise RulesError(f"game cannot be {rules.game!r}. It must be {either(GAMES)}.")
    if rules.unknown:
        raise RulesError("These rules are from a later version of Upcard. Upgrade to use them.")
    checked = {key: checked_value(key, getattr(rules, key)) for key in KEYS}
    return _consistent(Rules(rules.game, **checked))


def checked_value(key: str, value: object) -> Any:
    """The value in this key's own type. Raises `RulesError` if the key may not have it."""
    try:
        # By way of text, so that numpy's numbers, and 6.0 for 6, pass too.
        return getattr(msgspec.convert({key: str(value).lower()}, Rules, strict=False), key)
    except ValueError:
        shown = reprlib.repr(value)
        raise RulesError(f"{key} cannot be {shown}. It must be {allowed_values(key)}.") from None


def rules_of_play(rules: Rules) -> Rules:
    """These rules, with the default for each key that cannot change the best play or the edge."""
    keys = (key for key, kind in KEYS.items() if (kind.extra or {}).get("changes_play", True))
    return Rules(rules.game, **{key: getattr(rules, key) for key in keys})


def preset(name: str, role: str = "preset") -> Rules:
    """The preset of this name, in any letter case."""
    folded = name.strip().lower()
    if folded not in PRESETS:
        raise RulesError(
            f"There is no {role} called {name[:40]!r}.{suggestion(folded, PRESETS)} "
            f"The presets are {', '.join(PRESETS)}."
        )
    return PRESETS[folded]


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


def allowed_values(key: str) -> str:
    """What a key may be set to, in words."""
    match kind := KEYS[key].type:
        case inspect.IntType():
            return f"a whole number from {kind.ge} to {kind.le}"
        case inspect.FloatType():
            return f"a number from {kind.ge:g} to {kind.le:g}"
        case inspect.LiteralType():
            return either(json.dumps(value) for value in kind.values)
        case _:
            return "true or false"
