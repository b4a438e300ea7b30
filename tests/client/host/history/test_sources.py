"""What `history`, `stats` and `review` have in common: which rounds they read, and how."""

import contextlib
import os
import shutil
import sqlite3
import sys
import tempfile
import tracemalloc
from datetime import date, datetime, timedelta
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from tests.client.cli.invoking import facts, in_process, keep, made_up, run
from tests.processes import records
from tests.server.store.history import execute
from upcard_client.cli import main
from upcard_client.storage.journal import Journal
from upcard_client.testing import serve
from upcard_protocol.events import Renamed
from upcard_server.store.database import file_uri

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


def test_beside_a_running_server_each_round_shows_once_to_host_and_guest(data, tmp_path):
    guests_folder = tmp_path / "guest"
    with serve("classic", data=data) as server:
        played = [
            records(in_process("bot", server.url, "--json", *arguments).stdout)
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
        assert server.play("dealer")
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
    limit = few + 50_000  # under 63 bytes for each further round
    # Twice if need be: now and then the interpreter resizes a table of its own.
    assert peak(1200) < limit or peak(1200) < limit


def test_today_and_since_go_by_the_local_clock(data):
    midnight = datetime.combine(date.today(), datetime.min.time())
    for number, hours in enumerate((-30, -3, -0.001, 0)):
        keep(data, made_up(number), time=(midnight + timedelta(hours=hours)).timestamp())
    evening = f"{midnight - timedelta(hours=2):%Y-%m-%d %H:%M}"
    assert listed("--today") == listed("--since", date.today()) == [("casino", 3)]
    assert len(listed("--since", "Yesterday")) == 3
    assert len(listed("--since", evening)) == 2
    assert len(listed("--since", evening, "--today")) == 1
    assert len(listed("--since", "0001-01-01")) == 4
    assert facts("stats", "--today")["players"][0]["rounds"] == 1
    reviewed = facts("review", "--since", evening)
    assert reviewed["rounds"] + reviewed["left_out"] == 2
    assert "No rounds since 2999-01-01 00:00." in run("stats", "--since", "2999-01-01").stdout


@pytest.mark.parametrize("text", ["24/12/2026", "2026-13-01", "", "friday"])
def test_a_date_that_could_be_misread_is_refused(text):
    assert "Put the year first" in run("history", "--since", text, status=2).stderr


@pytest.mark.parametrize("command", READERS[:3])
def test_an_unreadable_file_does_not_stop_the_report_on_the_others(command, evening, data):
    whole = run(command).stdout
    (data / "play.db").write_bytes(b"not a database" * 99)
    result = run(command, status=1)
    assert result.stdout == whole and "play.db is damaged" in result.stderr


@pytest.mark.parametrize("command", READERS[:3])
def test_a_damaged_round_is_left_out_and_counted(command, evening, data):
    keep(data, made_up(1), made_up(2), made_up(3))
    for path in (evening, data / "guest.db"):
        execute(path, "UPDATE rounds SET record = x'c1' WHERE id = 2")
    assert sorted(run(command).stderr.splitlines()) == [
        f"Left out 1 damaged round of {data / name}." for name in ("guest.db", "server.db")
    ]
    assert len(listed()) == 48 + 3 - 2


@contextlib.contextmanager
def read_only_copy(files):
    if sys.platform == "win32":
        pytest.skip("it needs POSIX permissions")
    with tempfile.TemporaryDirectory() as backup, contextlib.ExitStack() as undo:
        for path in files:
            shutil.copyfile(path, Path(backup, path.name)).chmod(0o444)
        Path(backup).chmod(0o555)
        if os.geteuid() == 0:  # root may write anywhere
            os.seteuid(65534)
            undo.callback(os.seteuid, 0)
        yield backup


def test_a_backup_in_a_folder_that_cannot_be_written_opens(evening, data):
    keep(data, made_up(1))
    expected = {command: run(command, "--json").stdout for command in ("history", "verify")}
    with read_only_copy(data.glob("*.db")) as backup:
        assert {each: run(each, "--json", "--data", backup).stdout for each in expected} == expected


def test_a_read_only_backup_is_never_read_without_the_commits_in_its_log(evening, data):
    run("history")  # imports are done while they are still allowed
    with contextlib.closing(sqlite3.connect(evening, isolation_level=None)) as writer:
        writer.execute("DELETE FROM rounds WHERE id > 1")
        with read_only_copy([evening, data / "server.db-wal"]) as backup:
            refused = run("history", "--json", "--data", backup, status=1)
    assert refused.stdout == "" and "Check the folder" in refused.stderr


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\nas\games\a b.db"), "file:////nas/games/a%20b.db"),
        (PureWindowsPath(r"C:\José\a.db"), "file:///C:/Jos%C3%A9/a.db"),
        (PurePosixPath("/50%?#/a.db"), "file:///50%25%3F%23/a.db"),
    ],
)
def test_sqlite_is_given_no_host_and_no_stray_query(path, uri):
    assert file_uri(path) == uri


def test_a_guests_history_keeps_a_freed_name_apart_from_its_earlier_owner(data):
    keep(data, made_up(1, "Sam"), time=1)
    with contextlib.closing(Journal()) as journal:
        journal.keep_event("elsewhere", None, Renamed("Sam", "Samuel"))
        keep(data, made_up(1, "Sam"), made_up(2, "Samuel"), time=2)  # the first is sent again
        keep(data, made_up(3, "Sam"), time=3)
        journal.keep_event("elsewhere", None, Renamed("Samuel", "Mule"))
    found = records(run("history", "--json").stdout)
    assert [record["seats"][0]["name"] for record in found] == ["Mule", "Mule", "Sam"]


@pytest.mark.parametrize("command", READERS)
def test_damage_to_the_names_is_found_by_every_reader(command, evening):
    execute(evening, "UPDATE people SET former_names = x'c1'")
    assert "server.db is damaged" in run(command, status=1).stderr
