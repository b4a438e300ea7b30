"""The options that several commands share."""

import functools
import glob
import inspect
import ipaddress
from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.shell_completion import CompletionItem

from upcard_client.cli.base import Decorator, stacked
from upcard_client.net.address import Address
from upcard_client.output.errors import WrongUsage
from upcard_client.storage.folders import typed_path
from upcard_client.storage.rule_files import NamedRules, load_rules
from upcard_protocol import DEFAULT_PORT
from upcard_protocol.commands import MAX_MATCH_ROUNDS, MAX_ROUNDS
from upcard_protocol.rule_checks import RulesError
from upcard_protocol.rules import DEFAULT_PRESET, MAX_SEATS, PRESETS
from upcard_protocol.text import checked_name, printable
from upcard_protocol.tournament import MAX_TOURNAMENT_HANDS

if TYPE_CHECKING:
    from upcard_client.study.plans.plan import Plan
    from upcard_client.study.review.standards import Standard


PASSWORD_VARIABLE = "BLACKJACK_PASSWORD"
ASK_FOR_PASSWORD = "\0"
"""What `--password` with no value stands for; no command line can hold it."""

_Options = TypeVar("_Options")
_MAX_TABLE_LENGTH = 100
_DAYS_AGO = {"today": 0, "yesterday": 1}


class _ExistingFile(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(str(typed_path(value)), param, ctx)


_FILE = _ExistingFile(exists=True, dir_okay=False)


def gather(kind: type[_Options], given: dict[str, Any]) -> _Options:
    """Make a dataclass from those of a command's options that are its fields."""
    fields = inspect.signature(kind).parameters
    return kind(**{name: value for name, value in given.items() if name in fields})


class RulesType(click.ParamType):  # type: ignore[type-arg]
    """A preset's name, or a TOML file."""

    name = "NAME|FILE"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return value if isinstance(value, NamedRules) else load_rules(value)
        except RulesError as error:
            raise WrongUsage(str(error)) from None

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        """Offer the presets that fit, or else files."""
        presets = [CompletionItem(name) for name in PRESETS if name.startswith(incomplete)]
        return presets or [CompletionItem(incomplete, type="file")]


def _parsed_by(parse: Callable[[str], object], label: str = "") -> Callable[..., object]:
    """A callback that parses an option's value, or each of them. A `ValueError` is wrong usage."""

    def callback(_context: click.Context, _param: click.Parameter, given: Any) -> object:
        try:
            if isinstance(given, tuple):
                return tuple(map(parse, given))
            return None if given is None else parse(given)
        except ValueError as error:
            raise WrongUsage(f"{label}{error}") from None

    return callback


def _ip_address(text: str) -> str:
    try:
        return str(ipaddress.ip_address(text))
    except ValueError:
        raise ValueError("--trusted-proxy takes an IP address, such as 127.0.0.1.") from None


def _local_time(text: str) -> datetime:
    if (word := text.strip().lower()) in _DAYS_AGO:
        text = str(date.today() - timedelta(days=_DAYS_AGO[word]))
    try:
        moment = datetime.fromisoformat(text.strip())
        # Windows knows no local time before 1970, and no round is older.
        return (moment if moment.year > 1970 else datetime(1971, 1, 1)).astimezone()
    except (ValueError, OverflowError, OSError):
        advice = 'Put the year first: 2026-12-24, or "2026-12-24 18:30".'
        raise ValueError(f"--since: {text[:40]!r} is not a date. {advice}") from None


def _existing_table(name: str) -> str:
    if name != printable(name) or len(name) > _MAX_TABLE_LENGTH:
        raise ValueError("--table: no table has such a name. `blackjack tables` lists them.")
    return name


def _new_table(name: str) -> str:
    if not (name == printable(name).strip() and 0 < len(name) <= 48):
        raise ValueError("--table-name takes 1 to 48 printable characters.")
    return name


def expand_wildcards(
    _context: click.Context, _param: click.Parameter, names: tuple[str, ...]
) -> Any:
    """A callback for a list of files: Windows' shells leave `*.py` for the program to expand."""

    def matches(name: str) -> list[str]:
        path = typed_path(name)
        return [] if path.exists() else sorted(glob.glob(str(path), recursive=True))  # noqa: PTH207

    return tuple(found for name in names for found in matches(name) or [name])


def table_option(help_text: str) -> Decorator:
    return click.option(
        "--table", metavar="NAME", callback=_parsed_by(_existing_table), help=help_text
    )


def number(flag: str, least: int, most: int, help_text: str, **more: Any) -> Decorator:
    return click.option(flag, type=click.IntRange(least, most), metavar="N", help=help_text, **more)


def _plan(context: click.Context, option: click.Parameter, name: str | None) -> "Plan | None":
    if name is None:
        return None
    from upcard_client.study.plans.built_in import PLANS
    from upcard_client.study.plans.loading import SUFFIXES, plan_named

    if name.lower() not in PLANS and not name.lower().endswith(SUFFIXES):
        choices = option.make_metavar(context).replace("|", ", ")
        raise WrongUsage(f"{option.opts[0]} cannot be {name[:40]!r}. Choose from: {choices}.")
    return plan_named(name)


def _standard(
    context: click.Context, option: click.Parameter, name: str | None
) -> "Standard | None":
    if name is None:
        return None
    from upcard_client.study.review.standards import CHART, EXACT, Standard

    if fixed := {"chart": CHART, "exact": EXACT}.get(name.lower()):
        return fixed
    plan = _plan(context, option, name)
    return Standard("your plan", plan) if plan else None


against_option = click.option(
    "--against",
    metavar="chart|exact|hi-lo|FILE.toml",
    callback=_standard,
    help="What counts as a mistake: the chart (the default), the exact odds, or a plan.",
)
plan_option = click.option(
    "--plan",
    metavar="hi-lo|FILE.toml|FILE.csv",
    callback=_plan,
    help="The plan or chart that you are learning.",
)


LEARNING_FLAGS = ("--rules", "--decks", "--plan", "--name", "--data")
"""What `drill` and `progress` must share, to be about the same learner and game."""

address_argument = click.argument("address", required=False, callback=_parsed_by(Address.parse))
decks_option = number("--decks", 1, 8, "Override the rules' number of decks.")


def house_options(function: Callable[..., None]) -> Any:
    """`--rules` and `--decks`, which reach the command together, as `house: NamedRules`."""

    @click.option(
        "--rules", type=RulesType(), default="casino", show_default=True, help="House rules."
    )
    @decks_option
    @functools.wraps(function)
    def run(rules: NamedRules, decks: int | None, **given: Any) -> None:
        function(house=NamedRules(rules.name, rules.with_decks(decks)), **given)

    return run


selection_options = stacked(
    table_option("Only this table."),
    click.option("--name", metavar="NAME", help="Only this player."),
    number("--last", 1, MAX_ROUNDS, "Only the latest N rounds."),
    click.option("--today", is_flag=True, help="Only since midnight."),
    click.option(
        "--since",
        metavar="DATE",
        callback=_parsed_by(_local_time),
        help='Only from this local time on: 2026-12-24, "2026-12-24 18:30" or yesterday.',
    ),
)


table_options = stacked(
    click.option(
        "--rules",
        type=RulesType(),
        multiple=True,
        default=[DEFAULT_PRESET],
        help=f"A preset ({', '.join(PRESETS)}) or a TOML file. Repeat it for more tables.",
    ),
    click.option(
        "--table-name",
        metavar="NAME",
        callback=_parsed_by(_new_table),
        help="Name the first table. Chips belong to a table's name, so this carries them over.",
    ),
    decks_option,
    number("--bots", 0, MAX_SEATS, "Seats for the table's own bots.", default=0),
    click.option(
        "--pace",
        type=click.Choice(["instant", "fast", "normal"], case_sensitive=False),
        help="The pauses between cards and after results.",
    ),
    number("--wait-for", 0, MAX_SEATS, "Deal first once N seats are taken.", default=0),
    number("--match", 1, MAX_MATCH_ROUNDS, "Play a match of N rounds."),
    number("--tournament", 1, MAX_TOURNAMENT_HANDS, "Play a tournament, with N hands a stage."),
    click.option("--seed", type=int, metavar="N", help="Repeatable cards; a practice table."),
    click.option("--cards", metavar='"AS TD 7"', help="Deal these cards first; a practice table."),
)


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
    number(
        "--port", 0, 65535, "The port; 0 is any free one.", default=DEFAULT_PORT, show_default=True
    ),
    number("--tables", 1, 5000, "Copies of each table that are always open.", default=1),
    number(
        "--max-tables",
        1,
        5000,
        "The most copies that open as guests come.",
        default=30,
        show_default=True,
    ),
    number("--entrants", 2, 35_000, "Start the tournament once N have come."),
    _password_option("Guests must know this."),
    click.option("--tls-cert", type=_FILE, help="Serve over TLS with this PEM certificate."),
    click.option("--tls-key", type=_FILE, help="The certificate's PEM key."),
    click.option("--no-guest-tables", is_flag=True, help="Do not let guests open tables."),
    click.option("--no-web", is_flag=True, help="Serve no pages: terminals and bots only."),
    click.option(
        "--public-url",
        "public_urls",
        multiple=True,
        metavar="URL",
        callback=_parsed_by(Address.of_page, "--public-url: "),
        help="Another way in, such as a proxy's. Repeatable; the first goes in the QR code.",
    ),
    click.option(
        "--trusted-proxy",
        "trusted_proxies",
        multiple=True,
        metavar="IP",
        callback=_parsed_by(_ip_address),
        help="Believe this proxy's X-Forwarded-For, for the limits by address.",
    ),
)


player_options = stacked(
    click.option(
        "--name", callback=_parsed_by(checked_name, "--name: "), help="Your name at the table."
    ),
    table_option("The table; by default, the first with room."),
    number("--seat", 1, MAX_SEATS, "The seat."),
    number("--rounds", 1, MAX_ROUNDS, "Leave after N rounds."),
    click.option("--plain", is_flag=True, help="Line mode, which is automatic off a terminal."),
    click.option("--json", "as_json", is_flag=True, help="Print a record of each round."),
)
display_options = stacked(
    click.option("--train/--no-train", "training", default=None, help="The coach speaks up."),
    against_option,
    click.option("--ascii/--no-ascii", default=None, help="Draw without Unicode."),
    click.option("--four-colour/--two-colour", default=None, help="A colour for each suit."),
    click.option("--bell/--no-bell", default=None, help="Ring when it is your turn."),
)
tls_ca_option = click.option("--tls-ca", type=_FILE, help="Trust this PEM certificate for wss://.")
guest_options = stacked(_password_option("The server's password."), tls_ca_option)
