"""Reading past rounds."""

import contextlib
import sys
import time

import pytest

from tests.server.store.history import SETUPS, execute, open_table, play_until, query
from upcard_server.store.archive import Archive
from upcard_server.store.database import StoreError
from upcard_server.store.store import Store


def test_rounds_come_oldest_first_with_their_rules(history, monkeypatch):
    monkeypatch.setattr("upcard_server.store.archive._ROUNDS_PER_READ", 5)
    rounds = list(Archive(history).rounds())
    stored = query(history, "SELECT table_name, round FROM rounds ORDER BY id")
    assert [(past.record.table, past.record.round) for past in rounds] == stored
    assert all(past.rules == SETUPS[past.record.table].rules for past in rounds)
    assert all(0 < past.time <= time.time() for past in rounds)


def test_a_slow_reader_holds_up_no_server_and_still_comes_to_an_end(history):
    before = list(Archive(history).rounds())
    with contextlib.closing(Store(history)) as store:
        assert Archive(history).server_id == store.saved.server_id
        rounds = Archive(history).rounds()
        first = next(rounds)
        play_until(store, open_table(store, "chips"), 20)
        assert query(history, "PRAGMA wal_checkpoint(TRUNCATE)") == [(0, 0, 0)]
        assert [first, *rounds] == before
        assert len(list(Archive(history).rounds())) > len(before)


def test_a_file_that_was_only_just_created_has_no_rounds(tmp_path):
    (path := tmp_path / ("50% #1.db" if sys.platform == "win32" else "what? #1.db")).touch()
    assert (Archive(path).server_id, list(Archive(path).rounds())) == ("", [])


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("UPDATE rounds SET record = x'c1' WHERE id = 7", "damaged"),
        ("UPDATE rounds SET replay = 'text' WHERE id = 7", "damaged"),
        ("DROP TABLE rounds", "damaged"),
        ("PRAGMA user_version = 99", "newer"),
    ],
)
def test_a_file_that_cannot_be_read_is_explained(history, script, complaint):
    execute(history, script)
    with pytest.raises(StoreError, match=complaint):
        list(Archive(history).rounds())
