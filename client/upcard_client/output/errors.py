"""The errors that end a command. Each message says what to do about it."""

import click


class Failure(click.ClickException):
    """A command could not do its job: exit 1."""


class WrongUsage(click.ClickException):
    """The command line or the rules are wrong: exit 2."""

    exit_code = 2


class StoppedEarly(click.ClickException):
    """Ctrl-C ended a long run: exit 130."""

    exit_code = 130

    def __init__(self, has_results: bool, more: str = "") -> None:
        so_far = "These are the results so far." if has_results else "There are no results."
        super().__init__(f"Interrupted. {so_far} {more}".rstrip())
