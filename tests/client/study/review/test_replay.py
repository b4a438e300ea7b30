"""From a record back to the questions that were asked."""

import random

import pytest
from msgspec.structs import replace

from tests.client.study.review.rounds import CASINO, CLASSIC, alone, play, stacked
from upcard_client.study.review.replay import past_choices
from upcard_protocol.cards import DECK
from upcard_protocol.rules import PRESETS, Rules
from upcard_server.game.round import Entry

ADDED = Rules(charlie=5, hit_split_aces=True, early_surrender="any", resplit_aces=True)
NO_PEEK = replace(ADDED, hole_card=False, original_bets_only=True)


@pytest.mark.parametrize(
    "rules", [Rules(resplit_aces=True), CASINO, PRESETS["european"], CLASSIC, ADDED, NO_PEEK]
)
def test_choices_are_rebuilt_exactly_as_they_were_asked_from_new_records_and_old(rules):
    chance = random.Random(2)
    # Few ranks and short stacks, so that resplits and moves that cannot be paid for are common.
    stack = [card for card in DECK * rules.decks if card[0] in "A5TK"]

    def choose(_kind, view):
        eager = "split" in view.moves and chance.random() < 0.8
        return "split" if eager else chance.choice(view.moves)

    most_held = 0
    for _ in range(150):
        entries = [
            Entry(seat, f"p{seat}", chance.randrange(50, 350, 5), 5 if rules.betting else 0)
            for seat in (1, 3, 4)
        ]
        game = stacked(rules, tuple(chance.sample(stack, len(stack))))
        record, asked = play(game, rules, entries, choose)
        for name, live in asked.items():
            assert list(past_choices(record, rules, name)) == live
            if rules not in (ADDED, NO_PEEK):  # release 1.0 did not have these
                assert list(past_choices(replace(record, decisions=""), rules, name)) == live
        most_held = max(most_held, *(len(seat.hands) for seat in record.seats))
    assert most_held == rules.split_hands


def test_an_answer_that_the_clock_gave_is_no_choice():
    record = alone(CASINO, "8 6 8 T 2 3 9", "split", "stand!", "hit", "stand")
    made = [(view.total, chosen) for _, view, chosen in past_choices(record, CASINO, "ada")]
    assert made == [(0, "10"), (16, "split"), (11, "hit"), (20, "stand")]
