"""Runs Upcard on a Windows Python under Wine. Any arguments go to pytest.

Wine garbles the full screen, so this cannot judge how that looks in a Windows console.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.platforms.wine import ROOT, Wine
from tests.processes import blackjack, records, serving, started

ROUNDS = 3
STANDS = ["s"] * ROUNDS
"""Enough for any cards. No table here has a seed, since one that has stores nothing."""

TABLE = ("--bind", "127.0.0.1", "--port", 0, "--pace", "instant")

NOT_UNDER_WINE = ("tests/browser", "tests/platforms")
"""These drive Linux's own browsers, git and uv. Tests that need a terminal skip themselves."""

PATIENCE_SECONDS = 300


def launcher(wine):
    return wine.python, "bin/blackjack"


def check_launcher(wine, _folder):
    """The launcher sets itself up in a folder whose name is not ASCII, with or without its .pth"""
    assert "blackjack (Upcard)" in wine.run(*launcher(wine), "--version")
    wine.run(wine.checkout / ".venv/Scripts/python.exe", "-I", "-c", "import upcard_client")
    (file,) = wine.checkout.glob(".venv/Lib/site-packages/*upcard*.pth")
    hidden = file.rename(file.with_suffix(".hidden"))
    trial = ("simulate", "examples/*.py", "--rounds", 500, "--decks", 1, "--json")
    assert len(json.loads(wine.run(*launcher(wine), *trial))["results"]) > 1
    hidden.rename(file)


def check_batch_file(wine, _folder):
    """blackjack.cmd finds Python, and hands on the arguments and the exit status"""
    batch_file = ("cmd", "/c", r"bin\blackjack.cmd")
    assert "blackjack (Upcard)" in wine.run(*batch_file, "--version")
    with wine.start(*batch_file, "rules", "ours(2).toml") as refused:
        assert "ours(2).toml" in refused.communicate(timeout=PATIENCE_SECONDS)[1]
    assert refused.returncode == 2


def check_windows_host(wine, folder):
    """A Windows host plays with two Linux guests, and its records verify"""
    own = ("--data", "host-data")
    table = (*TABLE, "--wait-for", 3, "--password", "pa$$word")
    with wine.start(*launcher(wine), "host", *table, *own, "--name", "ada") as host:
        try:
            host.stdin.write("s\n" * ROUNDS)
            host.stdin.flush()
            address = next(m[1] for line in host.stdout if (m := re.search(r"join (\S+)", line)))
            there = (address, "--password", "pa$$word", "--rounds", ROUNDS, "--data", folder)
            with started("bot", *there, "--strategy", "dealer", "--name", "李"):
                guest = blackjack("join", *there, "--name", "Zoë", "--json", typed=STANDS)
            host.communicate("q\n", timeout=PATIENCE_SECONDS)
        finally:
            host.kill()
    assert_all_played(records(guest.stdout), {"ada", "李", "Zoë"})
    assert records(wine.run(*launcher(wine), "history", "--json", *own))[:ROUNDS] == records(
        guest.stdout
    )
    wine.run(*launcher(wine), "verify", *own)


def check_windows_guest(wine, folder):
    """A Windows guest plays beside a Linux guest at a Linux server, and keeps the rounds"""
    own = ("--data", "guest-data")
    with serving("--wait-for", 2, "--data", folder) as server:
        there = (server.url, "--rounds", ROUNDS)
        with started("bot", *there, "--strategy", "dealer", "--name", "lin", "--data", folder):
            join = ("join", *there, *own, "--name", "李", "--json")
            played = wine.run(*launcher(wine), *join, typed="\r\n".join(STANDS) + "\r\n")
    assert_all_played(records(played), {"李", "lin"})
    assert wine.run(*launcher(wine), "history", "--json", *own) == played
    assert ",李," in wine.run(*launcher(wine), "history", "--csv", *own)


def check_network_share(wine, folder):
    """A data folder on a network share is played in, read and verified"""
    shared = ("--data", wine.share(folder) + r"\upcard")
    game = ("play", "--pace", "instant", "--rounds", ROUNDS, "--json", *shared)
    played = wine.run(*launcher(wine), *game, typed="s\n" * ROUNDS)
    assert len(records(played)) == ROUNDS and (folder / "upcard" / "play.db").exists()
    assert wine.run(*launcher(wine), "history", "--json", *shared) == played
    wine.run(*launcher(wine), "verify", *shared)


def check_closed_pipe(wine, _folder):
    """A report into a pipe that has been closed ends quietly"""
    with wine.start(*launcher(wine), "history", "--data", "host-data") as report:
        report.stdout.close()
        assert report.stderr.read() == ""


CHECKS = (
    check_launcher,
    check_batch_file,
    check_windows_host,
    check_windows_guest,
    check_network_share,
    check_closed_pipe,
)


def assert_all_played(rounds, names):
    assert [{seat["name"] for seat in each["seats"]} for each in rounds] == [names] * ROUNDS, rounds


def run_tests(wine, arguments):
    command = (
        *(wine.python, "-m", "pytest", "-q", "-n", 2, "-o", "cache_dir=build/windows/pytest"),
        *(f"--ignore={folder}" for folder in NOT_UNDER_WINE),
        # On Windows a timeout ends the whole worker without a word, so first say where it is.
        *("--timeout", PATIENCE_SECONDS, "-o", f"faulthandler_timeout={PATIENCE_SECONDS - 10}"),
        *arguments,
    )
    with wine.start(*command, cwd=ROOT, stderr=subprocess.STDOUT) as tests:
        tests.stdin.close()
        for line in tests.stdout:
            print(line, end="", flush=True)
    return tests.returncode


def main():
    if not shutil.which("wine"):
        sys.exit("This needs Wine. On Debian: apt-get install wine wine64")
    os.environ["BLACKJACK_DISCOVERY"] = "off"
    with Wine().booted() as wine:
        wine.copy_checkout()
        for check in CHECKS:
            with tempfile.TemporaryDirectory() as folder:
                check(wine, Path(folder))
            print(f"{check.__doc__}.", flush=True)
        sys.exit(run_tests(wine, sys.argv[1:]))


if __name__ == "__main__":
    main()
