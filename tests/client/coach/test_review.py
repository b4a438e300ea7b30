"""Reviews of rounds that the table's own game code has played."""

import random
from collections.abc import Callable

import pytest
from msgspec.structs import replace

from upcard_client.coach.chart import chart_for
from upcard_client.coach.odds import evaluate, position
from upcard_client.coach.replay import Decision
from upcard_client.coach.review import Review, decisions
from upcard_protocol.cards import DECK, parse_cards
from upcard_protocol.chips import to_chips
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import PRESETS, Rules
from upcard_protocol.strategy import View
from upcard_server.game.blackjack import Blackjack
from upcard_server.game.chance import Chance
from upcard_server.game.round import Entry, SavedShoe

CASINO, CLASSIC = PRESETS["casino"], PRESETS["classic"]


def play(
    rules: Rules, top: tuple[str, ...], entries: list[Entry], choose: Callable[[View], str]
) -> tuple[RoundRecord, dict[str, list[Decision]]]:
    """A round's record, and each player's decisions as they were put to them."""
    game = Blackjack(rules, SavedShoe(bytes(32)), Chance(bytes, top=top), [])
    dealt = game.deal(entries)
    asked: dict[str, list[Decision]] = {entry.name: [] for entry in entries}
    while dealt.run():
        seat, ask = next(iter(dealt.asks.items()))
        box = dealt.boxes[seat]
        hand, chips, seen = box.hands[ask.hand], to_chips(box.spare), game.view().seen
        view = View(rules, chips, seen, hand, dealt.dealer, ask.options, len(box.hands))
        choice = choose(view)
        asked[box.entry.name].append((ask.kind, view, choice))
        dealt.answer(seat, choice)
    return dealt.record("table", 7, False), asked


def alone(rules: Rules, cards: str, *answers: str) -> RoundRecord:
    entry = Entry(1, "ada", 10_000, 10) if rules.betting else Entry(1, "ada")
    replies = iter(answers)
    return play(rules, parse_cards(cards, rules.decks), [entry], lambda _: next(replies))[0]


def reviewed(rules: Rules, cards: str, *answers: str) -> Review:
    review = Review()
    review.add(alone(rules, cards, *answers), rules, "ada")
    return review


@pytest.mark.parametrize("rules", [Rules(resplit_aces=True), CASINO, PRESETS["european"], CLASSIC])
def test_decisions_are_rebuilt_exactly_as_they_were_asked(rules: Rules) -> None:
    chance = random.Random(2)
    # Few ranks and short stacks, so that resplits and moves that cannot be paid for are common.
    stack = [card for card in DECK * rules.decks if card[0] in "A5TK"]

    def choose(view: View) -> str:
        eager = "split" in view.moves and chance.random() < 0.8
        return "split" if eager else chance.choice(view.moves)

    most_held = 0
    for _ in range(400):
        entries = [
            Entry(seat, f"p{seat}", chance.randrange(50, 350, 5), 5 if rules.betting else 0)
            for seat in (1, 3, 4)
        ]
        record, asked = play(rules, tuple(chance.sample(stack, len(stack))), entries, choose)
        for name, live in asked.items():
            assert list(decisions(record, rules, name)) == live
        most_held = max(most_held, *(len(seat.hands) for seat in record.seats))
    assert most_held == rules.split_hands


def test_a_mistake_costs_the_gap_to_the_best_move_times_the_first_bet() -> None:
    review = reviewed(CASINO, "TS 6D 9H TC 2S TD", "double")
    ev = evaluate(position(CASINO, "T 9", "6")).ev
    cost, expected = 10 * (ev["stand"] - ev["double"]), 10 * chart_for(CASINO).edge
    (mistake,) = review.worst
    assert (mistake.round, mistake.cards, mistake.dealer) == (7, ("TS", "9H"), "6D")
    assert (mistake.chosen, mistake.best) == ("double", "stand")
    assert mistake.cost == pytest.approx(cost)
    assert (review.net, review.best_share, review.units) == (20, 0, "chips")
    assert review.luck == pytest.approx(20 - expected + cost)


def test_insurance_is_judged_too() -> None:
    review = reviewed(CASINO, "T A T 7", "yes", "stand")
    (mistake,) = review.worst
    assert (review.decisions, review.best_moves, review.best_share) == (2, 1, 0.5)
    assert (mistake.kind, mistake.chosen, mistake.best) == ("insurance", "yes", "no")
    assert review.cost == pytest.approx(5 * 215 / 309 - 10 * 94 / 309)


@pytest.mark.parametrize(
    ("cards", "net"), [("A 9 K 9", 1.5), ("T 9 T 9", 1), ("T 9 8 9", 0), ("T 9 7 9", -1)]
)
def test_without_betting_a_hand_stakes_one_unit(cards: str, net: float) -> None:
    rules = replace(CLASSIC, blackjack_pays="3:2")
    review = reviewed(rules, cards, "stand")
    assert (review.net, review.cost, review.units) == (net, 0, "bets")
    assert review.expected == chart_for(rules).edge


def test_only_the_five_worst_are_kept_across_rule_sets() -> None:
    review = Review()
    review.add(alone(CASINO, "T 6 6 T T", "hit"), CASINO, "ada")
    for second in "456789T":
        review.add(alone(CLASSIC, f"T 6 {second} T K", "hit"), CLASSIC, "ada")
    assert [mistake.cards[1][0] for mistake in review.worst] == [*"6T987"]
    assert (review.rounds, review.net, review.units) == (8, -17, "chips")
    assert review.cost > sum(mistake.cost for mistake in review.worst)


def test_rounds_with_no_count_or_without_the_player_are_skipped() -> None:
    record, review = alone(CASINO, "T 9 T 9", "stand"), Review()
    for skipped, name in ((replace(record, seen=None), "ada"), (record, "bob")):
        review.add(skipped, CASINO, name)
        assert not list(decisions(skipped, CASINO, name))
    assert review == Review(left_out=1)


def test_a_record_of_an_impossible_round_is_left_out_whole() -> None:
    record, review = alone(CASINO, "2 9 3 9 4", "hit", "stand"), Review()
    (seat,) = record.seats
    for wrong in (replace(seat, moves=("hit", "split")), replace(seat, hands=())):
        assert not review.add(replace(record, seats=(wrong,)), CASINO, "ada")
    assert review == Review(left_out=2)
