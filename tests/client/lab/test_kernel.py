"""The kernel against the engine, card for card, under random rules and plans."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.budgets import examples
from upcard_client.lab.kernel import compiled
from upcard_client.lab.kernel.batches import new_table
from upcard_client.lab.kernel.records import COUNTS, TALLY_SHAPE
from upcard_client.lab.kernel.tables import game_for
from upcard_client.study.coach.chart import NUMBERS, UP_CARDS, Row
from upcard_client.study.coach.chart_cache import chart_for
from upcard_client.study.plans.built_in import HI_LO
from upcard_client.study.plans.chart_file import ChartFile
from upcard_client.study.plans.counts import SYSTEMS, system_with
from upcard_client.study.plans.plan import Plan, Steps
from upcard_client.study.plans.player import PlanPlayer
from upcard_protocol.cards import VALUE
from upcard_protocol.rule_checks import RulesError
from upcard_protocol.rules import PRESETS, Rules
from upcard_protocol.shuffle import Shuffle
from upcard_protocol.strategy import View
from upcard_server.game.blackjack import Blackjack
from upcard_server.game.chance import Chance
from upcard_server.game.round import Entry, SavedShoe
from upcard_server.game.settlement import paid_per_chip

pytestmark = pytest.mark.usefixtures("charts")

CHIPS = 10**6
ROWS = [Row(kind, number) for kind, numbers in NUMBERS.items() for number in numbers]
LONG_ROWS = [row._replace(cards=size) for row in ROWS if row.kind != "pair" for size in (3, 4, 6)]
ROUNDS_AN_EXAMPLE = 150


def kernel_shoes(rules, plan, others, seed, rounds):
    """Each whole shoe's cards, and for each of its rounds: the count, the net, the cards drawn."""
    game = game_for(rules, plan, others)
    table, seats = new_table(game, seed)
    cards, results = [], []
    while rounds > 0:
        tally = np.zeros(TALLY_SHAPE, np.int64)
        compiled.play(game, table, seats, 1, tally)
        if table["rounds"] == 1 and results:
            yield cards, results
            rounds, results = rounds - len(results), []
        (at,), drawn = np.flatnonzero(tally[:, 0]), int(table["place"]["drawn"])
        assert tally[at, 2] == tally[at, 1] ** 2
        results.append((COUNTS[at], tally[at, 1], drawn))
        cards = table["cards"][:drawn].tolist()


def stacked(values):
    """Make the engine's shoe give these values. It fails if its pile does not hold the next."""
    values, draw = iter(values), Shuffle.draw

    def next_card(shoe):
        if not shoe.pile:
            shoe.refill()
        value = next(values, None)
        held = next((card for card in shoe.pile if VALUE[card] == value), None)
        assert held, f"the engine wants a card, and its pile has no {value}"
        shoe._top = [held]  # noqa: SLF001
        return draw(shoe)

    return mock.patch.object(Shuffle, "draw", next_card)


def engine_round(rules, game, players):
    """The last seat's net, in tenths of its bet."""
    played = game.deal([Entry(seat, "", CHIPS, int(rules.betting)) for seat in players])
    while played.run():
        for seat, ask in list(played.asks.items()):
            player, hands = players[seat], played.boxes[seat].hands
            seen = tuple(game.shoe.seen)
            view = View(rules, CHIPS, seen, hands[ask.hand], played.dealer, ask.options, len(hands))
            yes = {"insurance": player.insure, "surrender": player.surrender_early}.get(ask.kind)
            played.answer(seat, ("yes" if yes(view) else "no") if yes else player.move(view))
    box = played.boxes[max(players)]
    return box.net if rules.betting else paid_per_chip(box.hands[0].outcome, rules)


def engine_shoe(rules, player, basic, others, cards):
    results = []
    with stacked(cards):
        game = Blackjack(rules, SavedShoe(b""), Chance(bytes, practice=True), [])
        while not (results and game.shuffle_due(others + 1)):
            view = View(rules, CHIPS, tuple(game.shoe.seen))
            last = player if player.bet(view) or not rules.betting else basic
            net = engine_round(rules, game, dict(enumerate([basic] * others + [last], 1)))
            count = min(max(player.plan.count.count(view), COUNTS[0]), COUNTS[-1])
            results.append((count, net, len(game.shoe.drawn)))
    return results


def assert_same_game(rules, plan, others, seed, rounds):
    """Gives the most cards that a shoe dealt."""
    player, basic, most = PlanPlayer(plan), PlanPlayer(Plan()), 0
    for cards, results in kernel_shoes(rules, plan, others, seed, rounds):
        assert engine_shoe(rules, player, basic, others, cards) == results
        most = max(most, len(cards))
    return most


@st.composite
def any_rules(draw):
    def pick(*choices):
        return draw(st.sampled_from(choices))

    flags = ("dealer_hits_soft_17", "hole_card", "double_after_split", "resplit_aces", "insurance")
    flags += ("hit_split_aces", "original_bets_only", "surrender")
    rules = Rules(
        **{flag: draw(st.booleans()) for flag in flags},
        decks=pick(1, 2, 6, 8),
        shuffle_every=pick(0, 0, 1, 6),
        penetration=pick(0.75, 1.0, 0.1, 0.5),
        betting=pick(True, True, True, True, False),
        blackjack_pays=pick("3:2", "6:5", "1:1", "2:1"),
        double=pick("any", "any", "9-11", "10-11", "never"),
        split_hands=pick(4, 3, 2, 1),
        charlie=pick(0, 5, 6, 7),
        early_surrender=pick("never", "ten", "any"),
        burn=pick(0, 1, 5),
    )
    early = rules.early_surrender != "never"
    return replace(rules, surrender=early or (rules.surrender and rules.hole_card))


@st.composite
def any_plan(draw):
    chance = draw(st.randoms(use_true_random=True))

    def cell(row):
        for_pairs = ["P", "Ps", "Ph", "P", "Rp", "N", "Y/N"] if row.kind == "pair" else []
        return chance.choice(["H", "H", "S", "Dh", "Ds", "Rh", "Rs", *for_pairs])

    def steps(value):
        return Steps.of({count: value() for count in chance.sample(range(-6, 7), 3)})

    rows = chance.sample(ROWS, chance.choice([0, 15, len(ROWS)])) + chance.sample(LONG_ROWS, 5)
    spots = chance.sample([(row, up) for row in ROWS for up in UP_CARDS], chance.choice([0, 150]))
    tags = tuple(chance.randint(-300, 300) / 100 for _ in range(10))
    return Plan(
        ChartFile({(row, up): cell(row) for row in rows for up in UP_CARDS}),
        chance.choice([*SYSTEMS.values(), system_with(tags)]),
        chance.choice([None, -2, 0, 3]),
        steps(lambda: chance.choice([0, 1, 1, 4])),
        {(row, up): steps(lambda row=row: cell(row)) for row, up in spots},
    )


def make_basic(chart, monkeypatch):
    for module in ("player", "chart_file"):
        monkeypatch.setattr(f"upcard_client.study.plans.{module}.chart_for", lambda _rules: chart)


@pytest.fixture
def one_chart(monkeypatch):
    """Any chart will do for basic strategy here, and each new one would take seconds."""
    chart = chart_for(Rules(decks=1, split_hands=2, charlie=5, early_surrender="any"))
    make_basic(chart, monkeypatch)


@settings(max_examples=examples(40))
@given(any_rules(), any_plan(), st.sampled_from([0, 0, 2, 6]), st.integers(0, 10**6))
@example(PRESETS["classic"], Plan(), 0, 1)
def test_the_kernel_deals_counts_and_pays_as_the_engine_does(one_chart, rules, plan, others, seed):
    assert_same_game(rules, plan, others, seed, ROUNDS_AN_EXAMPLE)


def test_so_it_does_for_hi_lo_at_casino_rules():
    assert_same_game(PRESETS["casino"], HI_LO, 0, 1, 3000)


def always(pair_cell, cell):
    cells = {row: pair_cell if row.kind == "pair" else cell for row in ROWS}
    return ChartFile({(row, up): cell for row, cell in cells.items() for up in UP_CARDS})


@pytest.mark.parametrize("resplit_aces", [False, True])
@pytest.mark.parametrize("hit_split_aces", [False, True])
def test_so_it_does_for_one_who_splits_and_doubles_all(one_chart, resplit_aces, hit_split_aces):
    rules = Rules(
        resplit_aces=resplit_aces,
        hit_split_aces=hit_split_aces,
        split_hands=3,
        hole_card=False,
        surrender=False,
        original_bets_only=hit_split_aces,
    )
    assert_same_game(rules, Plan(always("P", "Dh"), insure=0), 0, 1, 2000)


@pytest.mark.parametrize("burn", [0, 5])
def test_so_it_does_when_the_shoe_runs_dry_in_a_round(one_chart, burn):
    plays = {(row, up): Steps.of({-1: "H", 0: "S"}) for row in ROWS[8:17] for up in UP_CARDS}
    rules, plan = Rules(decks=1, penetration=1.0, burn=burn), Plan(always("P", "H"), plays=plays)
    assert assert_same_game(rules, plan, 0, 1, 4000) > 52


def test_so_it_does_when_a_round_needs_a_new_deck(monkeypatch):
    # Every seat must split and draw all it can, so that is made basic strategy.
    rules = Rules(decks=1, split_hands=4, resplit_aces=True, hit_split_aces=True)
    chart = chart_for(PRESETS["chips"])
    hits = {part: dict.fromkeys(getattr(chart, part), ("H",) * 10) for part in ("hard", "soft")}
    greedy = replace(chart, pairs=dict.fromkeys(chart.pairs, ("Ph",) * 10), **hits)
    make_basic(greedy, monkeypatch)
    plays = {(row, up): Steps.of({-1: "S", 0: "H"}) for row in ROWS for up in UP_CARDS}
    assert assert_same_game(rules, Plan(plays=plays), 6, 1, 1000) > 52


def test_every_card_is_as_likely_in_every_place():
    game = game_for(replace(PRESETS["chips"], shuffle_every=1), Plan(), others=6)
    unshuffled, seats = new_table(game, 1)
    table, tally = np.array([unshuffled])[0], np.zeros(TALLY_SHAPE, np.int64)
    seen, shuffles = np.zeros((32, 11)), 20_000
    for _ in range(shuffles):
        table["cards"] = unshuffled["cards"]
        compiled.play(game, table, seats, 1, tally)
        seen[range(32), table["cards"][:32]] += 1
    expected = shuffles * np.array([1] * 9 + [4]) / 13
    chi_square = ((seen[:, 1:] - expected) ** 2 / expected).sum()
    assert chi_square < 400  # 288 degrees of freedom: over four standard deviations


def test_rules_that_a_file_could_not_have_are_refused():
    with pytest.raises(RulesError):
        game_for(Rules(decks=99), Plan())
