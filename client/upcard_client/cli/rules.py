"""`rules`: the presets, and any rule set as a file to start from."""

import click
import msgspec

from upcard_client.cli.base import command, json_option
from upcard_client.cli.options import RulesType
from upcard_client.output.printing import print_json, say
from upcard_client.storage.rule_files import NamedRules, format_rules
from upcard_protocol.rules import PRESET_BLURBS, PRESETS


@command("rules", "rules casino > ours.toml")
@click.argument("chosen", metavar="[NAME|FILE]", type=RulesType(), required=False)
@json_option
def rules(chosen: NamedRules | None, as_json: bool) -> None:
    """List the presets, or print one rule set as TOML."""
    if chosen and as_json:
        print_json(msgspec.structs.asdict(chosen.rules))
    elif chosen:
        say(*format_rules(chosen.rules).splitlines())
    elif as_json:
        print_json({name: msgspec.structs.asdict(preset) for name, preset in PRESETS.items()})
    else:
        say(*(f"{name:10}{blurb}" for name, blurb in PRESET_BLURBS.items()))
        say(
            "",
            "For your own: blackjack rules casino > ours.toml, edit it, and use --rules ours.toml",
        )
