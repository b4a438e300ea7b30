"""What `--help` promises for every command."""

import subprocess
import sys

import pytest

from tests.client.cli.invoking import run
from upcard_client.cli.main import COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_an_example(command):
    assert f"blackjack {command}" in run(command, "--help").stdout.partition("Examples:")[2]


def test_reports_import_neither_numpy_nor_the_server_until_they_run():
    names = ("history", "stats", "verify", "odds", "chart", "review")
    imports = ", ".join(f"upcard_client.cli.{name}" for name in names)
    script = f"import sys, {imports}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "upcard_server", "prompt_toolkit"} & {*loaded}


@pytest.mark.parametrize(("typed", "meant"), [("jion", "join"), ("help", "--help")])
def test_a_misspelt_command_is_given_the_nearest(typed, meant):
    assert f"Did you mean {meant}?" in run(typed, status=2).stderr
