"""Learns blackjack by tabular Q-learning: python examples/q_learning/train.py [ROUNDS]

It saves its table beside this file, where bot.py finds it.
"""

import pickle
import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

import gymnasium
from rich.progress import track

from upcard_client.gym import FIELDS, MOVES

TABLE = Path(__file__).with_name("table.pkl")
# Without may_hit, a round that the dealer's natural has ended would look like a choice to stand.
NAMES = ("total", "soft", "upcard", "may_hit", "may_double", "may_split")
KEPT = [FIELDS.index(name) for name in NAMES]
SPLIT = MOVES.index("split")
EXPLORING = 0.3


def state_of(observation):
    numbers = observation.tolist()
    return tuple(numbers[index] for index in KEPT)


def on_offer(mask):
    return [action for action, allowed in enumerate(mask.tolist()) if allowed]


def best_action(table, observation, mask):
    return max(on_offer(mask), key=table[state_of(observation)].__getitem__)


def untried():
    return [0.0] * len(MOVES)


def train(rounds):
    env = gymnasium.make("upcard_client.gym:Upcard-v0", rules="casino")
    env.reset(seed=1)
    dice, table, tries = random.Random(1), defaultdict(untried), Counter()
    for _ in track(range(rounds), "Learning"):
        observation, info = env.reset()
        over = False
        while not over:
            state = state_of(observation)
            if dice.random() < EXPLORING:
                action = dice.choice(on_offer(info["action_mask"]))
            else:
                action = best_action(table, observation, info["action_mask"])
            observation, target, over, _, info = env.step(action)
            # The reward is for all the split hands together, so play them out as one step.
            while action == SPLIT and not over:
                greedy = best_action(table, observation, info["action_mask"])
                observation, target, over, _, info = env.step(greedy)
            if not over:
                best = best_action(table, observation, info["action_mask"])
                target = table[state_of(observation)][best]
            tries[state, action] += 1
            table[state][action] += (target - table[state][action]) / tries[state, action]
    return dict(table)


if __name__ == "__main__":
    TABLE.write_bytes(pickle.dumps(train(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)))
    print(f"Saved. Now: blackjack grade {TABLE.with_name('bot.py')}")
