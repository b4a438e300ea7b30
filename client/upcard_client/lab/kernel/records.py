"""The kernel's data, as numpy records.

Compiled code passes a record as a bare pointer, while it counts references to an array.
A card is its value, an ace being 1. Winnings are in tenths of the first bet. An array of flags is
of bytes, since numba cannot have one of booleans in a record.
"""

import numpy as np

from upcard_client.study.coach.shoe import MOVES
from upcard_client.study.plans.plan import MAX_COUNT
from upcard_protocol.cards import DECK

COUNTS = range(-MAX_COUNT, MAX_COUNT + 1)
"""Arrays are indexed by a count's position in this range. One beyond it counts as its end."""

_CARDS = 11
_STATES = 256
_DEALER_STATES = 64
_GROUPS = 96

TALLY_SHAPE = (len(COUNTS), 3)
"""For each count at the bet: the rounds, their winnings, and the sum of their squares."""

GAME = np.dtype(
    [
        # The rules.
        ("seats", "u4"),
        ("shoe_size", "u4"),
        ("burn", "u4"),
        ("cut", "u4"),  # a shuffle is due once this many cards have been drawn
        ("max_rounds", "u4"),
        ("shuffled_at_once", "u4"),
        ("max_hands", "u4"),
        ("natural_pays", "i4"),
        ("insurance_pays", "i4"),
        ("hole_card", "?"),
        ("original_bets_only", "?"),
        ("surrenders_early", "u1", _CARDS),
        ("dealer_strength", "i1", _DEALER_STATES),
        # For each state of a hand.
        ("after", "u1", (_STATES, _CARDS)),  # the state once this card is drawn
        ("strength", "i1", _STATES),
        ("half", "u1", _STATES),  # one card of the pair, once it is split
        ("at_max_hands", "u1", _STATES),  # the same hand, when the seat may not split again
        # The count.
        ("points", "i4", _CARDS),
        ("start_points", "i4"),
        ("deck_points", "i4"),
        ("balanced", "?"),
        # The strategies, by up card and state: first basic strategy, and then the plan.
        ("moves", "u1", (2, _CARDS, _STATES)),
        ("moves_by_count", "u1", (_CARDS, _STATES, len(COUNTS))),
        ("basic_surrenders", "u1", (_CARDS, _STATES)),
        ("plan_surrenders", "u1", (_CARDS, _STATES, len(COUNTS))),
        ("insures", "u1", len(COUNTS)),
        ("plays_at", "u1", len(COUNTS)),
    ],
    align=True,
)
"""Rules and a plan, turned into tables. Nothing in it changes during play."""

PLACE = np.dtype(
    [
        ("drawn", "u4"),
        ("end", "u4"),  # further than the shoe's size, once it has been refilled
        ("discards", "u4"),
        ("unseen", "i4"),
        ("points", "i4"),
    ],
    align=True,
)
"""How far a shoe has been dealt, and its count."""

SEAT = np.dtype(
    [("hand", "u1"), ("held", "u1"), ("strengths", "i1", 4), ("stakes", "i1", 4)], align=True
)

TABLE = np.dtype(
    [
        ("random", "u8"),
        ("place", PLACE),
        ("after_deal", PLACE),  # places to go back to, when trying every move
        ("at_decision", PLACE),
        ("shuffled", "u4"),  # the cards before this one are in their final order
        ("rounds", "u4"),
        ("up", "u1"),
        ("hole", "u1"),  # the dealer's second card, whenever it is drawn
        # Room for eight decks, all their discards, and more new decks than a round can use.
        ("cards", "u1", 32 * len(DECK)),
    ],
    align=True,
)
"""All that changes during play, but for the seats."""

STUDY = np.dtype(
    [
        # The question: hands are put in groups, from 1 up, and each group has moves to try.
        ("groups", "u1", (_CARDS, _STATES)),
        ("tries", "u1", (_GROUPS, len(MOVES))),
        # The answer, by group, up card and the count at the decision.
        ("hands", "i4", (_GROUPS, _CARDS, len(COUNTS))),
        ("winnings", "i4", (_GROUPS, _CARDS, len(COUNTS), len(MOVES))),
        ("aces", "i4", len(COUNTS)),
        ("naturals", "i4", len(COUNTS)),
        ("tally", "i8", TALLY_SHAPE),
    ],
    align=True,
)
"""What every move would have won, in one batch of rounds."""
