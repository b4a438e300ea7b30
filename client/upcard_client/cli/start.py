"""Plain `blackjack`: the start screen, and then the command that was chosen on it."""

import click

from upcard_client.cli.event_loop import run
from upcard_client.output.errors import Failure
from upcard_client.storage.preferences import Preferences
from upcard_client.terminal.player.options import PlayerOptions, has_full_screen


def start(context: click.Context) -> None:
    """Show the start screen, and again if its choice fails. Without a full screen, run `play`."""
    if not has_full_screen(PlayerOptions()):
        _invoke(context, ["play"])
        return
    from upcard_client.terminal.screen.start import StartScreen

    problem = ""
    while choice := run(StartScreen(Preferences.load(), problem).run()):
        try:
            _invoke(context, choice)
            return
        except Failure as failure:
            if failure.__cause__ is None:  # the game had begun, and its statistics are on show
                raise
            problem = " ".join(failure.message.split())


def _invoke(context: click.Context, arguments: list[str]) -> None:
    group = context.command
    assert isinstance(group, click.Group)
    name, chosen, rest = group.resolve_command(context, arguments)
    assert chosen is not None
    with chosen.make_context(name, rest, context) as inner:
        chosen.invoke(inner)
