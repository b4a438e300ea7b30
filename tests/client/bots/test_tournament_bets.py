"""The built-in `tournament` strategy."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.client.bots.finals import champion_of_final
from upcard_client.bots.built_in import tournament
from upcard_protocol.rules import MAX_CHIPS, PRESETS
from upcard_protocol.strategy import Rival, Tournament, View

CASINO = PRESETS["casino"]


def bet_of(chips, *rivals, hands_left=1, advance=1, rules=CASINO):
    race = Tournament(hands_left, advance, hands_left == 1, rivals)
    return tournament().decide("bet", View(rules, chips, tournament=race))


def test_outside_a_tournament_it_bets_the_minimum():
    assert tournament().decide("bet", View(CASINO, 1000)) == 5


def test_it_sits_on_a_lead_and_bets_enough_to_make_up_a_gap():
    assert bet_of(2500, Rival("ada", 1000, last_bet=5)) == 5
    assert 200 < bet_of(800, Rival("ada", 1000, last_bet=5)) <= 500


def test_it_aims_at_the_cut_and_not_at_the_leader():
    rivals = Rival("ada", 1300, last_bet=5), Rival("bo", 300, last_bet=5)
    assert bet_of(1000, *rivals, advance=1) > 300
    assert bet_of(1000, *rivals, advance=2) == 5


def test_it_leaves_a_bold_leader_to_lose_but_chases_a_timid_one():
    assert bet_of(1000, Rival("ada", 1450, last_bet=500)) < 50
    assert bet_of(1000, Rival("ada", 1450, last_bet=5)) > 450


@given(st.data())
@pytest.mark.filterwarnings("error", "ignore:It looks like `register_random`")
def test_its_bet_is_always_legal(data):
    least = data.draw(st.integers(1, MAX_CHIPS))
    limit = data.draw(st.just(0) | st.integers(least, MAX_CHIPS))
    rules = replace(CASINO, min_bet=least, max_bet=limit)
    chips = st.integers(least * 10, 10**13).map(lambda tenths: tenths / 10)
    bets = st.none() | st.integers(least, limit or MAX_CHIPS)
    rivals = data.draw(st.lists(st.builds(Rival, st.just(""), chips, bets, bets), max_size=6))
    mine, hands_left, advance = data.draw(st.tuples(chips, st.integers(1, 1000), st.integers(1, 3)))
    bet = bet_of(mine, *rivals, hands_left=hands_left, advance=advance, rules=rules)
    assert least <= bet <= rules.most_bet(mine)


def test_it_wins_more_than_its_share_of_finals(charts):
    """A share is 10 of these 60. `benchmarks/finals.py` plays enough to measure it."""
    champions = [champion_of_final(hands=5, seed=seed) for seed in range(60)]
    assert champions.count("tournament") >= 16
