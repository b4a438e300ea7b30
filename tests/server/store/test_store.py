"""Opening a database: what is refused and left untouched, and what is upgraded."""

import contextlib
import shutil
import sqlite3
import sys
from pathlib import Path

import pytest

from tests.server.store.history import PEOPLE, batch_of, execute, open_table, play_until, query
from upcard_server.store.archive import Archive
from upcard_server.store.audit import Audit, audit
from upcard_server.store.batch import Batch
from upcard_server.store.database import StoreError, open_for_reading, open_for_writing
from upcard_server.store.loading import SavedPerson, load
from upcard_server.store.schema import MIGRATIONS
from upcard_server.store.store import Store, StoreInUse

PAGE = 4096


def assert_refused_untouched(path: Path, complaint: str) -> None:
    files = [file for file in (path, Path(f"{path}-wal")) if file.exists()]
    before = [file.read_bytes() for file in files]
    for _ in range(2):  # a refusal must let go of the lock
        with pytest.raises(StoreError, match=complaint):
            Store(path)
    assert [file.read_bytes() for file in files] == before


def overwrite_page(path: Path, number: int) -> None:
    with path.open("r+b") as file:
        file.seek((number - 1) * PAGE)
        file.write(b"\xff" * PAGE)


def root_page(path: Path, name: str) -> int:
    return query(path, "SELECT rootpage FROM sqlite_master WHERE name = ?", name)[0][0]


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("PRAGMA user_version = 99", "newer Upcard"),
        ("PRAGMA application_id = 7", "not an Upcard database"),
        ("DELETE FROM server", "no server id"),
        ("UPDATE server SET id = '../elsewhere'", "no server id"),
        ("DROP TABLE ledger", "damaged"),
        ("UPDATE tables SET snapshot = substr(snapshot, 1, 50)", "damaged"),
        ("UPDATE tables SET snapshot = 'text'", "damaged"),
        ("UPDATE people SET token_hash = 'text'", "damaged"),
        ("UPDATE accounts SET net = 'lots'", "damaged"),
        ("UPDATE accounts SET chips = chips + 1", "do not add up"),
        ("UPDATE rounds SET round = 99 WHERE id = 1", "wrong number of rounds"),
    ],
)
def test_a_newer_foreign_or_damaged_file_is_refused(history, script, complaint):
    execute(history, script)
    assert_refused_untouched(history, complaint)


@pytest.mark.parametrize(
    "spoil",
    [lambda data: b"a shopping list" * 99, lambda data: data[:-PAGE], lambda data: data[:60]],
)
def test_a_cut_or_overwritten_file_is_refused(history, spoil):
    history.write_bytes(spoil(history.read_bytes()))
    assert_refused_untouched(history, "damaged")


@pytest.mark.parametrize(
    "name",
    ["people", "pits", "tables", "accounts", "ledger", "rounds", "sqlite_autoindex_rounds_1"],
)
def test_a_bad_page_that_a_commit_would_meet_is_found_at_the_start(history, name):
    overwrite_page(history, root_page(history, name))
    assert_refused_untouched(history, "damaged")


def test_a_bad_list_of_free_pages_is_found_at_the_start(history):
    execute(history, "CREATE TABLE spare AS SELECT zeroblob(20000); DROP TABLE spare")
    overwrite_page(history, int.from_bytes(history.read_bytes()[32:36], "big"))
    assert_refused_untouched(history, "damaged")


def test_a_bad_page_deep_in_the_history_stops_no_server_but_fails_the_audit(history):
    execute(history, "VACUUM")  # or another page may still hold an old copy of the record
    ((first,),) = query(history, "SELECT record FROM rounds WHERE id = 1")
    overwrite_page(history, history.read_bytes().rindex(first) // PAGE + 1)
    Store(history).close()
    with pytest.raises(StoreError, match="damaged"):
        audit(history)


def test_a_crashed_servers_log_is_not_folded_into_a_file_that_is_refused(history, tmp_path):
    with contextlib.closing(sqlite3.connect(history)) as crashing:
        crashing.executescript("UPDATE accounts SET chips = chips + 1")
        for suffix in ("", "-wal"):
            shutil.copyfile(f"{history}{suffix}", tmp_path / f"crashed.db{suffix}")
    assert_refused_untouched(tmp_path / "crashed.db", "do not add up")


def test_a_second_server_is_refused_until_the_first_closes(history):
    with contextlib.closing(Store(history)) as first:
        before = history.read_bytes()
        with pytest.raises(StoreInUse, match="Another server"):
            Store(history)
        assert history.read_bytes() == before
    with contextlib.closing(Store(history)) as second:
        assert second.saved.server_id == first.saved.server_id


def test_a_folder_that_cannot_be_made_is_explained(history):
    with pytest.raises(StoreError, match="Cannot use"):
        Store(history / "server.db")


def test_a_reader_cannot_write(history):
    with (
        contextlib.closing(open_for_reading(history)) as connection,
        pytest.raises(sqlite3.OperationalError, match="readonly"),
    ):
        connection.execute("DELETE FROM rounds")


def test_commits_are_synced_to_a_write_ahead_log(tmp_path):
    with contextlib.closing(open_for_writing(tmp_path / "new.db")) as connection:
        modes = [
            connection.execute(f"PRAGMA {p}").fetchone() for p in ("journal_mode", "synchronous")
        ]
    assert modes == [("wal",), (2,)]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_only_the_owner_can_read_the_shoes_secrets(tmp_path):
    with contextlib.closing(Store(tmp_path / "new.db")):
        modes = {(tmp_path / name).stat().st_mode & 0o777 for name in ("new.db", "new.db-wal")}
    assert modes == {0o600}


def test_a_batch_is_stored_whole_or_not_at_all(history):
    batch = batch_of(SavedPerson(number, f"player {number}", None) for number in range(3, 303))
    with contextlib.closing(Store(history)) as store:
        with pytest.raises(sqlite3.OperationalError):
            store.commit(Batch(batch.people, {"t": {"accounts": [("too", "few")]}}))
        assert query(history, "SELECT count(*) FROM people") == [(2,)]
        store.commit(batch)
        assert query(history, "SELECT count(*) FROM people") == [(302,)]


def test_a_migration_runs_once_and_keeps_the_data(history):
    with contextlib.closing(open_for_reading(history)) as connection:
        before = load(connection)
    later = [*MIGRATIONS, ["CREATE TABLE tips (chips INTEGER)", "INSERT INTO tips VALUES (1)"]]
    for _ in range(2):
        with contextlib.closing(open_for_writing(history, later)) as connection:
            assert load(connection) == before
    assert query(history, "SELECT * FROM tips") == [(1,)]
    assert_refused_untouched(history, "newer Upcard")


def test_a_failed_migration_leaves_the_file_as_it_was(history):
    before = history.read_bytes()
    with pytest.raises(StoreError):
        open_for_writing(history, [*MIGRATIONS, ["DELETE FROM rounds"], ["not SQL"]])
    assert history.read_bytes() == before


def test_a_database_of_version_1_opens_whole_and_plays_on(tmp_path):
    path = shutil.copyfile(Path(__file__).with_name("version_1.db"), tmp_path / "server.db")
    with contextlib.closing(Store(path)) as store:
        assert audit(path) == Audit(rounds=48, shoes=7, movements=73, fault=None)
        assert store.saved.people == PEOPLE
        pits = {name: open_table(store, name) for name in store.saved.pits}
        tables = {name: pit.table(name) for name, pit in pits.items()}
        view = tables["casino"].view()
        assert (view.phase, view.round, view.dealer.cards) == ("playing", 13, ("TH",))
        assert [(s.name, s.chips, s.hands[0].cards) for s in view.seats] == [
            ("ada", 1040, ("6C", "5D")),
            ("bo", 1160, ("AC", "KD")),
            ("robot-1", 1040, ("9H", "8H")),
        ]
        assert (view.match.rounds, view.match.played) == (8, 4)
        assert [(s.name, s.score) for s in view.match.standings] == [
            ("bo", 200),
            ("ada", 80),
            ("robot-1", 80),
        ]
        assert [table.view().phase for table in tables.values()] == ["playing"] * 4
        for pit in pits.values():
            play_until(store, pit, 20)
    result = audit(path)
    assert result.fault is None and result.rounds >= 80


def test_a_database_of_version_2_opens_whole_and_plays_on(tmp_path):
    path = shutil.copyfile(Path(__file__).with_name("version_2.db"), tmp_path / "server.db")
    assert (audit(path).rounds, audit(path).fault) == (48, None)
    with contextlib.closing(Store(path)) as store:
        pit = open_table(store, "casino")
        standings = pit.table("casino").view().standings
        assert {line.name for line in standings} == {"ada", "bo", "robot-1"}
        play_until(store, pit, 20)
    assert audit(path).fault is None
    assert [(one.table, len(one.standings)) for one in Archive(path).matches()] == [
        ("casino", 3)
    ] * 2


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot delete an open file")
def test_a_deleted_lock_file_is_taken_again(history):
    with contextlib.closing(Store(history)) as store:
        Path(f"{history}.lock").unlink()
        store.check()
        with pytest.raises(StoreInUse):
            Store(history)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot delete an open file")
def test_a_server_that_was_taken_over_meanwhile_never_writes_again(history):
    with contextlib.closing(Store(history)) as first:
        Path(f"{history}.lock").unlink()
        with contextlib.closing(Store(history)), pytest.raises(OSError, match="another server"):
            first.commit(batch_of(PEOPLE))
        with pytest.raises(OSError, match="another server"):
            first.commit(batch_of(PEOPLE))


def old_file(tmp_path, script):
    path = shutil.copyfile(Path(__file__).with_name("version_2.db"), tmp_path / "server.db")
    execute(path, script)
    return path


@pytest.mark.parametrize(
    "script",
    [
        "UPDATE tables SET snapshot = substr(snapshot, 1, 50)",
        "UPDATE tables SET snapshot = x'80'",
        "UPDATE accounts SET chips = chips + 1",
    ],
)
def test_a_damaged_file_of_an_older_version_is_refused_before_it_is_upgraded(tmp_path, script):
    assert_refused_untouched(old_file(tmp_path, script), "damaged")


def test_somebody_with_a_name_that_is_now_a_bots_keeps_it_as_a_former_name(tmp_path):
    path = old_file(tmp_path, "INSERT INTO players VALUES ('robot-8', x'01')")
    with contextlib.closing(Store(path)) as store:
        assert store.saved.people[-1] == SavedPerson(3, "robot-8 (guest)", b"\x01", ("robot-8",))
