"""Plays what train.py has learnt, through the observation that it learnt from."""

import pickle
from collections import defaultdict

from train import TABLE, best_action, untried

from upcard_client.gym import MOVES, action_mask, observe

if not TABLE.exists():
    raise RuntimeError("there is nothing to play yet. Run train.py first.")
table = defaultdict(untried, pickle.loads(TABLE.read_bytes()))


def move(view):
    return MOVES[best_action(table, observe(view), action_mask(view))]


def surrender_early(view):
    return move(view) == "surrender"
