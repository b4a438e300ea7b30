"""Rounds without a table are the table's rounds, and their sums give the right statistics."""

import itertools
import random
import statistics
from collections import Counter

import pytest
from msgspec.structs import replace

from tests.server.game.dealing import house
from tests.server.table.room import Room
from upcard_client.bots import basic_move
from upcard_client.bots.bot import Bot
from upcard_client.lab.simulator.referee import Notes, Referee
from upcard_client.lab.simulator.simulation import BATCH_ROUNDS, Simulation
from upcard_client.lab.simulator.totals import Totals
from upcard_protocol.chips import to_tenths
from upcard_protocol.rules import MAX_CHIPS
from upcard_protocol.strategy import view_for
from upcard_server.game.chance import seeded_secrets
from upcard_server.game.solo import solo_rounds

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


ADDED = {"charlie": 5, "hit_split_aces": True, "early_surrender": "any", "burn": 3}


@pytest.mark.parametrize(
    ("base", "keys"),
    [("classic", {}), ("chips", {}), ("casino", {}), ("european", {}), ("casino", ADDED)],
)
def test_a_strategy_sees_and_wins_exactly_what_it_would_at_a_table(base, keys, monkeypatch):
    monkeypatch.setattr("upcard_server.game.solo.BANKROLL", to_tenths(MAX_CHIPS))
    room = Room("ada", base=base, seed=7, starting_chips=MAX_CHIPS, **keys)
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


def test_sitting_out_shows_the_cards_that_basic_strategy_would_have_drawn(charts):
    def seen_when_betting(amount):
        seen = []
        bot = Bot(basic_move, bet=lambda view: seen.append(view.seen) or amount)
        referee = Referee(bot, lenient=False, traced=False)
        assert {bet for bet, _ in Simulation(house(), 100, seed=1).play(referee, 0)} == {amount}
        return seen

    assert seen_when_betting(0) == seen_when_betting(5)


def test_each_batch_has_shoes_of_its_own():
    def start_of(batch):
        referee = Referee(Bot(lambda _: "stand"), lenient=False, traced=False)
        rounds = Simulation(house(), 2 * BATCH_ROUNDS, seed=1).play(referee, batch)
        return list(itertools.islice(rounds, 50))

    assert start_of(0) == start_of(0) != start_of(1)


def test_the_faults_of_all_batches_are_counted():
    notes = Notes(forgiven=Counter({"line 2": 3}))
    notes.add(Notes(forgiven=Counter({"line 2": 4, "line 5": 1})))
    assert notes.forgiven == {"line 2": 7, "line 5": 1}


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


def test_with_a_spread_the_standard_error_is_that_of_a_ratio():
    rounds = [(5, -50), (5, 50), (60, 600), (60, 900), (20, 0), (40, -400)]
    totals = Totals.of(Counter(rounds))
    surprises = [net - totals.edge * 10 * bet for bet, net in rounds]
    mean_bet = statistics.mean(10 * bet for bet, _ in rounds)
    assert totals.stderr == pytest.approx(statistics.stdev(surprises) / 6**0.5 / mean_bet)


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
