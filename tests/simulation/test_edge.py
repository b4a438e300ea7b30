"""Short runs of the check against the known house edge, and against the coach's."""

import pytest

from tests.simulation.edge import Measured, measure, verdict


@pytest.mark.parametrize(("house", "rounds"), [("casino", 100_000), ("together", 60_000)])
def test_basic_strategy_has_the_edge_that_was_worked_out(house, rounds):
    found = measure(house, rounds, jobs=1)
    assert found.rounds == rounds
    assert verdict(house, found) == 0


def test_a_fair_coin_is_told_from_blackjack(capsys):
    assert verdict("casino", Measured(12_000_000, edge=0.0, stderr=12_000_000**-0.5)) == 1
    assert "OUTSIDE" in capsys.readouterr().out
