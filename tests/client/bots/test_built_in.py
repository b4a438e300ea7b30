"""The strategies that come with Upcard, and the count that `counter` goes by."""

import itertools
import statistics
from collections import Counter

import pytest
from msgspec.structs import replace

from tests.client.bots.scripts import EXAMPLES
from upcard_client.bots import basic_move, basic_surrender_early
from upcard_client.bots.built_in import BUILT_IN, counter, dealer
from upcard_client.bots.loading import load_bot
from upcard_client.lab.simulator.totals import Totals
from upcard_protocol.cards import RANKS, parse_cards
from upcard_protocol.hands import hand_of, moves_on_offer
from upcard_protocol.rules import PRESETS
from upcard_protocol.strategy import View
from upcard_server.game.chance import seeded_secrets
from upcard_server.game.solo import solo_rounds

pytestmark = pytest.mark.usefixtures("charts")

CASINO = PRESETS["casino"]


def facing(cards, up, rules=CASINO):
    hand = hand_of(parse_cards(cards, 6))
    up_card = hand_of(parse_cards(up, 6))
    return View(rules, 1000, hand=hand, dealer=up_card, moves=moves_on_offer(rules, hand))


def counted(running, chips=1000, rules=CASINO):
    """Six decks with 52 cards unseen, and this running count, which must be even."""
    seen = [20] * 13
    seen[4] += running // 2
    seen[12] -= running // 2
    return View(rules, chips, tuple(seen))


def test_each_rank_has_its_hi_lo_tag():
    tags = [View(CASINO, 0, tuple(int(r == rank) for r in RANKS)).running_count for rank in RANKS]
    assert tags == [-1, 1, 1, 1, 1, 1, 0, 0, 0, -1, -1, -1, -1]


def test_a_running_count_of_four_with_one_deck_unseen_is_exactly_four():
    view = counted(4)
    assert (view.running_count, view.unseen, view.true_count) == (4, 52, 4.0)


@pytest.mark.parametrize(("kings_seen", "true_count", "bet"), [(23, 52.0, 60), (24, 0.0, 5)])
def test_the_count_holds_to_the_last_card(kings_seen, true_count, bet):
    view = View(CASINO, 1000, (*[24] * 12, kings_seen))
    assert (view.true_count, counter().decide("bet", view)) == (true_count, bet)


def test_the_counter_spreads_from_one_unit_to_twelve():
    bets = [counter().decide("bet", counted(running)) for running in range(-4, 9, 2)]
    assert bets == [5, 5, 5, 10, 30, 50, 60]


def test_the_counter_keeps_within_its_chips_and_the_limit():
    assert counter().decide("bet", counted(8, chips=17.5)) == 17
    assert counter().decide("bet", counted(8, rules=replace(CASINO, max_bet=25))) == 25
    assert counter().decide("bet", counted(8, rules=replace(CASINO, max_bet=0))) == 60


def test_only_the_counter_insures_and_only_at_a_high_count():
    assert [counter().decide("insurance", counted(running)) for running in (2, 4)] == ["no", "yes"]
    assert {BUILT_IN[name]().decide("insurance", counted(8)) for name in ("basic", "dealer")} == {
        "no"
    }


def test_the_counters_bets_beat_flat_bets_on_the_same_hands():
    # Dealing the whole shoe widens the gap, so that a short run shows it.
    rounds = solo_rounds(replace(CASINO, penetration=1.0), counter().decide, seeded_secrets(1))
    results = list(itertools.islice(rounds, 40_000))
    flat_edge = statistics.fmean(net / (10 * bet) for bet, net in results)
    assert Totals.of(Counter(results)).edge > max(flat_edge, 0)


@pytest.mark.parametrize(
    ("cards", "up", "move"),
    [
        ("T 6", "T", "surrender"),
        ("8 8", "6", "split"),
        ("6 5", "9", "double"),
        ("A 2 5", "4", "stand"),
        ("T 2", "2", "hit"),
    ],
)
def test_basic_plays_the_chart(cards, up, move):
    view = facing(cards, up)
    assert BUILT_IN["basic"]().decide("move", view) == basic_move(view) == move


def test_the_dealer_strategy_follows_the_tables_soft_17_rule():
    hits = replace(CASINO, dealer_hits_soft_17=True)
    views = [facing("T 6", "5"), facing("A 6", "5"), facing("A 6", "5", hits)]
    assert [dealer().decide("move", view) for view in views] == ["hit", "stand", "hit"]


@pytest.mark.parametrize(
    "strategy", [*BUILT_IN, *sorted(EXAMPLES.glob("*.py"))], ids=lambda s: getattr(s, "name", s)
)
def test_what_we_ship_always_answers_legally(strategy):
    rounds = solo_rounds(CASINO, load_bot(str(strategy)).decide, seeded_secrets(2))
    bets = [bet for bet, _ in itertools.islice(rounds, 2000)]
    assert min(bets) == CASINO.min_bet
    assert max(bets) <= CASINO.max_bet


@pytest.mark.parametrize("name", ["basic", "counter", "hi-lo"])
def test_the_chart_players_know_early_surrender_and_charlie(name):
    rules, bot = replace(CASINO, early_surrender="any", charlie=5), BUILT_IN[name]()
    views = [facing(cards, "A", rules) for cards in ("T 3", "T 7", "6 5", "T 9")]
    assert [bot.decide("surrender", view) for view in views] == ["yes", "yes", "no", "no"]
    assert [basic_surrender_early(view) for view in views] == [True, True, False, False]
    hands = ("T 3", "2 3 4 4", "A 2 3 3")
    assert [bot.decide("move", facing(cards, "6", rules)) for cards in hands] == [
        "stand",
        "hit",
        "hit",
    ]


def test_basic_plays_on_under_a_later_servers_rules():
    later = replace(CASINO, unknown=("side_bets",))
    assert BUILT_IN["basic"]().decide("move", facing("6 5", "9", later)) == "double"
