"""Plays single rounds from stacked cards."""

from msgspec.structs import replace

from upcard_protocol.cards import parse_cards
from upcard_protocol.rules import PRESETS
from upcard_server.game.catalogue import open_game
from upcard_server.game.chance import Chance, seeded_secrets
from upcard_server.game.round import Entry, SavedShoe


def house(base="casino", **changes):
    return replace(PRESETS[base], **changes)


def ranks(cards):
    return " ".join(card[0] for card in cards)


def new_game(rules, cards="", events=None, seed=0):
    chance = Chance(seeded_secrets(seed), seed, parse_cards(cards, rules.decks))
    shoe = SavedShoe(chance.next_secret())
    return open_game(rules, shoe, chance, [] if events is None else events)


def entries(seats, bet=10, chips=1000):
    return [Entry(seat, f"player-{seat}", round(chips * 10), bet) for seat in seats]


class Deal:
    """A round that has been played as far as these answers reach, lowest seat first."""

    def __init__(self, cards, answers="", *, seats=(1,), bet=10, chips=1000, seed=0, **rules):
        self.rules = house(**rules)
        self.events = []
        self.game = new_game(self.rules, cards, self.events, seed)
        stakes = (bet, chips) if self.rules.betting else (0, 0)
        self.round = self.game.deal(entries(seats, *stakes))
        self.round.run()
        self.answer(answers)

    def answer(self, answers):
        for choice in answers.split():
            self.round.answer(min(self.round.asks), choice)
            self.round.run()

    @property
    def asked(self):
        return {seat: ask.kind for seat, ask in self.round.asks.items()}

    @property
    def offer(self):
        (ask,) = self.round.asks.values()
        return set(ask.options)

    @property
    def record(self):
        assert not self.round.run(), f"still asking {self.round.asks}"
        return self.round.record("table", 1, False)

    @property
    def seat(self):
        return self.record.seats[0]

    @property
    def hands(self):
        return [ranks(hand.cards) for hand in self.seat.hands]

    @property
    def outcomes(self):
        return [hand.outcome for seat in self.record.seats for hand in seat.hands]

    @property
    def dealer(self):
        return ranks(self.record.dealer.cards)

    def told(self, kind):
        return [event for event in self.events if isinstance(event, kind)]
