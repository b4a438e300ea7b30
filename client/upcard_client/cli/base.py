"""What every command shares: `--data`, `--version`, examples, errors and output."""

import json
import os
from collections.abc import Callable
from typing import Any, TextIO

import click
import msgspec

from upcard_client.folders import DATA_VARIABLE
from upcard_protocol.text import printable

Decorator = Callable[[Any], Any]


class Failure(click.ClickException):
    """A command could not do its job: exit 1. The message says what to do about it."""


class WrongUsage(click.ClickException):
    """The command line or the rules are wrong: exit 2. The message says what to do about it."""

    exit_code = 2


def _set_data_folder(_context: click.Context, _option: click.Parameter, folder: str | None) -> None:
    if folder:
        os.environ[DATA_VARIABLE] = folder  # so that worker processes see it too


def _print_version(context: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        from importlib.metadata import version

        print(f"blackjack (Upcard) {version('upcard')}")
        context.exit()


def stacked(*decorators: Decorator) -> Decorator:
    """Several options as one decorator, listed in this order."""

    def apply(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


options_everywhere = stacked(
    click.option(
        "--data",
        type=click.Path(file_okay=False),
        metavar="DIR",
        expose_value=False,
        is_eager=True,
        callback=_set_data_folder,
        help=f"The folder for chips, history and tokens (or {DATA_VARIABLE}).",
    ),
    click.option(
        "--version",
        is_flag=True,
        expose_value=False,
        is_eager=True,
        callback=_print_version,
        help="Show the version and exit.",
    ),
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def examples_text(examples: tuple[str, ...]) -> str:
    """The end of a command's help."""
    return "\b\nExamples:\n" + "\n".join(f"  blackjack {line}".rstrip() for line in examples)


def command(*examples: str, name: str | None = None) -> Callable[[Any], click.Command]:
    """Make a function a command, with the common options. Its help ends with these examples."""

    def apply(function: Any) -> click.Command:
        made = click.command(name, epilog=examples_text(examples))(function)
        options_everywhere(made)
        return made

    return apply


def say(*lines: str, err: bool = False) -> None:
    """Print lines as text, whatever they hold."""
    for line in lines:
        click.echo(printable(line), err=err)


def print_json(value: object, out: TextIO | None = None) -> None:
    """Print one line of JSON, in ASCII so that no name can steer a terminal."""
    click.echo(json.dumps(msgspec.to_builtins(value)), out)
