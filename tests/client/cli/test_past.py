"""What `history`, `stats` and `review` have in common: which rounds they read, and how."""

import contextlib
import os
import shutil
import tracemalloc
from pathlib import Path

import pytest

from tests.client.cli.invoking import facts, keep, made_up, run
from tests.processes import blackjack, records, serving
from tests.server.store.history import execute
from upcard_client.cli import main

READERS = ("history", "stats", "review", "verify")


def listed(*arguments):
    found = records(run("history", "--json", *arguments).stdout)
    return [(record["table"], record["round"]) for record in found]


def test_the_three_files_are_merged_by_time(evening, data):
    shutil.copyfile(evening, data / "play.db")
    execute(evening, "DELETE FROM rounds WHERE id > 2; UPDATE rounds SET time = 10 * id")
    execute(
        data / "play.db",
        "DELETE FROM rounds WHERE table_name != 'duel' OR round > 1;"
        "UPDATE rounds SET time = 15; UPDATE server SET id = lower(hex(zeroblob(16)))",
    )
    keep(data, made_up(8, table="early"), time=5)
    keep(data, made_up(3, table="late"), time=25)
    assert listed() == [("early", 8), ("casino", 1), ("duel", 1), ("casino", 2), ("late", 3)]


def test_beside_a_running_server_each_round_shows_once_to_host_and_guest(tmp_path):
    guests_folder = tmp_path / "guest"
    with serving() as server:
        played = [
            records(blackjack("bot", server.url, "--json", *arguments).stdout)
            for arguments in (
                ("--strategy", "dealer", "--rounds", 3, "--name", "here"),
                ("--strategy", "dealer", "--rounds", 2, "--name", "away", "--data", guests_folder),
            )
        ]
        assert records(run("history", "--json").stdout) == played[0] + played[1]
        assert {one["name"]: one["rounds"] for one in facts("stats")["players"]} == {
            "here": 3,
            "away": 2,
        }
        files = facts("verify")["files"]
        assert [(file["file"], file["rounds"]) for file in files] == [
            ("server.db", 5),
            ("guest.db", 3),
        ]
        assert server.poll() is None
    assert records(run("history", "--json", "--data", guests_folder).stdout) == played[1]


def test_filters_ignore_case_and_unicode_form(data):
    keep(data, made_up(1, "Zoë"), made_up(2, "bo"), made_up(1, "Zoë", table="chips"))
    assert listed("--name", "ZOE\u0308") == [("casino", 1), ("chips", 1)]
    assert listed("--table", "Casino") == [("casino", 1), ("casino", 2)]
    assert listed("--table", "casino", "--name", "zoë", "--last", 1) == [("casino", 1)]
    assert listed("--last", 2) == [("casino", 2), ("chips", 1)]


@pytest.mark.parametrize("command", READERS)
def test_an_empty_folder_says_how_to_start_and_is_not_created(command, data):
    (line,) = run(command).stdout.splitlines()
    assert str(data) in line and "blackjack play" in line
    assert run(command, "--json").stderr == f"{line}\n"
    assert not data.exists()


def test_with_nothing_to_show_the_formats_stay_valid():
    assert run("history", "--json").stdout == ""
    assert run("history", "--csv").stdout.count("\n") == 1
    assert facts("stats") == {"players": []}
    assert facts("review")["rounds"] == 0
    assert facts("verify") == {"ok": True, "files": []}


@pytest.mark.parametrize("command", READERS[:3])
def test_a_filter_that_matches_nothing_is_named(command, evening):
    assert "No rounds for eve at table chips." in run(command, "--name=eve", "--table=chips").stdout


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize("file", ["server.db", "play.db", "guest.db"])
def test_a_corrupt_or_newer_file_is_named_and_left_alone(command, file, evening, data):
    path = data / file
    keep(data, made_up(1))
    shutil.copyfile(evening, data / "play.db")
    execute(path, "PRAGMA user_version = 99")
    for content, advice in ((path.read_bytes(), "Upgrade"), (b"not a database" * 99, "Restore")):
        path.write_bytes(content)
        complaint = run(command, status=1).stderr
        assert str(path) in complaint and advice in complaint
        assert len(complaint.splitlines()) <= 2
        assert path.read_bytes() == content


@pytest.mark.parametrize("arguments", [["history"], ["history", "--csv"], ["stats"], ["review"]])
def test_memory_does_not_grow_with_the_history(arguments, data):
    def peak(rounds):
        keep(data, *(made_up(number, net=(10, -10)[number % 2]) for number in range(rounds)))
        with Path(os.devnull).open("w") as nowhere, contextlib.redirect_stdout(nowhere):
            tracemalloc.start()
            try:
                main.blackjack.main(arguments, standalone_mode=False)
                return tracemalloc.get_traced_memory()[1]
            finally:
                tracemalloc.stop()

    keep(data, made_up(0))
    run(*arguments)  # imports are not counted
    few = peak(400)
    many = min(peak(1200), peak(1200))  # now and then the interpreter resizes a table of its own
    assert many < few + 50_000  # under 63 bytes for each further round
