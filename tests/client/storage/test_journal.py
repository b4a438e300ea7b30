"""A guest's journal. Run as a module, it writes a new version's fixture in BLACKJACK_DATA."""

import contextlib
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.client.cli.invoking import facts
from tests.server.store.history import execute, query
from upcard_client.host.history.journal_reader import JournalReader
from upcard_client.storage.journal import Journal, JournalError
from upcard_protocol.events import MatchEnded, Renamed
from upcard_protocol.hands import Hand
from upcard_protocol.record import DealerRecord, HandRecord, RoundRecord, SeatRecord
from upcard_protocol.rules import PRESETS
from upcard_protocol.view import Standing, TableView

NATURAL = RoundRecord(
    "casino",
    12,
    True,
    DealerRecord(("AS", "7D"), 18),
    (
        SeatRecord(
            3, "Zoë", (), 2.5, 5, 7.5, (HandRecord(("AH", "KD"), 21, 5, "blackjack", 7.5),), 2
        ),
    ),
    seen=(2, *(0,) * 11, 1),
    shoe="ab" * 32,
)
DUEL = RoundRecord(
    "duel",
    1,
    False,
    DealerRecord((11, 9, 4), 24),
    (SeatRecord(1, "Zoë", ("hit", "hit"), 0, 0, 0, (HandRecord((10, 1), 11, 0, "win", 0),)),),
)
ROUNDS = [
    ("a" * 32, NATURAL, PRESETS["casino"]),
    ("a" * 32, DUEL, PRESETS["duel"]),
    ("b" * 32, NATURAL, PRESETS["european"]),
]


@pytest.fixture
def path(data):
    return data / "guest.db"


def write(rounds):
    with contextlib.closing(Journal()) as journal:
        for row in rounds:
            journal.keep(*row)
    return journal.problem


def read(path):
    return [(past.server, past.record, past.rules) for past in JournalReader(path).rounds()]


def numbered(numbers):
    return [("a", replace(NATURAL, round=number), PRESETS["casino"]) for number in numbers]


def test_each_round_of_each_server_is_kept_once_and_in_order(path):
    assert write(ROUNDS[:2]) is write(ROUNDS) is None
    assert read(path) == ROUNDS


def test_a_sitting_with_no_rounds_leaves_no_file(path):
    write([])
    assert not path.parent.exists()


def test_terminals_that_start_together_share_one_new_file(path):
    together = threading.Barrier(4)

    def sit(_):
        together.wait()
        return write(numbered(range(20)))

    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(sit, range(4))] == [None] * 4
    assert read(path) == numbered(range(20))


def test_a_slow_reader_holds_up_no_writer_and_stops_where_the_file_then_ended(path):
    write(numbered(range(450)))
    reading = JournalReader(path).rounds()
    next(reading)
    assert write(numbered([450])) is None
    assert query(path, "PRAGMA wal_checkpoint(TRUNCATE)") == [(0, 0, 0)]
    assert [past.record.round for past in reading] == [*range(1, 450)]


def test_a_file_that_was_only_just_created_is_empty_and_usable(path):
    path.parent.mkdir()
    path.touch()
    assert read(path) == []
    write(ROUNDS)
    assert read(path) == ROUNDS


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        (lambda path: execute(path, "PRAGMA user_version = 99"), "Upgrade"),
        (lambda path: execute(path, "PRAGMA application_id = 0"), "not an Upcard journal"),
        (lambda path: path.write_bytes(b"not a database" * 99), "move it away"),
    ],
    ids=["newer", "foreign", "corrupt"],
)
def test_an_unusable_file_stops_no_game_and_is_left_untouched(path, change, advice):
    write(ROUNDS[:1])
    change(path)
    before = path.read_bytes()
    assert advice in write(ROUNDS)
    with pytest.raises(JournalError, match=advice):
        read(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("value", ["x'c1'", "7", "'text'", "x'81a57461626c65a1ff'"])
def test_a_damaged_record_is_a_clear_error(path, value):
    write(ROUNDS)
    execute(path, f"UPDATE rounds SET record = {value} WHERE id = 2")
    with pytest.raises(JournalError, match="Restore it"):
        read(path)


def test_a_folder_that_cannot_be_made_stops_no_game(path):
    path.parent.touch()
    assert "not added to your history" in write(ROUNDS)


def test_a_journal_of_version_1_opens_whole_and_takes_more_rounds(path):
    path.parent.mkdir()
    shutil.copyfile(Path(__file__).with_name("guest_version_1.db"), path)
    assert read(path) == ROUNDS
    assert write(ROUNDS + numbered([1])) is None
    assert read(path) == ROUNDS + numbered([1])


def test_a_journal_from_release_1_0_takes_matches_and_new_names(data):
    data.mkdir()
    path = shutil.copyfile(Path(__file__).with_name("guest_version_1.db"), data / "guest.db")
    assert JournalReader(path).matches() == JournalReader(path).aliases == []
    view = TableView("casino", PRESETS["casino"], "podium", 12, Hand(()), ())
    podium = MatchEnded((Standing(1, "Zoë", 5), Standing(2, "bo", -5)))
    renames = [Renamed(*names) for names in (("Zoë", "Z"), ("Z", "Zed"), ("Zed", "Z"))]
    with contextlib.closing(Journal()) as journal:
        for event in (podium, podium, *renames):
            journal.keep_event("a" * 32, view, event)
    assert sorted(JournalReader(path).aliases) == [("Zed", "Z"), ("Zoë", "Z")]
    found = facts("stats")
    # The Zoë of the other server has not changed her name.
    assert {player["name"]: player["rounds"] for player in found["players"]} == {"Z": 2, "Zoë": 1}
    assert [match["winners"] for match in found["matches"]] == [["Z"]]


if __name__ == "__main__":
    write(ROUNDS)
