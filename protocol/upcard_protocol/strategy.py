"""What a strategy sees, and what it is: the same at a live table, in a seat, and simulated."""

from collections.abc import Callable

from upcard_protocol.cards import NO_CARDS, RANKS, VALUE, Card, RankCounts
from upcard_protocol.chips import Chips
from upcard_protocol.hands import Hand
from upcard_protocol.rules import Rules
from upcard_protocol.view import SeatView, TableView
from upcard_protocol.wire import Value

NO_HAND = Hand()


class Rival(Value, frozen=True):
    """Somebody else who is still in at my table of a tournament."""

    name: str
    chips: Chips
    """What they had before this hand."""
    bet: int | None = None
    """Their first bet on this hand; None until it is public."""
    last_bet: int | None = None
    """While bets are taken, their first bet on the hand before, if there was one."""


class Tournament(Value, frozen=True):
    """Where I stand in a tournament."""

    hands_left: int
    """This one included."""
    advance: int
    """How many go through from my table."""
    sealed: bool
    """Nobody sees a bet on this hand until the deal."""
    rivals: tuple[Rival, ...]
    """Best first."""


class View(Value, frozen=True):
    """One player's view of a decision."""

    rules: Rules
    chips: Chips
    """My chips, besides those at stake."""
    seen: RankCounts = NO_CARDS
    """Cards shown since the shuffle, counted by rank: A, 2 to 9, T, J, Q, K."""
    hand: Hand = NO_HAND
    """The hand to play; empty when betting."""
    dealer: Hand = NO_HAND
    """The dealer's face-up cards; empty when betting."""
    moves: tuple[str, ...] = ()
    """The answers on offer."""
    hands_held: int = 0
    """How many hands I hold; more than one after a split."""
    tournament: Tournament | None = None

    @property
    def cards(self) -> tuple[Card, ...]:
        """My cards, such as `("AS", "7D")`."""
        return self.hand.cards

    @property
    def total(self) -> int:
        """My hand's total."""
        return self.hand.total

    @property
    def soft(self) -> bool:
        """Whether an ace of mine is counting as 11."""
        return self.hand.soft

    @property
    def upcard(self) -> int:
        """What the dealer's first card counts: 2 to 10, 11 for an ace, and 0 before the deal."""
        if not self.dealer.cards:
            return 0
        card = self.dealer.cards[0]
        return 11 if card[0] == "A" else VALUE[card]

    @property
    def unseen(self) -> int:
        """How many cards have not been shown since the shuffle."""
        return self.rules.decks * len(RANKS) * 4 - sum(self.seen)

    @property
    def running_count(self) -> int:
        """The Hi-Lo count: +1 for each 2 to 6 seen, and -1 for each ten-value card or ace."""
        return sum(self.seen[1:6]) - sum(self.seen[9:]) - self.seen[0]

    @property
    def true_count(self) -> float:
        """The running count for each deck still unseen."""
        return self.running_count * 52 / max(self.unseen, 1)


Strategy = Callable[[str, View], str | int]
"""Answers a question of the given kind: a bet in whole chips, or one of `view.moves`."""


def view_for(table: TableView, seat: SeatView | None) -> View:
    """What the player in this seat sees; with no seat, what a spectator does."""
    seen = table.shoe.seen if table.shoe else NO_CARDS
    if seat is None:
        return View(table.rules, 0, seen)
    question = seat.question or seat.ahead
    options = question.options if question else ()
    race = _tournament_for(table, seat) if table.tournament else None
    if table.phase != "playing" or not seat.hands:
        return View(table.rules, seat.chips, seen, moves=options, tournament=race)
    hand = seat.hands[question.hand if question else 0]
    return View(table.rules, seat.chips, seen, hand, table.dealer, options, len(seat.hands), race)


def _tournament_for(table: TableView, seat: SeatView) -> Tournament | None:
    race = table.tournament and table.tournament.race
    if not race:
        return None
    bets = {other.name: _bets(other, table.phase) for other in table.seats}
    others = (each for each in race.contenders if not each.out and each.name != seat.name)
    rivals = tuple(Rival(each.name, each.chips, *bets.get(each.name, ())) for each in others)
    return Tournament(race.hands_left, race.advance, race.sealed, rivals)


def _bets(seat: SeatView, phase: str) -> tuple[int | None, int | None]:
    """A seat's bet on this hand, and on the last, whose cards stay on show until the deal."""
    on_show = seat.hands[0].first_bet if seat.hands else None
    return (on_show, None) if phase == "playing" else (seat.bet or None, on_show)
