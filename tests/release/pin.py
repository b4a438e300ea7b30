"""Has a release write a data folder, and records what it said, for the tests in this folder.

Run it once for each release: `python -m tests.release.pin CHECKOUT 1.1`.
"""

import contextlib
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

import msgpack
from websockets.sync.client import connect

from tests import processes

PINNED = Path(__file__).with_name("pinned")
SUBPROTOCOLS = ["upcard.v2", "upcard.v1"]
REPORTS = ("history", "stats", "verify", "review")
HOUSE_RULES = "decks = 2\nturn_seconds = 0\nbet_seconds = 0\n"

SCRIPTS = {
    "simulate": (
        "simulate --rules casino --decks 1 --rounds 1500 --seed 7 --jobs 1 basic dealer random",
        "",
    ),
    "odds": ("odds --rules european --hand 5,6 --dealer T", ""),
    "casino": (
        "play --rules casino --cards 8S,AH,8D,6C,3H,9S,TC --seed 1 --rounds 1 --name ada",
        "10 y p d s",
    ),
    "duel": ("play --rules duel --seed 3 --rounds 1 --name ada", "s " * 12),
}
"""Commands whose `--json` must not change, and what is typed to them."""


def token_of(name):
    return f"the token that {name} keeps"


class Guest:
    """A bare client, which any release understands."""

    def __init__(self, url, name, table):
        self.name, self.view, self.answered = name, None, None
        self.socket = connect(url, subprotocols=SUBPROTOCOLS, proxy=None).__enter__()
        self.send("hello", name=name, token=token_of(name))
        self.send("join", table=table)
        self.catch_up()

    def send(self, kind, **fields):
        self.socket.send(msgpack.packb({"type": kind, **fields}))

    def catch_up(self):
        with contextlib.suppress(TimeoutError):
            while True:
                message = msgpack.unpackb(self.socket.recv(0.3))
                assert message["type"] != "refused", message
                self.view = message.get("view", self.view)
                self.name = message["name"] if message["type"] == "welcome" else self.name

    @property
    def question(self):
        self.catch_up()
        return next(seat for seat in self.view["seats"] if seat["name"] == self.name).get(
            "question"
        )

    def answer(self, **choices):
        if question := self.question:
            usual = {"bet": 50, "move": "stand", "insurance": "no", "rematch": "yes"}
            self.send("answer", question=question["id"], choice=(usual | choices)[question["kind"]])

    def leave(self):
        self.send("leave")
        self.socket.close()


def play(guests, rounds, then="bet", **choices):
    """Play until these rounds have ended, and somebody is asked a question of the kind `then`."""
    last = guests[0].view["round"] + rounds
    while True:
        for guest in guests:
            if (asked := guest.question) and asked["kind"] == then and guest.view["round"] >= last:
                return
            guest.answer(**choices)


def write_server_file(run, serving, rules, has_renames):
    """Two copies of a table, each killed in mid-round during a match that has lent chips."""
    with serving("--rules", rules, "--tables", 2, "--bots", 1) as server:
        run("bot", server.url, "--name", "di", "--strategy", "dealer", "--rounds", 2)
        visitor = Guest(server.url, "ada", "friday-2")
        play([visitor], 2)
        visitor.leave()
        first = [Guest(server.url, name, "friday") for name in ("ada", "Sam")]
        second = [Guest(server.url, "cy", "friday-2")]
        play(second, 1)
        run("admin", "match", 2)
        play(first, 2)
        run("admin", "match", 0)
        while first[0].question and first[0].view["seats"][0]["chips"] >= 1000:
            play(first, 1, move="hit", bet=100)  # she loses, so that the next match has to lend
        if has_renames:
            for name in ("Sammy", "Samuel"):
                first[1].send("rename", name=name)
        run("admin", "match", 4)
        for guests in (first, second):
            guests[0].catch_up()
            play(guests, 1, then="move")
        first[0].catch_up()
        server.kill()
    return [guests[0].view for guests in (first, second)]


def pin(checkout, version, scratch):
    folder = PINNED / version
    data, rules = scratch / "data", folder / "friday.toml"
    code = os.pathsep.join(str(checkout / part) for part in ("protocol", "server", "client"))
    os.environ.update(PYTHONPATH=code, BLACKJACK_DATA=str(data), BLACKJACK_DISCOVERY="off")
    folder.mkdir(parents=True)
    rules.write_text(HOUSE_RULES)

    def run(*arguments, **options):
        result = processes.blackjack(*arguments, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    said = {"views": write_server_file(run, processes.serving, rules, version != "1.0")}
    stands = ["s"] * 3
    with processes.serving("--data", scratch / "elsewhere") as theirs:
        run("join", theirs.url, "--name", "Zoë", "--rounds", 3, typed=stands)
    run("play", "--rounds", 3, "--pace", "instant", "--four-colour", "--no-bell", typed=stands)
    (folder / "european.toml").write_text(run("rules", "european"), encoding="utf-8")
    if version != "1.0":
        run("drill", "--questions", 3, typed=stands)
        shutil.copy(checkout / "examples" / "hi-lo.toml", folder)
    said |= {report: processes.records(run(report, "--json")) for report in REPORTS}
    said["csv"] = run("history", "--csv")
    for name, (command, typed) in SCRIPTS.items():
        apart = ("--json", "--data", scratch / "scripts")
        said[name] = processes.records(run(*command.split(), *apart, typed=typed.split()))
    describe = [sys.executable, "-P", Path(__file__).with_name("interface.py")]
    said["interface"] = json.loads(subprocess.check_output(describe))
    (folder / "said.json").write_text(json.dumps(said, indent=None) + "\n")

    for file in data.glob("*.db"):  # fold the killed server's log in, which keeps the folder small
        with contextlib.closing(sqlite3.connect(file)) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    passing = shutil.ignore_patterns("*.lock", "*.log", "admin*", "charts")
    shutil.copytree(data, folder / "data", ignore=passing)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        pin(Path(sys.argv[1]).resolve(), sys.argv[2], Path(scratch))
