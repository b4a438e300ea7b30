"""A simulated learner's questions to master the chart: python -m tests.client.study.trainer.learner

The learner's memory shares nothing with the schedule. Each flash card is unknown, held for the
moment, or learnt. They start out knowing the cards where playing as the dealer does is right.
They answer 100 questions a day, and have mastered the chart once they have learnt 95% of its cards.
"""

import argparse
import statistics
from random import Random

from upcard_client.storage.attempts import PracticeAttempt
from upcard_client.study.trainer.practice import open_drill
from upcard_client.study.trainer.schedule import Schedule
from upcard_protocol.rules import Rules

QUESTIONS_A_DAY = 100
MASTERY = 0.95
MAX_QUESTIONS = 100_000
LEARNT_WHEN_SHOWN = 0.3
"""The chance that seeing an unknown card's answer teaches it. Otherwise it is held for a moment."""
LEARNT_WHEN_RECALLED = 0.5
KEPT_PER_QUESTION = 0.97
"""The chance that a card held for the moment outlasts another question. None outlasts a night."""
FORGOTTEN_PER_NIGHT = 0.002
START = 1_700_000_000.0


class Learner:
    def __init__(self, cards, rng):
        self.cards, self.rng = cards, rng
        self.obvious = {item for item, card in cards.items() if card.right == card.naive_answer}
        self.learnt, self.held_at = set(self.obvious), {}

    def answer(self, item, number):
        """An answer and its seconds. A guess is slower, though not always."""
        rng, card = self.rng, self.cards[item]
        held = item in self.held_at and rng.random() < KEPT_PER_QUESTION ** (
            number - self.held_at[item]
        )
        knows = held or item in self.learnt
        if rng.random() < (LEARNT_WHEN_RECALLED if held else LEARNT_WHEN_SHOWN):
            self.learnt.add(item)
        self.held_at[item] = number
        seconds = rng.lognormvariate(0, 0.4) * (1.5 if knows else 3.5)
        return card.right if knows else rng.choice(list(card.values)), seconds

    def sleep(self):
        self.held_at.clear()
        at_risk = sorted(self.learnt - self.obvious)
        self.learnt -= {item for item in at_risk if self.rng.random() < FORGOTTEN_PER_NIGHT}


def questions_to_mastery(drill, method, seed):
    rng, schedule = Random(seed), Schedule()
    learner, items = Learner(drill.cards, rng), list(drill.cards)
    frequencies = [card.frequency for card in drill.cards.values()]
    now = START
    for number in range(1, MAX_QUESTIONS):
        if method == "scheduled":
            item = schedule.next_item(drill.weights, now, rng)
        else:
            item = rng.choices(items, frequencies if method == "dealt" else None)[0]
        answer, seconds = learner.answer(item, number)
        now += seconds + 1
        if method == "scheduled":
            right = answer == drill.cards[item].right
            schedule.learn(PracticeAttempt(now, "strategy", item, answer, right, seconds))
        if len(learner.learnt) >= MASTERY * len(items):
            return number
        if number % QUESTIONS_A_DAY == 0:
            learner.sleep()
            now = START + number // QUESTIONS_A_DAY * 86_400
    return MAX_QUESTIONS


METHODS = {
    "scheduled": "the drill's schedule",
    "even": "every card equally likely",
    "dealt": "hands as a shoe deals them",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=20)
    seeds = range(parser.parse_args().learners)
    drill = open_drill("strategy", Rules(), None)
    print(f"{len(drill.cards)} flash cards; questions to mastery for {len(seeds)} learners")
    for method, name in METHODS.items():
        needed = [questions_to_mastery(drill, method, seed) for seed in seeds]
        print(
            f"{name}: median {statistics.median(needed):,.0f}, {min(needed):,} to {max(needed):,}"
        )


if __name__ == "__main__":
    main()
