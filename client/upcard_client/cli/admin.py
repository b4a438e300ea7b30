"""`admin`: the host's controls for a running server, authorised by the key in its data folder."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import click
import msgspec

from upcard_client.cli.base import Decorator, command, format_options, group, json_option, stacked
from upcard_client.cli.event_loop import run
from upcard_client.cli.options import RulesType, table_option
from upcard_client.host.admin_keys import host_link, send_control
from upcard_client.host.standings import COLUMNS, standings_facts, standings_rows
from upcard_client.output.csv_output import print_records
from upcard_client.output.errors import WrongUsage
from upcard_client.output.printing import print_json, say
from upcard_client.output.qr import print_qr
from upcard_client.output.standings import party_standings
from upcard_client.session.invitation import host_link_words
from upcard_client.storage.rule_files import NamedRules
from upcard_protocol import commands
from upcard_protocol.messages import Claims, Notice, Party
from upcard_protocol.rules import MAX_SEATS, MAX_SECONDS
from upcard_protocol.text import printable
from upcard_protocol.tournament import MAX_TOURNAMENT_HANDS

_NAME_COMMANDS: dict[str, tuple[Callable[[str], commands.Control], str]] = {
    "skip": (commands.Skip, "Answer for a player as the clock would, and sit them out."),
    "sit-out": (commands.SitOutPlayer, "Sit a player out, after any hand that they hold."),
    "remove": (commands.Remove, "Put a player off the server for five minutes."),
    "release": (commands.Release, "Free a name whose token is lost. It keeps its chips."),
    "allow": (partial(commands.AnswerClaim, allow=True), "Give a name to the device that asked."),
    "deny": (partial(commands.AnswerClaim, allow=False), "Turn down a request for a name."),
}
_SECONDS = click.IntRange(0, MAX_SECONDS)
_port_option = click.option(
    "--port", type=int, metavar="N", help="Which server, if several use the folder."
)
_server_options = stacked(_port_option, json_option)
_table_options = stacked(table_option("One table; by default, all."), _server_options)


@group("admin pause", "admin rules friday.toml", "admin skip ada")
def admin(context: click.Context) -> None:
    """Control a server that is running from this data folder."""
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def _subcommand(*examples: str, **settings: Any) -> Decorator:
    return stacked(admin.add_command, command(*examples, **settings))


@_subcommand("admin start")
@_table_options
def start(**given: Any) -> None:
    """Deal now, however few have come."""
    _send(commands.Start(), **given)


@_subcommand("admin close")
@_server_options
def close(**given: Any) -> None:
    """End the evening. The server runs on, for the next."""
    _send(commands.Close(), **given)


@_subcommand("admin pause --table casino")
@_table_options
def pause(**given: Any) -> None:
    """Stop play and the clocks."""
    _send(commands.Pause(True), **given)


@_subcommand("admin resume")
@_table_options
def resume(**given: Any) -> None:
    """Go on after a pause, with fresh clocks."""
    _send(commands.Pause(False), **given)


@_subcommand("admin clocks --turn 15 --bet 10")
@click.option("--turn", type=_SECONDS, metavar="SECONDS", help="Time to move; 0 is no clock.")
@click.option("--bet", type=_SECONDS, metavar="SECONDS", help="Time to bet; 0 is no clock.")
@_table_options
def clocks(turn: int | None, bet: int | None, **given: Any) -> None:
    """Change the clocks."""
    if turn is None and bet is None:
        raise WrongUsage("Say which clock to set: --turn SECONDS, --bet SECONDS, or both.")
    _send(commands.SetClocks(turn, bet), **given)


@_subcommand("admin bots 3", "admin bots 0")
@click.argument("count", type=click.IntRange(0, MAX_SEATS))
@_table_options
def bots(count: int, **given: Any) -> None:
    """Add or remove bots, so that there are COUNT."""
    _send(commands.SetBots(count), **given)


@_subcommand("admin match 20")
@click.argument("rounds", type=click.IntRange(0, commands.MAX_MATCH_ROUNDS))
@_table_options
def match(rounds: int, **given: Any) -> None:
    """Start a match of ROUNDS; 0 goes back to free play."""
    _send(commands.SetMatch(rounds), **given)


@_subcommand("admin tournament 10")
@click.argument("hands", type=click.IntRange(0, MAX_TOURNAMENT_HANDS))
@_table_options
def tournament(hands: int, **given: Any) -> None:
    """Start a tournament with HANDS a stage; 0 calls it off."""
    _send(commands.SetTournament(hands), **given)


@_subcommand("admin rules european", "admin rules friday.toml --table casino")
@click.argument("house_rules", type=RulesType(), metavar="NAME|FILE")
@_table_options
def rules(house_rules: NamedRules, **given: Any) -> None:
    """Change the rules from the next round. Seats and chips stay."""
    _send(commands.SetRules(house_rules.rules), **given)


@_subcommand("admin move ada casino-2")
@click.argument("name")
@click.argument("table")
@_server_options
def move(name: str, table: str, **given: Any) -> None:
    """Seat a player at another table, between rounds."""
    _send(commands.MovePlayer(_named(name), _named(table)), **given)


@_subcommand("admin link")
@_server_options
def link(port: int | None, as_json: bool) -> None:
    """Print an address that gives one browser the host's controls."""
    url, seconds = run(host_link(port))
    if as_json:
        print_json({"url": url, "seconds": seconds})
        return
    say(url)
    print_qr(url, sys.stdout)
    say(host_link_words(seconds), err=True)


@_subcommand("admin standings", "admin standings --excel > class.csv")
@table_option("Whose party; by default, the first table's.")
@_port_option
@format_options("Print CSV: a row for each player.")
def standings(
    table: str | None, port: int | None, as_json: bool, as_csv: bool, excel: bool
) -> None:
    """Show everybody's place in the evening, match and tournament."""
    party = run(send_control(commands.ShowParty(), Party, port, table))
    if party.ending:  # A closed evening's result stands until the next begins.
        party = msgspec.structs.replace(
            party, evening=party.ending.standings, unit=party.ending.unit
        )
    if as_json:
        print_json(standings_facts(party))
    elif as_csv:
        print_records(standings_rows(party), COLUMNS, excel)
    else:
        say(*party_standings(party))


@_subcommand("admin requests")
@_server_options
def requests(port: int | None, as_json: bool) -> None:
    """List those who ask for their name on a new device."""
    claims = run(send_control(commands.ListClaims(), Claims, port)).claims
    if as_json:
        print_json({"requests": [msgspec.structs.asdict(claim) for claim in claims]})
        return
    for claim in claims:
        warning = f", though {claim.name} is connected now" if claim.connected else ""
        say(f"{claim.name}: asked for from {claim.address}{warning}")
    say("Answer with `blackjack admin allow NAME`, or `deny`." if claims else "Nobody is asking.")


def _add_name_command(word: str, control: Callable[[str], commands.Control], purpose: str) -> None:
    @_subcommand(f"admin {word} ada", name=word, help=purpose)
    @click.argument("name")
    @_server_options
    def send(name: str, **given: Any) -> None:
        _send(control(_named(name)), **given)


for _word, (_control, _purpose) in _NAME_COMMANDS.items():
    _add_name_command(_word, _control, _purpose)


def _named(typed: str) -> str:
    return printable(typed)[:100]


def _send(
    control: commands.Control, port: int | None, as_json: bool, table: str | None = None
) -> None:
    news = run(send_control(control, Notice, port, table)).text
    if as_json:
        print_json({"result": news})
    else:
        say(news)
