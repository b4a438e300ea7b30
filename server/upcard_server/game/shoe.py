"""A shoe in play: the cards that have been seen, and the shuffle schedule."""

from collections.abc import Sequence

from upcard_protocol.cards import DECK, NO_CARDS, RANK_INDEX, SUITS, Card
from upcard_protocol.events import Event, Refilled
from upcard_protocol.rules import Rules
from upcard_protocol.shuffle import Shuffle
from upcard_server.game.round import SavedShoe

CARDS_RESERVED_PER_HAND = 4


class Shoe(Shuffle):
    """A secret and a position, with a count of what everyone has seen."""

    def __init__(
        self, rules: Rules, saved: SavedShoe, events: list[Event], top: Sequence[Card] = ()
    ) -> None:
        super().__init__(saved.secret, rules.decks, top)
        self.secret = saved.secret
        self.rounds = saved.rounds
        self.seen = list(NO_CARDS)
        self._size = len(DECK) * rules.decks
        self.ran_dry = saved.position > self._size
        self._rules = rules
        self._events = events
        if rules.burn:
            self.burn(rules.burn)
        self._burned = len(self.drawn)
        # A shoe that ran dry is about to be replaced, so it need not be followed past its end.
        for _ in range(self._burned, min(saved.position, self._size)):
            self.draw_face_up()

    def draw_face_up(self) -> Card:
        """Take the next card, for everyone to see."""
        card = self.draw()
        self.seen[RANK_INDEX[card]] += 1
        return card

    def show(self, card: Card) -> None:
        """Count a card that was drawn face down."""
        self.seen[RANK_INDEX[card]] += 1

    def refill(self) -> None:
        """Refill the pile, and take what went into it off the count of cards seen."""
        self._events.append(Refilled(new_deck=not self.discards))
        self.ran_dry = True
        if self.discards:
            for card in self.drawn[self._burned : self.discards]:
                self.seen[RANK_INDEX[card]] -= 1
        else:
            self.seen[:] = [max(count - len(SUITS), 0) for count in self.seen]
        super().refill()

    def shuffle_due(self, seats_in_play: int) -> str | None:
        rules = self._rules
        if self.ran_dry:
            return "emptied"
        if 0 < rules.shuffle_every <= self.rounds:
            return "rounds"
        if len(self.drawn) / self._size >= rules.penetration:
            return "penetration"
        if len(self.pile) < CARDS_RESERVED_PER_HAND * (seats_in_play + 1):
            return "low"
        return None
