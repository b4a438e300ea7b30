"""A trip's risk and range, against the formula and against trips that are dealt."""

import math
from statistics import NormalDist

import numba
import numpy as np
import pytest

from tests.client.lab.reference import CASINO
from upcard_client.lab.counting.analysis import Worth, bets_in_chips, by_count
from upcard_client.lab.counting.trips import Trip
from upcard_client.lab.kernel.batches import new_table
from upcard_client.lab.kernel.compiled import play
from upcard_client.lab.kernel.records import COUNTS, TALLY_SHAPE
from upcard_client.lab.kernel.tables import game_for
from upcard_client.study.plans.built_in import HI_LO
from upcard_protocol.chips import TENTHS_PER_CHIP

TRIPS, ROUNDS = 4000, 1000


def trip(win, sd, bankroll, rounds):
    return Trip(Worth(10**8, win, sd, 1), bankroll, rounds)


@numba.njit
def deal(game, table, seats, bets, tally, totals, step):
    """The winnings so far, after each step. As an argument, `step` spares compiling `play` anew."""
    for index in range(len(totals)):
        play(game, table, seats, step, tally)
        for count in range(len(bets)):
            totals[index] += bets[count] * tally[count, 1]


@pytest.fixture
def hi_lo_trips(charts):
    """The plan's worth, and a row for each trip of the winnings after each of its rounds."""
    game, tally = game_for(CASINO, HI_LO), np.zeros(TALLY_SHAPE, np.int64)
    bets = bets_in_chips(CASINO, HI_LO, COUNTS)
    totals = np.zeros(TRIPS * ROUNDS, np.int64)
    deal(game, *new_table(game, 1), np.array([*bets.values()]), tally, totals, 1)
    nets = np.diff(totals, prepend=0).reshape(TRIPS, ROUNDS) / TENTHS_PER_CHIP
    return Worth.of(by_count(tally), bets), nets.cumsum(axis=1)


def test_dealt_trips_are_ruined_and_end_in_the_range_as_often_as_is_said(hi_lo_trips):
    worth, paths = hi_lo_trips
    for bankroll in (50, 100, 150, 200, 400):
        said, ruined = Trip(worth, bankroll, ROUNDS), paths.min(axis=1) <= -bankroll
        ends, (low, high) = np.where(ruined, -bankroll, paths[:, -1]), said.range
        assert ruined.mean() == pytest.approx(said.risk, abs=0.007 + 0.12 * said.risk)
        assert np.mean((low <= ends) & (ends <= high)) == pytest.approx(0.95, abs=0.01)


@pytest.mark.parametrize("win", [0.1, 0, -0.1])
def test_the_risk_is_that_of_the_manuals_formula(win):
    normal, drift, spread = NormalDist().cdf, win * 1600, 20 * math.sqrt(1600)
    ends_below, came_back = normal((-900 - drift) / spread), normal((-900 + drift) / spread)
    expected = ends_below + math.exp(-2 * win * 900 / 20**2) * came_back
    assert trip(win, 20, 900, 1600).risk == pytest.approx(expected)


def test_a_trip_that_cannot_be_ruined_has_the_normal_range():
    safe = trip(0.1, 20, 10**6, 1600)
    assert (safe.risk, *safe.range) == pytest.approx((0, 160 - 1568, 160 + 1568), abs=0.1)


def test_an_endless_trip_has_the_risk_of_ruin():
    endless = trip(0.1, 20, 2000, 10**11)
    assert endless.risk == pytest.approx(math.exp(-1)) and endless.range[0] == -2000


def test_a_loser_is_ruined_half_the_time_when_its_bankroll_is_due_to_run_out():
    # The formula's weight is e to the 2,000th, and its second term comes to 0.0063.
    assert trip(-0.1, 1, 10**4, 10**5).risk == pytest.approx(0.5063, abs=0.0001)
    assert trip(-0.1, 1, 10**4, 10**6).range == (-(10**4), -(10**4))


def test_a_plan_that_never_bets_ends_where_it_began():
    idle = trip(0, 0, 100, 1000)
    assert (idle.risk, *idle.range) == pytest.approx((0, 0, 0), abs=1e-9)
