"""One player alone with the dealer, round after round, with no table around them."""

from collections.abc import Callable, Iterator
from typing import cast

from upcard_protocol.cards import Card
from upcard_protocol.chips import TENTHS_PER_CHIP, Tenths, to_chips
from upcard_protocol.events import Event
from upcard_protocol.hands import Outcome
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import Strategy, View
from upcard_server.game.blackjack import Blackjack
from upcard_server.game.chance import Chance
from upcard_server.game.round import Entry, SavedShoe
from upcard_server.game.settlement import paid_per_chip

BANKROLL: Tenths = 10**11 * TENTHS_PER_CHIP
"""More than any table's limit can use up. It rises and falls as a player's chips do."""

_SEAT = 1
_MAX_STAKED_PER_CHIP_BET: Tenths = 85
"""Four doubled hands, and insurance."""


class Solo:
    """A round goes `deal`, then `ask` and `answer` until it is over, then `settle`."""

    def __init__(self, rules: Rules, next_secret: Callable[[], bytes]) -> None:
        self._rules = rules
        self._next_secret = next_secret
        self._chips = BANKROLL if rules.betting else 0
        self._events: list[Event] = []
        self.shuffle()

    def shuffle(self, top: tuple[Card, ...] = ()) -> None:
        """Take a new shoe, with these cards on top."""
        self._events.clear()
        chance = Chance(self._next_secret, top=top, practice=True)
        self._game = Blackjack(self._rules, SavedShoe(self._next_secret()), chance, self._events)
        self._seen = self._game.shoe.seen

    def shuffle_if_due(self) -> None:
        if self._game.shoe.shuffle_due(1):
            self.shuffle()

    def between_rounds(self) -> View:
        """What the player sees when there is no hand to play, as when betting."""
        if self._chips and not BANKROLL // 2 < self._chips < BANKROLL * 2:  # only with no limit
            self._chips = BANKROLL
        return View(self._rules, to_chips(self._chips), tuple(self._seen))

    def deal(self, bet: int) -> None:
        """Begin a round. Without betting, the bet is 0."""
        self._chips = max(self._chips, bet * _MAX_STAKED_PER_CHIP_BET)
        self._round = self._game.deal((Entry(_SEAT, "", self._chips, bet),))
        self._box = self._round.boxes[_SEAT]

    def ask(self) -> tuple[str, View] | None:
        """Play on to the next question, and give its kind and view; None if the round is over."""
        if not self._round.run():
            return None
        ask = self._round.asks[_SEAT]
        return ask.kind, self.view(ask.options, ask.hand)

    def view(self, moves: tuple[str, ...], hand: int = -1) -> View:
        """What the player sees of the round, with these moves on offer to one of their hands."""
        hands, dealer = self._box.hands, self._round.dealer
        chips = to_chips(self._chips - self._box.staked)
        return View(self._rules, chips, tuple(self._seen), hands[hand], dealer, moves, len(hands))

    def answer(self, choice: str) -> None:
        self._round.answer(_SEAT, choice)

    def play(self, strategy: Strategy) -> None:
        """Let a strategy answer the rest of the round's questions."""
        played = self._round
        while played.run():
            ask = played.asks[_SEAT]
            played.answer(_SEAT, str(strategy(ask.kind, self.view(ask.options, ask.hand))))

    def settle(self) -> Tenths:
        """Take a finished round's net winnings. Without betting, they are as on a bet of 1."""
        if not self._rules.betting:
            return paid_per_chip(cast(Outcome, self._box.hands[0].outcome), self._rules)
        self._chips += self._box.net
        return self._box.net

    def sit_out(self, stand_in: Strategy) -> None:
        """Watch somebody else play a round at the minimum, so that the shoe moves on."""
        self.deal(self._rules.min_bet)
        self.play(stand_in)


def _stands(kind: str, _view: View) -> str:
    return "stand" if kind == "move" else "no"


def solo_rounds(
    rules: Rules,
    strategy: Strategy,
    next_secret: Callable[[], bytes],
    asks_for_bets: bool = True,
    stand_in: Strategy = _stands,
) -> Iterator[tuple[int, Tenths]]:
    """Each round's first bet and net winnings, without end. With no betting, the bet counts as 1.

    Unless `asks_for_bets`, every bet is the minimum. A round with a bet of 0 is played by the
    `stand_in`, and gives (0, 0). What a strategy raises passes through.
    """
    solo = Solo(rules, next_secret)
    bet = rules.min_bet if rules.betting else 0
    while True:
        if rules.betting and asks_for_bets:
            bet = int(strategy("bet", solo.between_rounds()))
        if rules.betting and not bet:
            solo.sit_out(stand_in)
            yield 0, 0
        else:
            solo.deal(bet)
            solo.play(strategy)
            yield bet or 1, solo.settle()
        solo.shuffle_if_due()
