"""The few words with which the coach explains a move."""

import pytest

from upcard_client.study.coach.positions import position
from upcard_client.study.coach.reasons import reason_to
from upcard_protocol.cards import RANKS
from upcard_protocol.rules import PRESETS, Rules

CASINO, EUROPEAN, CLASSIC = (PRESETS[name] for name in ("casino", "european", "classic"))
ONE_BET_LOST = Rules(hole_card=False, original_bets_only=True, surrender=False)
LINE_OF_A_NARROW_DRILL = 38


@pytest.mark.parametrize(
    ("rules", "hand", "dealer", "move", "reason"),
    [
        (CASINO, "A 7", "K", "hit", "18 trails a ten, and you cannot bust."),
        (CASINO, "A 7", "8", "stand", "More cards spoil soft 18 than help it."),
        (CASINO, "A 6", "7", "hit", "Soft 17 can improve, and cannot bust."),
        (CASINO, "A 6", "5", "double", "Bet more: a 5 often busts; you cannot."),
        (CASINO, "T 2", "2", "hit", "A 2 busts too seldom to stand on 12."),
        (CASINO, "T 6", "A", "hit", "The dealer will likely beat 16."),
        (CASINO, "T 8", "T", "stand", "Most cards would bust 18."),
        (CASINO, "6 4", "8", "double", "10 is ahead of an 8, so bet more."),
        (CASINO, "5 5", "T", "hit", "A ten is too strong to double on 10."),
        (CASINO, "7 7", "8", "hit", "A split would make two weak hands."),
        (CASINO, "7 7", "7", "split", "Each 7 is a better start than 14."),
        (CASINO, "9 9", "7", "stand", "18 already beats a 7's likely 17."),
        (CASINO, "K T", "6", "stand", "20 wins too often to break up."),
        (EUROPEAN, "8 8", "T", "hit", "A dealer's blackjack takes both bets."),
        (EUROPEAN, "6 5", "A", "hit", "A dealer's blackjack takes both bets."),
        (ONE_BET_LOST, "6 5", "A", "hit", "An ace is too strong to double on 11."),
        (Rules(charlie=5), "A 2 6", "T", "hit", "You cannot bust; a Charlie is near."),
        # A move that is not on offer tempts nobody.
        (CLASSIC, "6 5", "A", "hit", "Any card helps, and none can bust you."),
        (CLASSIC, "7 7", "8", "hit", "The dealer will likely beat 14."),
    ],
)
def test_a_reason_speaks_to_the_hand(rules, hand, dealer, move, reason):
    assert reason_to("move", move, position(rules, hand, dealer)) == reason


def test_every_reason_for_a_move_fits_a_line():
    for hand in ("A A", "A 7", "A 9", "6 5", "7 7", "9 9", "T 2", "T 9", "T T"):
        for dealer in RANKS:
            view = position(CASINO, hand, dealer)
            for move in view.moves:
                assert len(reason_to("move", move, view)) <= LINE_OF_A_NARROW_DRILL, (hand, move)
