"""The duel: a teaching game with no deck and no bets, in which the dealer moves first."""

import itertools
import random
from collections.abc import Iterator, Sequence

from upcard_protocol.cards import Card
from upcard_protocol.events import DEALER, DealerStood, Dealt, Event, TurnStarted
from upcard_protocol.hands import Hand, Outcome
from upcard_protocol.record import RecordedCards
from upcard_protocol.rules import Rules
from upcard_server.game.chance import Chance
from upcard_server.game.round import Ask, Beat, Box, Entry, Game, Round, SavedShoe
from upcard_server.game.settlement import close_hand

DRAWS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 11]
DEALER_DRAWS_UP_TO = 17


def dealer_draw(total: int, rng: random.Random) -> int | None:
    """What the dealer draws at this total; None is standing."""
    return rng.choice(DRAWS) if total <= DEALER_DRAWS_UP_TO else None


def outcome_of(seat: int, dealer: int, both_stood: bool) -> Outcome | None:
    """How a seat's duel ends at these totals; None if it goes on."""
    if seat == 21:
        return "win"
    if dealer == 21:
        return "lose"
    if seat > 21:
        return "bust"
    if dealer > 21 or seat > dealer > DEALER_DRAWS_UP_TO:
        return "win"
    if both_stood:
        return "push" if seat == dealer else "lose"
    return None


class Duel(Game):
    """Rounds of the duel. With a seed they share one generator, as a class's programs would."""

    def __init__(self, rules: Rules, saved: SavedShoe, chance: Chance, events: list[Event]) -> None:
        self._rules = rules
        self._secret = saved.secret
        self._chance = chance
        self._seeded = None if chance.seed is None else random.Random(chance.seed)
        self._events = events

    def deal(self, entries: Sequence[Entry]) -> Round:
        """Begin a round. With no seats, the dealer plays alone."""
        rng = self._seeded or self._chance.duel(self._secret)
        self._secret = self._chance.next_secret()
        return DuelRound(self._rules, entries, self._events, rng)

    def save(self) -> SavedShoe:
        """The secret that the next round's draws will follow from."""
        return SavedShoe(self._secret)


class DuelRound(Round):
    """One round of the duel."""

    def __init__(
        self, rules: Rules, entries: Sequence[Entry], events: list[Event], rng: random.Random
    ) -> None:
        super().__init__(rules, entries, events)
        self._rng = rng

    def _play(self) -> Iterator[Beat]:
        for turn in itertools.count(1):
            self._events.append(TurnStarted(turn))
            drawn = dealer_draw(self.dealer.total, self._rng)
            if drawn is None:
                self._events.append(DealerStood(self.dealer.total))
            else:
                self.dealer = self._add(drawn, self.dealer, DEALER)
            for box in self._still_in():
                self._judge(box, both_stood=False)
            yield "dealer"
            for box in self._still_in():
                yield from self._take_turn(box, dealer_stood=drawn is None)
            if not self._still_in() and (self.boxes or self.dealer.total > DEALER_DRAWS_UP_TO):
                return

    def _take_turn(self, box: Box, dealer_stood: bool) -> Iterator[Beat]:
        if not box.withdrawn:
            self.asks[box.seat] = Ask("move", ("hit", "stand"))
            yield "ask"
        if box.withdrawn:
            return
        stood = box.choice == "stand"
        box.moves += ("stand" if stood else "hit",)
        if not stood:
            box.hands[0] = self._add(self._rng.choice(DRAWS), box.hands[0], box.seat)
        self._judge(box, both_stood=dealer_stood and stood)
        yield "hand"

    def _still_in(self) -> list[Box]:
        return [box for box in self.boxes.values() if not (box.hands[0].outcome or box.withdrawn)]

    def _judge(self, box: Box, both_stood: bool) -> None:
        if outcome := outcome_of(box.hands[0].total, self.dealer.total, both_stood):
            close_hand(box, 0, outcome, self.rules)

    def _add(self, number: int, hand: Hand, seat: int) -> Hand:
        hand = Hand((*hand.cards, str(number)), hand.total + number)
        self._events.append(Dealt(seat, str(number), hand.total))
        return hand

    def _recorded(self, cards: tuple[Card, ...]) -> RecordedCards:
        return tuple(int(card) for card in cards)
