"""The options that several commands share, and the values that they gather into."""

import dataclasses
import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import click
from click.shell_completion import CompletionItem
from msgspec.structs import replace

from upcard_client.address import Address, AddressError
from upcard_client.cli.base import Decorator, WrongUsage, stacked
from upcard_client.folders import typed_path
from upcard_protocol import DEFAULT_PORT
from upcard_protocol.commands import MOST_MATCH_ROUNDS, MOST_ROUNDS
from upcard_protocol.rules import DEFAULT_PRESET, MOST_SEATS, PRESETS, Rules
from upcard_protocol.text import checked_name, printable

PASSWORD_VARIABLE = "BLACKJACK_PASSWORD"
ASK_FOR_PASSWORD = "\0"
"""What `--password` with no value stands for; no command line can hold it."""

_MOST_TABLE_LENGTH = 100
_FILE = click.Path(exists=True, dir_okay=False)


class Gathered:
    """A dataclass whose fields are options."""

    @classmethod
    def of(cls, options: dict[str, Any]) -> Self:
        """Pick this class's fields out of a command's options."""
        names = {field.name for field in dataclasses.fields(cls)}  # type: ignore[arg-type]
        return cls(**{name: value for name, value in options.items() if name in names})


@dataclass(frozen=True)
class NamedRules:
    """A rule set, and the name that its table gets."""

    name: str
    rules: Rules

    def with_decks(self, decks: int | None) -> Rules:
        """The rules, with `--decks` applied if it was given."""
        return replace(self.rules, decks=decks or self.rules.decks)


class RulesType(click.ParamType):  # type: ignore[type-arg]
    """A preset's name, or a TOML file."""

    name = "NAME|FILE"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        """Load the rules."""
        return value if isinstance(value, NamedRules) else load_rules(value)

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        """Offer the presets that fit, or else files."""
        presets = [CompletionItem(name) for name in PRESETS if name.startswith(incomplete)]
        return presets or [CompletionItem(incomplete, type="file")]


def load_rules(name_or_file: str) -> NamedRules:
    """The preset of this name, or else the rules in this file."""
    if (name := name_or_file.strip().lower()) in PRESETS:
        return NamedRules(name, PRESETS[name])
    from upcard_protocol.rule_file import MOST_BYTES, RulesError, parse_rules, preset

    path = typed_path(name_or_file)
    try:
        if not path.exists() and Path(f"{path}.toml").is_file():
            path = Path(f"{path}.toml")
        if not (path.exists() or path.suffix or len(path.parts) > 1):
            return NamedRules(name, preset(name_or_file))
        with path.open("rb") as file:
            rules = parse_rules(file.read(MOST_BYTES + 1), name_or_file)
    except RulesError as error:
        raise WrongUsage(str(error)) from None
    except OSError as error:
        advice = "Check the path, or name a preset: `blackjack rules` lists them."
        raise WrongUsage(f"Cannot read {name_or_file}: {error.strerror}.\n{advice}") from None
    return NamedRules(printable(path.stem)[:40], rules)


def _parsed_address(_context: click.Context, _param: click.Parameter, text: str | None) -> Any:
    try:
        return None if text is None else Address.parse(text)
    except AddressError as error:
        raise WrongUsage(str(error)) from None


def _checked_name(_context: click.Context, _param: click.Parameter, name: str | None) -> Any:
    try:
        return None if name is None else checked_name(name)
    except ValueError as error:
        raise WrongUsage(f"--name: {error}") from None


def _checked_table(_context: click.Context, _param: click.Parameter, name: str | None) -> Any:
    if name is not None and (name != printable(name) or len(name) > _MOST_TABLE_LENGTH):
        raise WrongUsage("--table: no table has such a name. `blackjack tables` lists them.")
    return name


def table_option(help_text: str) -> Decorator:
    """`--table`, which names one table."""
    return click.option("--table", metavar="NAME", callback=_checked_table, help=help_text)


def rules_option(default: str) -> Decorator:
    """`--rules`, for a command that takes one rule set."""
    return click.option(
        "--rules", type=RulesType(), default=default, show_default=True, help="House rules."
    )


def _number(flag: str, least: int, most: int, help_text: str, **more: Any) -> Decorator:
    return click.option(flag, type=click.IntRange(least, most), metavar="N", help=help_text, **more)


address_argument = click.argument("address", required=False, callback=_parsed_address)
decks_option = _number("--decks", 1, 8, "Override the rules' number of decks.")


@dataclass(frozen=True)
class TableOptions(Gathered):
    """How the tables are set up."""

    rules: tuple[NamedRules, ...] = ()
    decks: int | None = None
    bots: int = 0
    pace: str | None = None
    wait_for: int = 0
    seed: int | None = None
    cards: str | None = None
    match: int | None = None
    tables: int = 1

    @property
    def practice(self) -> bool:
        """Whether the cards are set in advance."""
        return self.seed is not None or self.cards is not None


table_options = stacked(
    click.option(
        "--rules",
        type=RulesType(),
        multiple=True,
        default=[DEFAULT_PRESET],
        help=f"A preset ({', '.join(PRESETS)}) or a TOML file. Repeat it for more tables.",
    ),
    decks_option,
    _number("--bots", 0, MOST_SEATS, "Seats for the table's own bots.", default=0),
    click.option(
        "--pace",
        type=click.Choice(["instant", "fast", "normal"], case_sensitive=False),
        help="The pauses between cards and after results.",
    ),
    _number("--wait-for", 0, MOST_SEATS, "Deal first once N seats are taken.", default=0),
    _number("--match", 1, MOST_MATCH_ROUNDS, "Play a match of N rounds."),
    click.option("--seed", type=int, metavar="N", help="Repeatable cards; a practice table."),
    click.option("--cards", metavar='"AS TD 7"', help="Deal these cards first; a practice table."),
)


@dataclass(frozen=True)
class ServerOptions(Gathered):
    """How the server listens."""

    bind: str | None = None
    port: int = DEFAULT_PORT
    password: str | None = None
    tls_cert: str | None = None
    tls_key: str | None = None
    no_guest_tables: bool = False


def _password_option(help_text: str) -> Decorator:
    return click.option(
        "--password",
        is_flag=False,
        flag_value=ASK_FOR_PASSWORD,
        envvar=PASSWORD_VARIABLE,
        metavar="[TEXT]",
        callback=_prompted_password,
        help=f"{help_text} With no value it is asked for; or set {PASSWORD_VARIABLE}.",
    )


def _prompted_password(context: click.Context, _param: click.Parameter, given: str | None) -> Any:
    if given == ASK_FOR_PASSWORD and not context.resilient_parsing:
        given = click.prompt("Password", hide_input=True, err=True)
    if given is not None and not (given.isprintable() and 0 < len(given) <= 256):
        raise WrongUsage("A password has 1 to 256 printable characters. Choose another.")
    return given


server_options = stacked(
    click.option("--bind", metavar="ADDR", help="Listen on this address only."),
    _number(
        "--port", 0, 65535, "The port; 0 is any free one.", default=DEFAULT_PORT, show_default=True
    ),
    _number("--tables", 1, 5000, "Copies of each table.", default=1),
    _password_option("Guests must know this."),
    click.option("--tls-cert", type=_FILE, help="Serve wss:// with this PEM certificate."),
    click.option("--tls-key", type=_FILE, help="The certificate's PEM key."),
    click.option("--no-guest-tables", is_flag=True, help="Do not let guests open tables."),
)


@dataclass(frozen=True)
class PlayerOptions(Gathered):
    """Who we are, where we sit, and how the table is shown."""

    name: str | None = None
    table: str | None = None
    seat: int | None = None
    rounds: int | None = None
    plain: bool = False
    as_json: bool = False
    ascii: bool | None = None
    four_colour: bool | None = None
    bell: bool | None = None
    training: bool | None = None
    password: str | None = None
    tls_ca: str | None = None


player_options = stacked(
    click.option("--name", callback=_checked_name, help="Your name at the table."),
    table_option("The table; by default, the first with room."),
    _number("--seat", 1, MOST_SEATS, "The seat."),
    _number("--rounds", 1, MOST_ROUNDS, "Leave after N rounds."),
    click.option("--plain", is_flag=True, help="Line mode, which is automatic off a terminal."),
    click.option("--json", "as_json", is_flag=True, help="Print a record of each round."),
)
display_options = stacked(
    click.option("--train/--no-train", "training", default=None, help="The coach speaks up."),
    click.option("--ascii/--no-ascii", default=None, help="Draw without Unicode."),
    click.option("--four-colour/--two-colour", default=None, help="A colour for each suit."),
    click.option("--bell/--no-bell", default=None, help="Ring when it is your turn."),
)
tls_ca_option = click.option("--tls-ca", type=_FILE, help="Trust this PEM certificate for wss://.")
guest_options = stacked(_password_option("The server's password."), tls_ca_option)


def trusting(certificate: str | None, check_hostname: bool = True) -> ssl.SSLContext | None:
    """TLS settings that trust this certificate alone; None leaves the system's."""
    if certificate is None:
        return None
    try:
        context = ssl.create_default_context(cafile=certificate)
    except (OSError, ValueError):
        raise WrongUsage(f"{certificate} is not a PEM certificate. Ask the host for it.") from None
    context.verify_flags = ssl.VERIFY_X509_PARTIAL_CHAIN
    context.check_hostname = check_hostname
    return context
