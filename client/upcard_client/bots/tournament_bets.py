"""The bet that gives the best chance of going through, if the rivals keep to their latest bets.

Chips are rounded to a few hundred levels. The rivals' bets say how likely each level is to be
enough at the end, and dynamic programming works back from there to this hand.
"""

import numpy as np
from numpy.typing import ArrayLike

from upcard_client.study.coach.dealer import Floats, Integers
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import Rival, Tournament, View

_HANDS_PLANNED = 5
_LEVELS = 400
_SIZES_OF_BET = 16
_ALL_IN = 0.2
"""A guess at the chance that a rival's sealed bet is the most that they may bet."""

_RESULTS = np.array([-2, -1, 0, 1, 2])
"""What a hand wins, in first bets."""
_ENDINGS = np.array([0.284, 0.284, 0.432])
"""How often the dealer busts, makes 17 or 18, and makes more."""
_CHANCES_BY_ENDING = np.array(
    [
        [0.000, 0.128, 0.020, 0.686, 0.166],
        [0.052, 0.367, 0.136, 0.373, 0.072],
        [0.071, 0.651, 0.143, 0.098, 0.037],
    ]
)
"""The chance of each result by basic strategy, at `casino` rules. Everybody faces the same dealer,
so players tend to win and lose together. That is counted for this hand, though not for later ones.
"""
_CHANCES = _ENDINGS @ _CHANCES_BY_ENDING


def best_bet(view: View, race: Tournament) -> int:
    rules = view.rules
    top = 2 * max([view.chips, *(rival.chips for rival in race.rivals)])
    levels = np.linspace(0, top, _LEVELS)
    later_hands = min(race.hands_left, _HANDS_PLANNED) - 1

    # By this hand's ending and my level at the finish: the chances that 0, 1... rivals are ahead.
    ahead = np.zeros((race.advance + 1, len(_ENDINGS), _LEVELS))
    ahead[0] = 1
    for rival in race.rivals:
        finish = _finish_of(rival, race.sealed, later_hands, rules, levels)
        passed = ahead[:-1] * finish[:, ::-1].cumsum(axis=1)[:, ::-1]
        ahead[:-1] -= passed
        ahead[1:] += passed
    through = ahead[:-1].sum(axis=0)

    later_bets = np.geomspace(rules.min_bet, rules.most_bet(top), _SIZES_OF_BET)
    outcomes = _levels_after(levels, later_bets[:, None], levels)
    for _ in range(later_hands):
        through = np.einsum("r,erbl->ebl", _CHANCES, through[:, outcomes]).max(axis=1)

    bets = np.geomspace(rules.min_bet, rules.most_bet(view.chips), 4 * _SIZES_OF_BET).round()
    outcomes = _levels_after(view.chips, bets, levels)
    chances = np.einsum("e,er,erb->b", _ENDINGS, _CHANCES_BY_ENDING, through[:, outcomes])
    return int(bets[chances.round(3).argmax()])  # of those that are about as good, the smallest


def _finish_of(
    rival: Rival, sealed: bool, later_hands: int, rules: Rules, levels: Floats
) -> Floats:
    """By this hand's ending, the chance that a rival finishes on each level."""
    habit = rival.bet or rival.last_bet or rules.min_bet
    all_in = _ALL_IN if sealed else 0
    chances = np.zeros((len(_ENDINGS), _LEVELS))
    for bet, likelihood in ((habit, 1 - all_in), (rules.most_bet(rival.chips), all_in)):
        outcomes = _levels_after(rival.chips, bet, levels)
        np.add.at(chances.T, outcomes, likelihood * _CHANCES_BY_ENDING.T)
    outcomes = _levels_after(levels, habit, levels).ravel()
    for _ in range(later_hands):
        for row in chances:
            row[:] = np.bincount(outcomes, np.outer(_CHANCES, row).ravel(), _LEVELS)
    return chances


def _levels_after(chips: Floats | float, bets: ArrayLike, levels: Floats) -> Integers:
    """By result, the level that these chips come to. Nobody stakes more than they have."""
    won = np.multiply.outer(_RESULTS, np.minimum(bets, chips)).clip(-chips, chips)
    nearest: Integers = np.rint((chips + won) / levels[1]).astype(np.int64)
    return nearest.clip(0, _LEVELS - 1)
