"""The strategies that come with Upcard."""

import random
from collections.abc import Callable

from upcard_client.bots.playbook import Playbook
from upcard_client.coach.chart import chart_for
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View

COUNTER_SPREAD = 12
COUNTER_INSURES_AT = 3


class _ChartPlayer:
    """Plays the basic strategy that was computed for the table's rules."""

    def __init__(self) -> None:
        self._rules: Rules | None = None
        self._move: Callable[[View], str] = _duel_move

    def prepare(self, rules: Rules) -> None:
        self._move = chart_for(rules).move if rules.game == "blackjack" else _duel_move
        self._rules = rules

    def move(self, view: View) -> str:
        if view.rules is not self._rules:
            self.prepare(view.rules)
        return self._move(view)


def _duel_move(view: View) -> str:
    # Standing is safe while the dealer must still draw, and loses once the dealer stands ahead.
    behind_for_good = view.dealer.total > 17 and view.total < view.dealer.total
    return "hit" if behind_for_good or view.total < 12 else "stand"


_shared_player = _ChartPlayer()


def basic_move(view: View) -> str:
    """Basic strategy's move for this table's rules, for a strategy file to build on."""
    return _shared_player.move(view)


def basic() -> Playbook:
    """The computed chart, at the minimum bet."""
    player = _ChartPlayer()
    return Playbook(player.move, prepare=player.prepare)


def counter() -> Playbook:
    """The computed chart, with bets and insurance by the Hi-Lo true count."""

    def bet(view: View) -> int:
        rules = view.rules
        units = min(max(2 * int(view.true_count - 1), 1), COUNTER_SPREAD)
        return min(units * rules.min_bet, rules.most_bet(view.chips))

    player = _ChartPlayer()
    return Playbook(
        player.move, bet, lambda view: view.true_count >= COUNTER_INSURES_AT, player.prepare
    )


def dealer() -> Playbook:
    """Hits to 17, as the dealer does."""

    def move(view: View) -> str:
        soft_17 = view.total == 17 and view.soft and view.rules.dealer_hits_soft_17
        return "hit" if (view.total < 17 or soft_17) and "hit" in view.moves else "stand"

    return Playbook(move)


def at_random() -> Playbook:
    """Any move on offer, a small bet, and insurance half the time."""

    def bet(view: View) -> int:
        rules = view.rules
        most = min(4 * rules.min_bet, rules.most_bet(view.chips))
        return random.randint(rules.min_bet, most)

    return Playbook(lambda view: random.choice(view.moves), bet, lambda _: random.random() < 0.5)


BUILT_IN: dict[str, Callable[[], Playbook]] = {
    "basic": basic,
    "counter": counter,
    "dealer": dealer,
    "random": at_random,
}
