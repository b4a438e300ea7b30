"""Positions are solved once, and a store that cannot be used only costs time."""

from unittest.mock import Mock

import pytest

from upcard_client.study.coach import odds
from upcard_client.study.coach.positions import position
from upcard_client.study.review.solver_cache import FILE, caching_solver
from upcard_protocol.rules import Rules

VIEWS = [
    position(Rules(), "T 6", "T"),
    position(Rules(), "T 6", "T", "5"),
    position(Rules(charlie=5), "T 6", "T"),
]


@pytest.fixture
def solving(monkeypatch):
    spy = Mock(wraps=odds.answer_values)
    monkeypatch.setattr(odds, "answer_values", spy)
    return spy


def solve_all():
    with caching_solver() as solver:
        return [solver("move", view) for view in VIEWS]


def test_a_second_run_solves_nothing(solving):
    assert solve_all() == solve_all() == [odds.evaluate(view).ev for view in VIEWS]
    assert solving.call_count == len(VIEWS)


def test_a_damaged_store_is_replaced(solving, data):
    sound = solve_all()
    (data / "charts" / FILE).write_bytes(b"damage" * 1000)
    assert solve_all() == solve_all() == solve_all() == sound
    assert solving.call_count == 3 * len(VIEWS)


def test_a_folder_that_cannot_be_written_is_harmless(data):
    data.mkdir()
    (data / "charts").write_text("a file, where the folder should be")
    assert solve_all() == [odds.evaluate(view).ev for view in VIEWS]
