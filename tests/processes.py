"""Runs the real `blackjack` command."""

import contextlib
import json
import os
import re
import subprocess
import sys

from tests.forking import ForkedCommand, may_fork

BLACKJACK = [sys.executable, "-m", "upcard_client.cli"]


def blackjack(*arguments, typed=(), timeout=90, fork=False, **options):
    """Run a command to its end, with these lines as its input. No run may show a traceback."""
    with started(*arguments, fork=fork, **options) as process:
        output, errors = process.communicate("".join(f"{line}\n" for line in typed), timeout)
    assert "Traceback" not in errors, errors
    assert "hit a fault" not in errors, errors
    return subprocess.CompletedProcess(arguments, process.returncode, output, errors)


def records(output):
    """The round records that `--json` printed."""
    return [json.loads(line) for line in output.splitlines()]


@contextlib.contextmanager
def started(*arguments, fork=True, variables=(), **options):
    """A command that is running, and is killed at the end of the block if it still is.

    A fork starts sooner than a new interpreter, but does not run `atexit` functions.
    """
    env = os.environ | dict(variables)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*BLACKJACK, *map(str, arguments)]
    if fork and may_fork() and not options:
        process = ForkedCommand(arguments, env)
    else:
        process = subprocess.Popen(command, encoding="utf-8", env=env, **pipes | options)
    with process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def serving(*arguments, port=0, **options):
    """A `serve` on loopback at instant pace, which has a `url` and a `port`."""
    fixed = ("--bind", "127.0.0.1", "--port", port)
    fixed += () if "--pace" in arguments else ("--pace", "instant")
    with started("serve", *fixed, *arguments, **options) as process:
        listening = re.search(r"wss?://\S+:(\d+)", process.stdout.readline())
        assert listening, process.stderr and process.stderr.read()
        process.url, process.port = listening[0], int(listening[1])
        yield process
