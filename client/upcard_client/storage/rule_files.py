"""House rules as a TOML file, and finding the rules that somebody named: a preset, or a file."""

import contextlib
import json
import os
import re
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from msgspec import inspect
from msgspec.structs import replace

from upcard_client.storage.folders import typed_path
from upcard_client.storage.text_files import FileError, read_text
from upcard_client.storage.toml_files import as_shown, folded_value, parse_settings
from upcard_protocol.rule_checks import (
    KEYS,
    RulesError,
    allowed_values,
    checked_rules,
    checked_value,
    preset,
)
from upcard_protocol.rules import NATURAL_PAYS_TENTHS, PRESETS, Rules
from upcard_protocol.text import either, printable, suggestion

MAX_BYTES = 64 * 1024

_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True}
_BOOLEANS |= {"false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class NamedRules:
    """A rule set, and the name that its table gets."""

    name: str
    rules: Rules

    @property
    def description(self) -> str:
        """The name and a summary of the rules, for a report's title."""
        return f"{self.name}: {', '.join(self.rules.summary())}"

    def with_decks(self, decks: int | None) -> Rules:
        return replace(self.rules, decks=decks or self.rules.decks)


def load_rules(name_or_file: str) -> NamedRules:
    """The preset of this name, or else the rules in this file. Raises `RulesError`."""
    if (name := name_or_file.strip().lower()) in PRESETS:
        return NamedRules(name, PRESETS[name])
    path = typed_path(name_or_file)
    if not os.path.lexists(path) and os.path.lexists(f"{path}.toml"):
        path = Path(f"{path}.toml")
    if not os.path.lexists(path):
        if not path.suffix and len(path.parts) <= 1:
            return NamedRules(name, preset(name_or_file))  # raises, and suggests a preset
        advice = "Check the path, or name a preset: `blackjack rules` lists them."
        raise RulesError(f"Cannot read {name_or_file}: there is no such file.\n{advice}")
    try:
        return NamedRules(printable(path.stem)[:40], parse_rules(read_text(path, MAX_BYTES)))
    except (FileError, RulesError) as error:
        raise RulesError(f"{name_or_file}: {error}") from None


def parse_rules(text: str) -> Rules:
    """The rules in a file's text. Raises `FileError` or `RulesError`."""
    settings = parse_settings(text, 'decks = 2, double = "9-11"')
    rules = preset(folded_value(settings.pop("base", "casino")), "base")
    for key, value in settings.items():
        if key in KEYS:
            rules = with_key(rules, key, value)
        elif isinstance(value, dict):
            raise RulesError(f"{key[:40]!r} is a section. Put every rule outside one.")
        else:
            raise RulesError(
                f"unknown key {key[:40]!r}.{suggestion(key, ['base', *KEYS])} "
                "`blackjack rules casino` prints every key."
            )
    return checked_rules(rules)


def with_key(rules: Rules, key: str, written: object) -> Rules:
    """These rules with one key set as a file would set it, whether or not the others agree."""
    with contextlib.suppress(ValueError, ArithmeticError, LookupError):
        return replace(rules, **{key: checked_value(key, _parse_value(key, folded_value(written)))})
    raise RulesError(f"{key} cannot be {as_shown(written)}. It must be {allowed_values(key)}.")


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
        lines += ["", f"# {description} ({allowed_values(key)}).", f"{key} = {value}"]
    return "\n".join(lines) + "\n"


def _parse_value(key: str, text: str) -> Any:
    if key == "blackjack_pays":
        payouts = {Fraction(tenths, 10): name for name, tenths in NATURAL_PAYS_TENTHS.items()}
        won, *staked = re.split(r":|/|to", text, maxsplit=1)
        return payouts[_number(won) / _number(staked[0] if staked else "1")]
    match KEYS[key].type:
        case inspect.BoolType():
            return _BOOLEANS[text]
        case inspect.FloatType():
            return float(_number(text[:-1]) / 100 if text.endswith("%") else _number(text))
        case inspect.LiteralType(values=choices) if _BOOLEANS.get(text) is False:
            return 0 if 0 in choices else "never"
        case inspect.LiteralType(values=(str(), *_)):
            return text.replace(" ", "")
    # A whole number. "1.000" is a thousand in much of the world, so it is never taken for one.
    return int(re.sub(r"\.00?$", "", text))


def _number(text: str) -> Fraction:
    """A number with no sign or exponent. Raises `ValueError` for anything else."""
    if not re.fullmatch(r"\d*\.?\d+", text.strip()):
        raise ValueError(text)
    return Fraction(text)
