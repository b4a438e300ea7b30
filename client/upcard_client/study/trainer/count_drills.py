"""A counter's drills: keeping the count, judging the decks left, dividing, and betting."""

import math
from collections.abc import Mapping
from itertools import accumulate, pairwise
from random import Random

from upcard_client.output.errors import WrongUsage
from upcard_client.output.wording import ranks_of
from upcard_client.study.plans.counts import POINTS_PER_TAG, signed_count
from upcard_client.study.plans.plan import Plan
from upcard_client.study.plans.player import PlanPlayer
from upcard_client.study.review.wording import tags_of
from upcard_client.study.trainer.questions import (
    MAX_DIGIT,
    Drill,
    DrillQuestion,
    Tray,
    count_in_words,
    number_as_answer,
    options_around,
)
from upcard_protocol.cards import DECK, VALUE
from upcard_protocol.rules import MAX_CHIPS, Rules
from upcard_protocol.strategy import View

CARDS_IN_A_RUN = 12
FIRST_SECONDS_A_CARD = 1.2
_QUICKEST, _SLOWEST = 0.2, 2.0
_AFTER_RIGHT, _AFTER_MISS = 0.9, 1.3
"""The pace settles where about seven runs in ten are right."""


class CountDrill(Drill):
    """Runs of cards, which come faster after each right count and slower after a miss."""

    name = "count"

    def __init__(self, _rules: Rules, plan: Plan) -> None:
        self.instructions = f"Start each run from 0. {tags_of(plan.count)}"
        self.weights = {plan.count.name: 1.0}
        self.seconds_a_card = FIRST_SECONDS_A_CARD
        self._system = plan.count

    def mark(self, right: bool) -> None:
        changed = self.seconds_a_card * (_AFTER_RIGHT if right else _AFTER_MISS)
        self.seconds_a_card = min(max(changed, _QUICKEST), _SLOWEST)

    def question(self, item: str, rng: Random) -> DrillQuestion:
        """A run that ends on a count of one digit."""
        cards = rng.sample(DECK, len(DECK))
        points = accumulate(self._system.points[VALUE[card] - 1] for card in cards)
        counts = [point / POINTS_PER_TAG for point in points]
        fitting = (
            size
            for size, count in enumerate(counts, 1)
            if size >= CARDS_IN_A_RUN and count.is_integer() and abs(count) <= MAX_DIGIT
        )
        # Unusual tags may never come to one digit. Such a count is typed in full.
        size = next(fitting, CARDS_IN_A_RUN)
        steps = (
            f"{ranks_of([card])} ({number_as_answer(count)})"
            for card, count in zip(cards[:size], counts, strict=False)
        )
        return DrillQuestion(
            item=item,
            text="What is the running count?",
            correct=number_as_answer(counts[size - 1]),
            why=f"Each card, with the count after it: {', '.join(steps)}. {tags_of(self._system)}",
            flashed=tuple(cards[:size]),
            seconds_a_card=self.seconds_a_card,
        )


def _decks_left(rules: Rules) -> list[float]:
    """What a counter may judge to be left: half decks, or quarters in a small shoe."""
    parts = 4 if rules.decks <= 2 else 2
    return [number / parts for number in range(1, rules.decks * parts)]


def _decks(decks: float) -> str:
    return "1 deck" if decks == 1 else f"{decks:g} decks"


class TrueCountDrill(Drill):
    """Dividing the running count by the decks left, rounding down as a plan does."""

    name = "true-count"
    instructions = "Divide the running count by the decks left, and round down: -1.5 becomes -2."

    def __init__(self, rules: Rules, plan: Plan) -> None:
        if not (system := plan.count).balanced:
            raise WrongUsage(f"{system.name} goes by the running count, so it has no true count.")
        self._items = {
            f"{name} count, {_decks(decks)} left": (sign, decks)
            for name, sign in (("positive", 1), ("negative", -1))
            for decks in _decks_left(rules)
        }
        # Bets and most plays turn on positive counts.
        self.weights = {item: 2.0 if sign > 0 else 1.0 for item, (sign, _) in self._items.items()}

    def question(self, item: str, rng: Random) -> DrillQuestion:
        """A running count that such a shoe could well have."""
        sign, decks = self._items[item]
        running = sign * rng.randint(1, min(int(MAX_DIGIT * decks), 20))
        exact = running / decks
        true = math.floor(exact)
        rounding = "" if exact == true else f", which rounds down to {signed_count(true)}"
        return DrillQuestion(
            item=item,
            text=f"Running count {running:+}, with {_decks(decks)} left: the true count?",
            correct=str(true),
            why=f"{running:+} over {decks:g} is {exact:+.3g}{rounding}.",
        )


class DecksDrill(Drill):
    """Judging the decks still to come from the height of the discards."""

    name = "decks"
    instructions = "The tray holds the used cards, and is full when the shoe is empty."

    def __init__(self, rules: Rules, _plan: Plan) -> None:
        self._decks, self._amounts = rules.decks, _decks_left(rules)
        self._items = {f"{left:g} of {_decks(rules.decks)} left": left for left in self._amounts}
        self.weights = dict.fromkeys(self._items, 1.0)

    def question(self, item: str, rng: Random) -> DrillQuestion:
        """A tray that is within a few cards of the amount."""
        left, amounts = self._items[item], self._amounts
        gone = self._decks - left
        return DrillQuestion(
            item=item,
            text=f"How many decks are left, of {self._decks}?",
            correct=number_as_answer(left),
            why=f"The tray was {gone / self._decks:.0%} full, which is {_decks(gone)}. "
            f"That leaves {left:g}.",
            options=options_around(left, amounts, rng),
            tray=Tray((gone + rng.uniform(-0.15, 0.15) * amounts[0]) / self._decks),
        )


def bet_item(bet: int | str) -> str:
    return f"bet {bet}"


def _ramp_in_words(bets: Mapping[int, int]) -> str:
    steps = (
        f"{bets[at]} from {signed_count(at)}"
        for below, at in pairwise(bets)
        if bets[below] != bets[at]
    )
    return f"Bet {bets[min(bets)]}, but {', '.join(steps)}."


class BetDrill(Drill):
    """The plan's bet for a count."""

    name = "bets"

    def __init__(self, rules: Rules, plan: Plan) -> None:
        if not rules.betting:
            raise WrongUsage("These rules have no bets. Try --rules casino.")
        player, view = PlanPlayer(plan), View(rules, MAX_CHIPS)
        counts = range(plan.bets.counts[0] - 3, plan.bets.counts[-1] + 3)
        self._bets = {count: player.bet(view, count) for count in counts}
        self._amounts = sorted(set(self._bets.values()))
        if len(self._amounts) == 1:
            raise WrongUsage("This plan always bets the same. Give it [bets], or try --plan hi-lo.")
        self._ramp = _ramp_in_words(self._bets)
        self.instructions = f"Learn the plan's bets. {self._ramp}"
        if 0 in self._amounts:
            self.instructions += " 0 sits the round out."
        self.weights = {bet_item(amount): 1.0 for amount in self._amounts}
        self._system = plan.count

    def question(self, item: str, rng: Random) -> DrillQuestion:
        bets = self._bets
        count = rng.choice([count for count, bet in bets.items() if bet_item(bet) == item])
        return DrillQuestion(
            item=item,
            text=f"At {count_in_words(self._system, count)}, how many chips do you bet?",
            correct=str(bets[count]),
            why=self._ramp,
            options=options_around(bets[count], self._amounts, rng),
        )
