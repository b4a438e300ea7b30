"""Other users of the machine can read nothing in the data folder, whichever command made it."""

import os
import sys

import pytest

from tests.client.cli.invoking import in_process
from upcard_client.testing import serve

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it has no POSIX permissions")

HOST = ("host", "--bind", "127.0.0.1", "--port", 0)


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def open_to_others(folder):
    return {path.name for path in (folder, *folder.rglob("*")) if path.stat().st_mode & 0o077}


def visit(tmp_path):
    with serve("classic", data=tmp_path / "elsewhere") as server:
        return in_process("join", server.url, "--rounds", 1, typed="s")


WRITERS = {
    "guest.db": visit,
    "server.log": lambda _: in_process(*HOST),
    "progress.jsonl": lambda _: in_process("drill", "count", typed=["0"]),
    "preferences.json": lambda _: in_process("play", "--seed", 1, "--ascii"),
}


@pytest.mark.parametrize("file", WRITERS)
def test_a_folder_that_an_earlier_release_left_open_is_closed_by_any_writer(file, data, tmp_path):
    data.mkdir()
    (data / "server.log.1").touch()
    assert WRITERS[file](tmp_path).returncode == 0
    assert (data / file).exists()
    assert open_to_others(data) <= {"server.db.lock"}  # it is empty


def test_a_new_folder_is_closed_and_its_parents_are_not(tmp_path):
    in_process("play", "--data", tmp_path / "shared" / "new")
    assert open_to_others(tmp_path / "shared") <= {"shared", "play.db.lock"}
    assert (tmp_path / "shared").stat().st_mode & 0o777 == 0o755


def test_in_a_folder_that_holds_other_things_only_our_files_are_closed(data, tmp_path):
    (data / "charts").mkdir(parents=True)
    for name in ("notes.txt", "play.log"):
        (data / name).touch()
    (data / "server.log.1").symlink_to(data / "notes.txt")
    for write in WRITERS.values():
        write(tmp_path)
    assert open_to_others(data) == {"data", "charts", "notes.txt", "server.log.1"}
