"""One strategy alone with the dealer, round after round, with no table around them."""

from collections.abc import Callable, Iterator

from upcard_protocol.chips import TENTHS_PER_CHIP, Tenths, to_chips
from upcard_protocol.events import Event
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import Strategy, View
from upcard_server.game.blackjack import Blackjack
from upcard_server.game.chance import Chance
from upcard_server.game.round import Entry, SavedShoe
from upcard_server.game.settlement import paid_per_chip

BANKROLL: Tenths = 10**11 * TENTHS_PER_CHIP
"""Out of reach of any table's limit. It follows the results, as a player's chips do."""

_SEAT = 1
_MOST_STAKED_PER_CHIP_BET: Tenths = 85
"""Four doubled hands, and insurance."""


def solo_rounds(
    rules: Rules, strategy: Strategy, next_secret: Callable[[], bytes], asks_for_bets: bool = True
) -> Iterator[tuple[int, Tenths]]:
    """Each round's first bet and net winnings, without end. With no betting, the bet counts as 1.

    Unless `asks_for_bets`, every bet is the minimum. What the strategy raises passes through.
    """
    chance = Chance(next_secret, practice=True)
    events: list[Event] = []
    betting = rules.betting
    chips, bet = (BANKROLL, rules.min_bet) if betting else (0, 0)
    while True:
        game = Blackjack(rules, SavedShoe(next_secret()), chance, events)
        shoe, seen = game.shoe, game.shoe.seen
        while True:
            if betting and asks_for_bets:
                if not BANKROLL // 2 < chips < BANKROLL * 2:  # only with no limit
                    chips = BANKROLL
                bet = int(strategy("bet", View(rules, to_chips(chips), tuple(seen))))
                chips = max(chips, bet * _MOST_STAKED_PER_CHIP_BET)
            played = game.deal((Entry(_SEAT, "", chips, bet),))
            box = played.boxes[_SEAT]
            hands = box.hands
            while played.run():
                ask = played.asks[_SEAT]
                view = View(
                    rules,
                    to_chips(chips - box.staked),
                    tuple(seen),
                    hands[ask.hand],
                    played.dealer,
                    ask.options,
                    len(hands),
                )
                played.answer(_SEAT, str(strategy(ask.kind, view)))
            if betting:
                chips += box.net
                yield bet, box.net
            else:
                yield 1, paid_per_chip(hands[0].outcome or "push", rules)
            if shoe.shuffle_due(1):
                break
        events.clear()
