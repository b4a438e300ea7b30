"""A short run of the check against the known house edge."""

from tests.client.bots.scripts import cache_casino_chart
from tests.simulation.edge import measure, verdict
from upcard_client.bots.totals import Totals


def test_basic_strategy_has_the_known_edge(data, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "random")
    cache_casino_chart(data)
    totals = measure(100_000, jobs=1)
    assert totals.rounds == 100_000
    assert verdict(totals) == 0


def test_a_fair_coin_is_told_from_blackjack(capsys):
    assert verdict(Totals.of({(1, 10): 6_000_000, (1, -10): 6_000_000})) == 1
    assert "OUTSIDE" in capsys.readouterr().out
