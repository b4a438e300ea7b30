"""Reading past rounds."""

import contextlib
import sys
import time

import pytest

from tests.server.store.history import SETUPS, execute, open_table, play_until, query
from upcard_server.store.archive import server_id, stored_rounds
from upcard_server.store.database import StoreError
from upcard_server.store.store import Store


def test_rounds_come_oldest_first_with_their_rules(history, monkeypatch):
    monkeypatch.setattr("upcard_server.store.archive._ROUNDS_PER_READ", 5)
    rounds = list(stored_rounds(history))
    stored = query(history, "SELECT table_name, round FROM rounds ORDER BY id")
    assert [(record.table, record.round) for _, record, _ in rounds] == stored
    assert all(rules == SETUPS[record.table].rules for _, record, rules in rounds)
    assert all(0 < when <= time.time() for when, _, _ in rounds)


def test_a_slow_reader_holds_up_no_server_and_still_comes_to_an_end(history):
    before = list(stored_rounds(history))
    with contextlib.closing(Store(history)) as store:
        assert server_id(history) == store.saved.server_id
        rounds = stored_rounds(history)
        first = next(rounds)
        play_until(store, open_table(store, "chips"), 20)
        assert query(history, "PRAGMA wal_checkpoint(TRUNCATE)") == [(0, 0, 0)]
        assert [first, *rounds] == before
        assert len(list(stored_rounds(history))) > len(before)


def test_a_file_that_was_only_just_created_has_no_rounds(tmp_path):
    (path := tmp_path / ("50% #1.db" if sys.platform == "win32" else "what? #1.db")).touch()
    assert (server_id(path), list(stored_rounds(path))) == ("", [])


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
        list(stored_rounds(history))
