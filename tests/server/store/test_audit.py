"""The audit passes an honest history, and names the first bad round of one that was changed."""

import contextlib
import tracemalloc

import msgpack
import pytest

from tests.server.store.history import execute, open_table, play_until, query, write_history
from upcard_protocol.commands import Join
from upcard_protocol.rules import Rules
from upcard_server.store import audit as audit_module
from upcard_server.store.archive import Archive
from upcard_server.store.audit import Audit, audit
from upcard_server.store.store import Store

ROUND_5 = "table_name = 'chips' AND round = 5"


def edit_blob(history, table: str, column: str, where: str, path: str, change) -> None:
    """Change the value at a path such as `seats.0.net` inside a stored blob."""
    ((blob,),) = query(history, f"SELECT {column} FROM {table} WHERE {where}")
    inner = whole = msgpack.unpackb(blob)
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    for step in steps:
        inner = inner[step]
    inner[last] = change(inner.get(last, 0) if isinstance(inner, dict) else inner[last])
    query(history, f"UPDATE {table} SET {column} = ? WHERE {where}", msgpack.packb(whole))


def assert_fault(history, table: str, number: int | None, problem: str) -> None:
    fault = audit(history).fault
    assert (fault.table, fault.round) == (table, number), fault
    assert problem in fault.problem


def test_an_honest_history_passes_with_everything_counted(history):
    records = [past.record for past in Archive(history).rounds()]
    shoes = {record.shoe for record in records} - {None}
    ((movements,),) = query(history, "SELECT count(*) FROM ledger")
    assert audit(history) == Audit(len(records), len(shoes), movements)
    kinds = {kind for (kind,) in query(history, "SELECT kind FROM ledger")}
    assert kinds == {"buy_in", "rebuy", "round", "match", "loan"}


def test_a_repayment_must_be_what_was_lent(tmp_path):
    path = write_history(tmp_path / "long.db", rounds=20)
    assert audit(path).fault is None
    execute(path, "UPDATE ledger SET staked = staked - 1 WHERE kind = 'repayment'")
    assert_fault(path, "casino", None, "repayment entry")


def test_a_file_that_was_only_just_created_passes(tmp_path):
    (tmp_path / "new.db").touch()
    assert audit(tmp_path / "new.db") == Audit(0, 0, 0)


def test_a_round_that_everyone_withdrew_from_leaves_a_gap_that_passes(history):
    with contextlib.closing(Store(history)) as store:
        pit = open_table(store, "classic")
        table = pit.table("classic")
        play_until(store, pit, 15)
        position = table.dealer.saved_round().shoe.position
        for person in (1, 2):
            table.leave(person, 0)
        table.handle(1, Join(), 0)
        assert table.dealer.saved_round().shoe.position > position
        play_until(store, pit, 20)
    assert audit(history).fault is None


@pytest.mark.parametrize(
    ("column", "path", "change", "problem"),
    [
        ("record", "seats.0.net", lambda net: net + 1, "record is not"),
        ("record", "seats.1.chips", lambda chips: chips + 1, "record is not"),
        ("record", "decisions", lambda _: "1s! 2s!", "record is not"),
        ("record", "seats.0.name", lambda _: "cy", "record is not"),
        ("record", "seats.0.hands.0.cards", lambda cards: cards[::-1], "record is not"),
        ("record", "dealer.total", lambda total: total + 1, "record is not"),
        ("record", "seats", lambda seats: seats[:1], "record is not"),
        ("record", "round", lambda _: 6, "record is not"),
        ("record", "shuffled", lambda shuffled: not shuffled, "record is not"),
        ("record", "shoe", lambda _: "0" * 64, "commitment"),
        ("record", "dealer", lambda _: None, "cannot be read"),
        ("replay", "shoe.secret", lambda secret: secret[::-1], ""),
        ("replay", "shoe.position", lambda position: position + 1, ""),
        ("replay", "shoe.rounds", lambda rounds: rounds + 1, "skipped"),
        ("replay", "rules.decks", lambda _: 2, ""),
        ("replay", "entries.0.3", lambda bet: bet + 1, "record is not"),
        ("replay", "journal", lambda _: [[6, "hit"]], "moves do not fit"),
        ("replay", "journal", lambda _: [], "record is not"),
        ("replay", "entries", lambda _: [], ""),
    ],
)
def test_a_changed_round_is_named(history, column, path, change, problem):
    edit_blob(history, "rounds", column, ROUND_5, path, change)
    assert_fault(history, "chips", 5, problem)


@pytest.mark.parametrize("table", ["casino", "classic", "duel"])
def test_the_first_of_two_bad_rounds_is_named_in_every_game(history, table):
    for number in (9, 4):
        where = f"table_name = '{table}' AND round = {number}"
        edit_blob(history, "rounds", "record", where, "dealer.total", lambda total: total + 1)
    assert_fault(history, table, 4, "record is not")


def copy_of_ledger(where: str) -> str:
    columns = "table_name, person, kind, round, staked, paid"
    return f"INSERT INTO ledger ({columns}) SELECT {columns} FROM ledger WHERE {where} LIMIT 1"


@pytest.mark.parametrize(
    ("script", "number", "problem"),
    [
        (f"DELETE FROM rounds WHERE {ROUND_5}", 5, "missing"),
        (f"DELETE FROM rounds WHERE {ROUND_5}; DELETE FROM ledger WHERE {ROUND_5}", 5, "missing"),
        (f"UPDATE rounds SET round = 99 WHERE {ROUND_5}", 5, "missing"),
        (f"UPDATE rounds SET record = 'text' WHERE {ROUND_5}", 5, "cannot be read"),
        (f"UPDATE ledger SET paid = paid + 1 WHERE {ROUND_5}", 5, "does not match ada's"),
        (f"UPDATE ledger SET paid = paid + 1, staked = staked + 1 WHERE {ROUND_5}", 5, "match"),
        (f"UPDATE ledger SET person = 9 WHERE {ROUND_5}", 5, "does not match"),
        (f"UPDATE ledger SET paid = 'lots' WHERE {ROUND_5}", 5, "cannot be read"),
        (f"DELETE FROM ledger WHERE {ROUND_5}", 5, "no entry for ada"),
        (f"DELETE FROM ledger WHERE {ROUND_5} AND person = 2", 5, "no entry for bo"),
        (copy_of_ledger(ROUND_5), 5, "extra entry"),
        (copy_of_ledger("table_name = 'chips' AND kind = 'buy_in'"), None, "buy-in"),
        (copy_of_ledger("table_name = 'chips' AND kind = 'rebuy'"), None, "account"),
        ("UPDATE ledger SET paid = 9999 WHERE table_name = 'chips' AND round = 0", 1, "follow"),
        ("UPDATE accounts SET chips = chips + 1 WHERE pit = 'chips'", None, "ada's account"),
        ("UPDATE accounts SET set_aside = 5 WHERE pit = 'chips'", None, "account"),
        ("UPDATE accounts SET net = net + 1 WHERE pit = 'chips'", None, "account"),
        ("UPDATE accounts SET rebuys = 0 WHERE pit = 'chips'", None, "account"),
        ("DELETE FROM accounts WHERE pit = 'chips'", None, "account"),
        (
            "INSERT INTO people VALUES (9, char(27), NULL, x'90');"
            "INSERT INTO accounts VALUES ('chips', 9, 5, 0, 0, 0, 0, 0, 0, NULL, NULL)",
            None,
            "?'s account",
        ),
        ("UPDATE accounts SET has_bet = 0 WHERE pit = 'chips'", None, "account"),
        ("INSERT INTO ledger VALUES (NULL, 'chips', 0, 'merge', 0, 0, 0)", None, "merge"),
        ("DELETE FROM pits WHERE name = 'chips'", None, "table's state"),
        ("DELETE FROM tables WHERE name = 'chips'", None, "table's state"),
    ],
)
def test_changed_rows_are_found(history, script, number, problem):
    execute(history, script)
    assert_fault(history, "chips", number, problem)


@pytest.mark.parametrize("table", ["chips", "classic"])
def test_a_missing_last_round_is_named(history, table):
    ((last,),) = query(history, "SELECT max(round) FROM rounds WHERE table_name = ?", table)
    for rows in ("rounds", "ledger"):
        query(history, f"DELETE FROM {rows} WHERE table_name = ? AND round = ?", table, last)
    assert_fault(history, table, last, "missing")


@pytest.mark.parametrize(
    ("rows", "path", "change", "number", "problem"),
    [
        ("pits", "house", lambda house: house + 1, None, "do not balance"),
        ("tables", "rounds_played", lambda _: 10, 11, "never played"),
    ],
)
def test_a_changed_table_is_found(history, rows, path, change, number, problem):
    edit_blob(history, rows, "snapshot", "name = 'chips'", path, change)
    assert_fault(history, "chips", number, problem)


def test_cards_skipped_before_the_round_in_play_are_found(history):
    edit_blob(history, "tables", "snapshot", "name = 'casino'", "shoe.position", lambda at: at + 1)
    assert_fault(history, "casino", None, "skipped")


def test_rounds_committed_during_an_audit_are_left_for_the_next(history, monkeypatch):
    before = audit(history)
    with contextlib.closing(Store(history)) as store:
        pit, read_accounts = open_table(store, "chips"), audit_module.read_accounts

        def play_on_and_read(*arguments):
            play_until(store, pit, pit.table("chips").view().round)
            return read_accounts(*arguments)

        with monkeypatch.context() as patch:
            patch.setattr(audit_module, "read_accounts", play_on_and_read)
            assert audit(history) == before
        after = audit(history)
    assert after.fault is None and after.rounds > before.rounds


@pytest.mark.parametrize("read", [audit, lambda path: sum(1 for _ in Archive(path).rounds())])
def test_memory_does_not_grow_with_the_history(read, history, tmp_path, monkeypatch):
    monkeypatch.setattr("upcard_server.store.archive._ROUNDS_PER_READ", 10)
    peaks = []
    for path in (history, history, write_history(tmp_path / "long.db", rounds=240)):
        tracemalloc.start()
        read(path)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 200_000  # the longer file's blobs alone are over twice that


@pytest.fixture
def tournament(blackjack, tmp_path):
    """The file of a server at which three bots played a tournament of three hands."""
    with blackjack(Rules(coach=False), data=tmp_path, tournament=3, entrants=3) as server:
        server.play(*[lambda _view: "stand"] * 3, rounds=3)
    assert audit(tmp_path / "server.db") == Audit(3, 1, 3)
    return tmp_path / "server.db"


def test_a_tournaments_result_must_follow_from_its_hands(tournament):
    edit_blob(
        tournament, "tournaments", "result", "id = 1", "stages.0.0.runners.2.2", lambda c: c + 10
    )
    assert_fault(tournament, "house", 1, "does not fit its hands")


def test_a_tournaments_chips_must_follow_from_hand_to_hand(tournament):
    ((blob,),) = query(tournament, "SELECT replay FROM rounds WHERE round = 2")
    seat = msgpack.unpackb(blob)["entries"][0][0]
    edit_blob(tournament, "rounds", "replay", "round = 2", "entries.0.2", lambda c: c + 10)
    edit_blob(
        tournament, "rounds", "record", "round = 2", f"seats.{seat - 1}.chips", lambda c: c + 1
    )
    assert_fault(tournament, "house", 2, "do not follow from the race")
