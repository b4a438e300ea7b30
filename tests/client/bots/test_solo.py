"""Rounds without a table are the table's rounds, and their sums give the right statistics."""

import itertools
import random
import statistics
from collections import Counter

import pytest
from msgspec.structs import replace

from tests.server.game.dealing import house
from tests.server.table.room import Room
from upcard_client.bots.totals import Totals
from upcard_protocol.chips import to_chips, to_tenths
from upcard_protocol.strategy import view_for
from upcard_server.game.chance import seeded_secrets
from upcard_server.game.solo import BANKROLL, solo_rounds

ROUNDS = 300


def erratic(seen):
    """A repeatable strategy that splits whenever it can, and notes each question."""
    choices = random.Random(1)

    def strategy(kind, view):
        seen.append((kind, view))
        if kind == "bet":
            return choices.randint(5, 9)
        return "split" if "split" in view.moves else choices.choice(view.moves)

    return strategy


@pytest.mark.parametrize("base", ["classic", "chips", "casino", "european"])
def test_a_strategy_sees_and_wins_exactly_what_it_would_at_a_table(base):
    room = Room("ada", base=base, seed=7, starting_chips=to_chips(BANKROLL))
    at_table, alone = [], []
    strategy = erratic(at_table)
    while len(room.records) < ROUNDS:
        seat = room.seat("ada")
        room.answer("ada", strategy(seat.question.kind, view_for(room.view, seat)))

    rounds = solo_rounds(room.rules, erratic(alone), seeded_secrets(7))
    results = list(itertools.islice(rounds, ROUNDS))
    assert len(alone) >= ROUNDS
    assert alone == at_table
    if room.rules.betting:
        assert [net for _, net in results] == [to_tenths(r.seats[0].net) for r in room.records]
    else:
        units = {"blackjack": 10, "win": 10, "push": 0, "lose": -10, "bust": -10}
        outcomes = [record.seats[0].hands[0].outcome for record in room.records[:ROUNDS]]
        assert results == [(1, units[outcome]) for outcome in outcomes]


def test_even_going_all_in_never_runs_short():
    first_moves = []

    def all_in(kind, view):
        if kind == "move" and len(view.cards) == 2:
            first_moves.append(view.moves)
        return {"bet": int(view.chips), "insurance": "yes"}.get(kind, "stand")

    rules = replace(house(), max_bet=0)
    results = list(itertools.islice(solo_rounds(rules, all_in, seeded_secrets(1)), ROUNDS))
    assert min(bet for bet, _ in results) > 10**10
    assert all("double" in moves for moves in first_moves)


def test_with_flat_bets_the_standard_error_is_that_of_a_mean():
    nets = [50, -50, -50, 75, 0, -100, -25, 100]
    totals = Totals.of(Counter((5, net) for net in nets))
    returns = [net / 50 for net in nets]
    assert totals.edge == pytest.approx(statistics.mean(returns))
    assert totals.stderr == pytest.approx(statistics.stdev(returns) / len(nets) ** 0.5)


def test_with_a_spread_the_interval_holds_the_true_edge_95_times_in_100():
    dice = random.Random(1)
    held = 0
    for _ in range(1000):
        bets = dice.choices((1, 12), (4, 1), k=200)
        totals = Totals.of(Counter((bet, 10 * bet * dice.choice((-1, 1))) for bet in bets))
        low, high = totals.interval
        held += low < 0 < high
    assert 925 <= held <= 970


def test_totals_add_up_to_those_of_all_the_rounds():
    first, second = Counter({(5, 75): 2, (10, -100): 1}), Counter({(5, 75): 1, (60, 0): 4})
    assert Totals.of(first) + Totals.of(second) == Totals.of(first + second)
