"""The entry point: finds the command, and turns whatever goes wrong into a plain line."""

import contextlib
import gc
import importlib
import io
import logging
import os
import sys

import click

from upcard_client.cli.base import examples_text, options_everywhere, say

COMMANDS = {
    "play": "hosting",
    "host": "hosting",
    "serve": "hosting",
    "join": "joining",
    "watch": "joining",
    "bot": "bot",
    "tables": "tables",
    "admin": "admin",
    "rules": "rules",
    "guess": "guess",
    "history": "history",
    "stats": "stats",
    "verify": "verify",
    "odds": "odds",
    "chart": "chart",
    "review": "review",
    "simulate": "simulate",
}
"""Each command, in the order of the help, and the module that has a function of its name."""

DEBUG_VARIABLE = "BLACKJACK_DEBUG"
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
"""At Python's default of 700, collecting during the imports delays the first screen."""


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"{__package__}.{COMMANDS[cmd_name]}")
        found: click.Command = getattr(module, cmd_name)
        return found

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            for near in get_close_matches(args[0].lower(), [*COMMANDS, "--help"], 1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {near}?")
        return super().resolve_command(ctx, args)


@click.group(
    cls=_LazyGroup,
    invoke_without_command=True,
    epilog=examples_text(("", "host --rules casino", "join 192.168.1.20", "play --help")),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@options_everywhere
@click.pass_context
def blackjack(context: click.Context) -> None:
    """Blackjack at a shared table, in the terminal. With no command, the start screen."""
    if context.invoked_subcommand is None:
        from upcard_client.cli.start import start

        start(context)


def main() -> None:
    """Run the command line, and exit with its status."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    if not os.environ.get(DEBUG_VARIABLE):  # or a library's logged traceback would reach the user
        logging.getLogger().addHandler(logging.NullHandler())
    sys.exit(_run())


def _run() -> int:
    try:
        status = blackjack.main(prog_name="blackjack", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        lines = error.format_message().splitlines()
        if isinstance(error, click.UsageError):
            lines.append(f"See: {error.ctx.command_path if error.ctx else 'blackjack'} --help")
        say(*lines, err=True)
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        return 130
    except BrokenPipeError:
        with contextlib.suppress(OSError):  # or Python complains again as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        if os.environ.get(DEBUG_VARIABLE):
            raise
        if isinstance(error, OSError) and error.filename:
            advice = "Check that path, or choose another data folder with --data."
            say(f"Cannot use {error.filename}: {error.strerror}.", advice, err=True)
        else:
            advice = f"Run it again with {DEBUG_VARIABLE}=1 for the details, and report them."
            say(f"Upcard hit a fault: {type(error).__name__}: {error}", advice, err=True)
        return 1
    return status if isinstance(status, int) else 0
