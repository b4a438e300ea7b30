"""No command drops a value that it was given."""

import click
import pytest

from tests.client.cli.invoking import facts, run
from upcard_client.cli.main import blackjack


def options_of_one_value(command=blackjack, words=()):
    for option in command.params:
        if isinstance(option, click.Option) and not (option.multiple or option.is_flag):
            yield words, option.opts[0]
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from options_of_one_value(command.get_command(None, name), (*words, name))


def test_every_option_of_every_command_refuses_a_second_value_or_keeps_both():
    found = list(options_of_one_value())
    assert (("admin", "clocks"), "--turn") in found
    for words, flag in found:
        assert f"{flag} takes one value" in run(*words, flag, 1, f"{flag}=2", status=2).stderr


def test_a_value_before_the_command_counts_too(data):
    assert "--data takes one" in run("--data", data, "stats", "--data", "b", status=2).stderr


@pytest.mark.usefixtures("charts")
def test_a_suggested_command_keeps_a_value_from_before_the_command(data):
    assert str(data) in facts("--data", data, "progress")["next"]
