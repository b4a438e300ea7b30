"""The first screen waits for no module that it does not need."""

import subprocess
import sys

import pytest

SLOW = {
    "charset_normalizer",
    "difflib",
    "ifaddr",
    "numpy",
    "rich",
    "segno",
    "tomllib",
    "upcard_client.bots",
    "zeroconf",
}


@pytest.mark.parametrize(
    ("command", "also"), [("play", ()), ("join", ("filelock", "upcard_server"))]
)
def test_a_command_loads_nothing_slow_before_its_first_screen(command, also):
    needed = f"cli.{command}", "terminal.screen.table_screen", "storage.tokens"
    code = "".join(f"import upcard_client.{name}; " for name in needed)
    code += "import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "prompt_toolkit" in loaded
    assert SLOW.union(also).intersection(loaded) == set()


def test_the_pytest_plugin_loads_nothing_of_ours():
    code = "import sys, pytest_upcard; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in loaded if "upcard" in name] == ["pytest_upcard"]


def test_a_simulators_process_loads_no_sockets():
    code = "import sys, upcard_client.lab.simulator.worker; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"asyncio", "websockets"}.intersection(loaded) == set()
