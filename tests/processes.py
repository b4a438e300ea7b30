"""Runs the real `blackjack` command. `within` is a command that runs it, on a test host."""

import contextlib
import json
import re
import subprocess
import sys

from tests.forking import ForkedCommand, may_fork

BLACKJACK = [sys.executable, "-m", "upcard_client.cli"]


def blackjack(*arguments, typed=(), timeout=90, within=(), **options):
    """Run a command to its end, with these lines as its input. No run may show a traceback."""
    result = subprocess.run(
        [*within, *BLACKJACK, *map(str, arguments)],
        input="".join(f"{line}\n" for line in typed),
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
        **options,
    )
    assert "Traceback" not in result.stderr, result.stderr
    assert "hit a fault" not in result.stderr, result.stderr
    return result


def records(output):
    """The round records that `--json` printed."""
    return [json.loads(line) for line in output.splitlines()]


@contextlib.contextmanager
def started(*arguments, within=(), **options):
    """A command that is running, and is killed at the end of the block if it still is."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*within, *BLACKJACK, *map(str, arguments)]
    if may_fork() and not (within or options):
        process = ForkedCommand(arguments)
    else:
        process = subprocess.Popen(command, encoding="utf-8", **pipes | options)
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
