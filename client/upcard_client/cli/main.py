"""The entry point: finds the command, and turns whatever goes wrong into a plain line."""

import contextlib
import errno
import importlib
import io
import logging
import os
import platform
import sys
from pathlib import Path

import click

from upcard_client.cli.base import Group, group
from upcard_client.cli.collector import collect_on_growth
from upcard_client.output.errors import Failure
from upcard_client.output.printing import say

GROUPS = {
    "To play": ("play", "join", "watch", "tables", "rules", "guess"),
    "To host": ("host", "serve", "admin"),
    "To look back": ("history", "stats", "verify"),
    "To learn": ("drill", "progress", "review", "chart", "odds"),
    "To count cards": ("analyse", "indices"),
    "To write bots and teach": ("bot", "simulate", "grade"),
}
"""The commands, as the help lists them. Each is a function in the module of the same name."""

COMMANDS = [name for names in GROUPS.values() for name in names]
OTHER_SPELLINGS = {"analyze": "analyse"}

DEBUG_VARIABLE = "BLACKJACK_DEBUG"


def _load(name: str) -> click.Command:
    found: click.Command = getattr(importlib.import_module(f"{__package__}.{name}"), name)
    return found


class _LazyGroup(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = OTHER_SPELLINGS.get(cmd_name, cmd_name)
        return _load(name) if name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        widest = max(map(len, COMMANDS))
        room = formatter.width - widest - 4
        for title, names in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(name.ljust(widest), _load(name).get_short_help_str(room)) for name in names]
                )

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if self.get_command(ctx, args[0]) is None and not ctx.resilient_parsing:
            from difflib import get_close_matches

            for near in get_close_matches(args[0].lower(), [*COMMANDS, "--help"], 1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {near}?")
        return super().resolve_command(ctx, args)


@group(
    *("", "host --rules casino", "join 192.168.1.20", "play --help"),
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
def blackjack(context: click.Context) -> None:
    """Blackjack at a shared table, in terminals and browsers. With no command, the start screen."""
    if context.invoked_subcommand is None:
        _start(context)


def _start(context: click.Context) -> None:
    """Show the start screen, and again if its choice fails. Without a full screen, run `play`."""
    from upcard_client.cli.event_loop import run
    from upcard_client.storage.preferences import Preferences
    from upcard_client.terminal.player.options import PlayerOptions, has_full_screen

    if not has_full_screen(PlayerOptions()):
        _invoke(context, "play")
        return
    from upcard_client.terminal.screen.start import StartScreen

    problem = ""
    while choice := run(StartScreen(Preferences.load(), problem).run()):
        try:
            _invoke(context, *choice)
            return
        except Failure as failure:
            if failure.__cause__ is None:  # the game had begun, and its statistics are on show
                raise
            problem = " ".join(failure.message.split())


def _invoke(context: click.Context, name: str, *arguments: str) -> None:
    with _load(name).make_context(name, list(arguments), context) as inner:
        inner.command.invoke(inner)


def main() -> None:
    collect_on_growth()
    _prepare_streams()
    if not os.environ.get(DEBUG_VARIABLE):  # or a library's logged traceback would reach the user
        logging.getLogger().addHandler(logging.NullHandler())
    sys.exit(run_command(sys.argv[1:]))


def _prepare_streams() -> None:
    """Let any text be printed, even if a stream was closed by `>&-` or is not UTF-8."""
    # Git Bash's window speaks UTF-8 through pipes, where Python would use Windows' code page.
    encoding = "utf-8" if sys.platform == "win32" and "MSYSTEM" in os.environ else None
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")


def run_command(arguments: list[str]) -> int:
    """Run one command, print any error in plain words, and return the exit status."""
    try:
        # Left to read sys.argv on Windows, click would expand $, %, ~ and *, even in a password.
        status = blackjack.main(arguments, prog_name="blackjack", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        lines = error.format_message().splitlines()
        if isinstance(error, click.UsageError):
            lines.append(f"See: {error.ctx.command_path if error.ctx else 'blackjack'} --help")
        say(*lines, err=True)
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        return 130
    except Exception as error:
        _drop_unwritable_output()
        if _is_closed_pipe(error):
            return 1
        if os.environ.get(DEBUG_VARIABLE):
            raise
        say(*_explained(error), err=True)
        return 1
    return status if isinstance(status, int) else 0


def _drop_unwritable_output() -> None:
    """Discard output that cannot be written. Python would try again as it exits, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _is_closed_pipe(error: Exception) -> bool:
    if platform.system() == "Windows" and isinstance(error, OSError) and not error.filename:
        return error.errno in (errno.EPIPE, errno.EINVAL)
    return isinstance(error, BrokenPipeError)


def _explained(error: Exception) -> tuple[str, str]:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        what = f"Cannot write {error.filename}" if error.filename else "Cannot write"
        return f"{what}: the disk is full.", "Free some space, or choose another disk with --data."
    if isinstance(error, OSError) and error.filename:
        advice = "Check that path, or choose another data folder with --data."
        return f"Cannot use {error.filename}: {error.strerror}.", advice
    advice = f"Run it again with {DEBUG_VARIABLE}=1 for the details, and report them."
    return f"Upcard hit a fault: {type(error).__name__}: {error}", advice
