"""What Windows lacks: the loop's signal handlers, and UTF-8 on a pipe."""

import os
import signal
import subprocess
import sys

import pytest

from tests.end_to_end.driving import read_until, type_line
from tests.processes import started

WITHOUT_SIGNAL_HANDLERS = """
import asyncio, runpy
asyncio.SelectorEventLoop.add_signal_handler = asyncio.AbstractEventLoop.add_signal_handler
runpy.run_module("upcard_client.cli", run_name="__main__")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_ctrl_c_ends_a_game_cleanly_without_them():
    table = ["--rules", "chips", "--name", "李"]
    with subprocess.Popen(
        [sys.executable, "-c", WITHOUT_SIGNAL_HANDLERS, "play", *table],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        encoding="cp1252",
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
    ) as game:
        type_line(game, "/say café")
        read_until(game.stdout, r"<\?> café")
        game.send_signal(signal.SIGINT)
        assert (game.wait(), game.stderr.read()) == (0, "")
        assert "Final Statistics" in game.stdout.read()


@pytest.mark.skipif(sys.platform != "win32", reason="Git Bash is for Windows")
def test_git_bash_can_chat_in_any_script(monkeypatch):
    monkeypatch.delenv("PYTHONIOENCODING")
    monkeypatch.setenv("MSYSTEM", "MINGW64")
    with started("play", "--rules", "chips", "--name", "李") as game:
        type_line(game, "/say 名前 🙂")
        assert next(line for line in game.stdout if "<" in line).endswith("<李> 名前 🙂\n")
