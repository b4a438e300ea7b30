"""What every command shares: `--data`, `--version`, `--json` and examples."""

import functools
import os
from collections.abc import Callable
from typing import Any

import click

from upcard_client.output.errors import WrongUsage
from upcard_client.storage.folders import DATA_VARIABLE

Decorator = Callable[[Any], Any]


def _set_data_folder(_context: click.Context, _option: click.Parameter, folder: str | None) -> None:
    if folder:
        os.environ[DATA_VARIABLE] = folder  # so that worker processes see it too


def stacked(*decorators: Decorator) -> Decorator:
    """Several options as one decorator, listed in this order."""

    def apply(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


_common_options = stacked(
    click.option(
        "--data",
        type=click.Path(file_okay=False),
        metavar="DIR",
        expose_value=False,
        is_eager=True,
        callback=_set_data_folder,
        help=f"The folder for chips, history and tokens (or {DATA_VARIABLE}).",
    ),
    click.version_option(package_name="upcard", message="blackjack (Upcard) %(version)s"),
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def format_options(csv_help: str) -> Decorator:
    """`--json`, `--csv` and `--excel`. The last implies `--csv`, and neither goes with `--json`."""

    def checked(function: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(function)
        def run(as_json: bool, as_csv: bool, excel: bool, **given: Any) -> None:
            if as_json and (as_csv or excel):
                raise WrongUsage("--json and --csv are two formats. Choose one.")
            function(as_json=as_json, as_csv=as_csv or excel, excel=excel, **given)

        return run

    excel_help = "Print CSV with the byte-order mark that Excel needs."
    return stacked(
        json_option,
        click.option("--csv", "as_csv", is_flag=True, help=csv_help),
        click.option("--excel", is_flag=True, help=excel_help),
        checked,
    )


class _NoRepeats(click.Command):
    """Refuses a second value for an option that takes one. Click would drop the first unseen."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        values, _, given = self.make_parser(ctx).parse_args(list(args))
        # `obj` keeps each value as it was typed, including those before the command's name.
        ctx.obj = dict(ctx.obj or {})
        for option in given:
            if isinstance(option, click.Option) and not (option.multiple or option.is_flag):
                flag = option.opts[0]
                if flag in ctx.obj and not ctx.resilient_parsing:
                    ctx.fail(f"{flag} takes one value here, and was given more. Keep one.")
                ctx.obj[flag] = values[option.name or ""]
        return super().parse_args(ctx, args)


class Group(_NoRepeats, click.Group):
    """A command that has commands of its own."""


def suggested(command_line: str, *flags: str) -> str:
    """A command to run next, with whichever of these options the present one was given."""
    for flag, value in click.get_current_context().obj.items():
        if flag in flags:
            command_line += f' {flag} "{value}"' if " " in value else f" {flag} {value}"
    return command_line


def command(*examples: str, **settings: Any) -> Callable[[Any], click.Command]:
    """Make a function a command, with the common options. Its help ends with these examples."""
    make = click.command(cls=_NoRepeats, epilog=_epilog(examples), **settings)
    return stacked(_common_options, make)


def group(*examples: str, cls: type[Group] = Group, **settings: Any) -> Callable[[Any], Group]:
    """As `command`, for a group. Its function also runs when none of its commands is named."""
    make = click.group(cls=cls, epilog=_epilog(examples), invoke_without_command=True, **settings)
    return stacked(make, _common_options, click.pass_context)


def _epilog(examples: tuple[str, ...]) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  blackjack {line}".rstrip() for line in examples)
