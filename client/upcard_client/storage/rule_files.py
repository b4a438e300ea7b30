"""Finds the house rules that somebody named: a preset, or a file."""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from upcard_client.storage.folders import typed_path
from upcard_protocol.rules import PRESETS, Rules
from upcard_protocol.text import printable


@dataclass(frozen=True)
class NamedRules:
    """A rule set, and the name that its table gets."""

    name: str
    rules: Rules

    def with_decks(self, decks: int | None) -> Rules:
        """The rules, with `--decks` applied if it was given."""
        return replace(self.rules, decks=decks or self.rules.decks)


def load_rules(name_or_file: str) -> NamedRules:
    """The preset of this name, or else the rules in this file. Raises `RulesError`."""
    if (name := name_or_file.strip().lower()) in PRESETS:
        return NamedRules(name, PRESETS[name])
    from upcard_protocol.rule_file import MAX_BYTES, RulesError, parse_rules, preset

    path = typed_path(name_or_file)
    try:
        if not path.exists() and Path(f"{path}.toml").is_file():
            path = Path(f"{path}.toml")
        if not (path.exists() or path.suffix or len(path.parts) > 1):
            return NamedRules(name, preset(name_or_file))
        with path.open("rb") as file:
            rules = parse_rules(file.read(MAX_BYTES + 1), name_or_file)
    except OSError as error:
        advice = "Check the path, or name a preset: `blackjack rules` lists them."
        raise RulesError(f"Cannot read {name_or_file}: {error.strerror}.\n{advice}") from None
    return NamedRules(printable(path.stem)[:40], rules)
