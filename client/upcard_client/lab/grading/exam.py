"""The rounds on which a strategy is graded: one for each way in which a fresh shoe can start.

Every cell of the chart comes up, and each round is weighted by its exact chance, so luck plays
almost no part. The table's own engine deals, so the strategy meets nothing that play would not.
"""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass

from upcard_client.lab.simulator.referee import ExamAnswer, Referee
from upcard_client.lab.simulator.simulation import Simulation
from upcard_client.study.coach.shoe import COMPLETES_NATURAL, TEN, up_value, values_of
from upcard_protocol.cards import DECK, RANKS, SUITS, VALUE, Card
from upcard_protocol.chips import Tenths
from upcard_protocol.rules import Rules
from upcard_server.game.chance import seeded_secrets
from upcard_server.game.solo import Solo

_TENS = RANKS[TEN - 1 :]
_ANY_OF_VALUE = (*RANKS[: TEN - 1], _TENS)
# A strategy may tell a king from a ten in its own hand, as when it looks for a pair.
_STARTS = list(itertools.product(RANKS, _ANY_OF_VALUE, RANKS, _ANY_OF_VALUE))
"""The ranks that the first card, the up card, the second card and the next to be drawn may have."""


@dataclass(frozen=True)
class Exam(Simulation):
    """A simulation that notes every decision. Bets are asked for, and then ignored."""

    rounds: int = len(_STARTS)
    seed: int = 1
    lenient: bool = True

    @property
    def batches(self) -> int:
        return 1  # an exam is short

    def play(self, referee: Referee, batch: int) -> Iterator[tuple[int, Tenths]]:
        """Play each start once, shuffled, and add its decisions to the referee's notes."""
        rules, decisions = self.rules, referee.notes.decisions
        rng, solo = random.Random(self.seed), Solo(rules, seeded_secrets(self.seed))
        bet = rules.min_bet if rules.betting else 0
        for start in rng.sample(_STARTS, len(_STARTS)):
            top, chance = _stack(start, rules, rng)
            solo.shuffle(top)
            if bet:
                referee.decide("bet", solo.between_rounds())
            solo.deal(bet)
            while question := solo.ask():
                kind, view = question
                choice = str(referee.decide(kind, view))
                decision = ExamAnswer(
                    kind,
                    cards=tuple(sorted(values_of(view.cards))),
                    up=up_value(view),
                    moves=view.moves,
                    hands_held=view.hands_held,
                    chose=choice,
                )
                decisions[decision] = decisions.get(decision, 0) + chance
                solo.answer(choice)
            yield bet or 1, solo.settle()


def _stack(
    start: tuple[str, ...], rules: Rules, rng: random.Random
) -> tuple[tuple[Card, ...], float]:
    """The cards to put on top of a shoe for this start, and its chance.

    A hole card never makes a natural. The coach's values already allow for the rounds that end so.
    """
    cards: list[Card] = []
    chance = 1.0
    for ranks, suit in zip(start, rng.sample(SUITS, len(SUITS)), strict=True):
        gone = sum(card[0] in ranks for card in cards)
        left = len(ranks) * len(SUITS) * rules.decks - gone
        chance *= left / (len(DECK) * rules.decks - len(cards))
        cards.append(rng.choice(ranks) + suit)
    if rules.hole_card:
        natural = COMPLETES_NATURAL.get(VALUE[cards[1]])
        while (hole := rng.choice(DECK)) in cards or VALUE[hole] == natural:
            pass
        cards.insert(3, hole)
    return tuple(cards), chance
