"""The verdict of the soak's check against the known house edge. A short run could not fail it."""

from tests.simulation.edge import Measured, verdict


def test_a_fair_coin_is_told_from_blackjack(capsys):
    assert verdict("casino", Measured(12_000_000, edge=0.0, stderr=12_000_000**-0.5)) == 1
    assert "OUTSIDE" in capsys.readouterr().out
