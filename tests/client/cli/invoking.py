"""Runs a command in this process, and makes up rounds for it to read."""

import contextlib
import io
import json
import logging
import os
import subprocess
import sys
import tempfile
from unittest import mock

import pexpect
import pyte
from click.testing import CliRunner

from tests.processes import BLACKJACK
from upcard_client.cli.main import blackjack, run_command
from upcard_client.storage.journal import Journal
from upcard_protocol.record import DealerRecord, HandRecord, RoundRecord, SeatRecord
from upcard_protocol.rules import PRESETS


def run(*arguments, status=0, charset="utf-8"):
    """The result of a command that must end with this status, in a UTF-8 locale."""
    with mock.patch("locale.getencoding", return_value="utf-8"):
        result = CliRunner(charset).invoke(
            blackjack, [*map(str, arguments)], catch_exceptions=False
        )
    assert result.exit_code == status, result.output
    return result


def in_process(*arguments, typed=()):
    """As `tests.processes.blackjack`, without the cost of starting Python."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", "replace", newline="") for _ in range(2))
    with tempfile.TemporaryFile() as lines:
        lines.write("".join(f"{line}\n" for line in typed).encode())
        lines.seek(0)
        with (
            open(lines.fileno(), encoding="utf-8", closefd=False) as stdin,
            mock.patch.multiple(sys, stdin=stdin, stdout=out, stderr=err),
            mock.patch.dict(os.environ, BLACKJACK_DEBUG="1"),  # --data changes it too
            mock.patch.object(logging.getLogger(), "handlers", []),
        ):
            status = run_command([*map(str, arguments)])
    stdout, stderr = (stream.detach().getvalue().decode() for stream in (out, err))
    return subprocess.CompletedProcess(arguments, status, stdout, stderr)


def facts(*arguments, status=0):
    return json.loads(run(*arguments, "--json", status=status).stdout)


def on_a_terminal(*arguments, columns=80):
    """The screen that the real command leaves."""
    program, *rest = [*BLACKJACK, *arguments]
    env = os.environ | {"COLUMNS": str(columns)}
    with pexpect.spawn(program, rest, dimensions=(60, columns), env=env, timeout=60) as child:
        output = child.read()
    screen = pyte.Screen(columns, 60)
    pyte.ByteStream(screen).feed(output)
    return screen


def made_up(number, name="ada", net=10, table="casino", rebuys=0):
    """A round in which one player stands on 19 and wins, loses or pushes 10 chips."""
    outcome, second = {10: ("win", "8D"), 0: ("push", "9D"), -10: ("lose", "TD")}[net]
    hand = HandRecord(("TH", "9S"), 19, 10, outcome, net)
    seat = SeatRecord(1, name, ("stand",), 0, net, 1000 + net, (hand,), rebuys)
    return RoundRecord(table, number, False, DealerRecord(("KC", second), 19 - net // 10), (seat,))


def keep(folder, *records, server="elsewhere", time=0.0):
    """Put rounds in the guest's journal, as if they had been played at this time."""
    with mock.patch.dict(os.environ, BLACKJACK_DATA=str(folder)):
        journal = Journal()
    with contextlib.closing(journal), mock.patch("upcard_client.storage.journal.time") as clock:
        clock.time.return_value = time
        for record in records:
            journal.keep(server, record, PRESETS["casino"])
    assert journal.problem is None
