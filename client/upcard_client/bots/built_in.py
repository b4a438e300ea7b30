"""The strategies that come with Upcard."""

import random
from collections.abc import Callable
from dataclasses import replace

import msgspec

from upcard_client.bots.bot import Bot
from upcard_client.study.coach.chart import Chart
from upcard_client.study.coach.chart_cache import chart_for
from upcard_client.study.coach.shoe import OddsError
from upcard_client.study.plans.built_in import COUNTER, HI_LO
from upcard_client.study.plans.plan import Plan
from upcard_client.study.plans.player import PlanPlayer
from upcard_protocol.hands import dealer_hits
from upcard_protocol.rule_checks import RulesError
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View


class _ChartPlayer:
    """Plays the basic strategy that was computed for the table's rules."""

    def __init__(self) -> None:
        self._rules: Rules | None = None
        self._chart: Chart | None = None

    def prepare(self, rules: Rules) -> None:
        try:
            # At a later server, the rules that we know are the best guide that there is.
            self._chart = chart_for(msgspec.structs.replace(rules, unknown=()))
        except (OddsError, RulesError):
            self._chart = None
        self._rules = rules

    def move(self, view: View) -> str:
        if view.rules is not self._rules:
            self.prepare(view.rules)
        return self._chart.move(view) if self._chart else _duel_move(view)

    def surrender_early(self, view: View) -> bool:
        if view.rules is not self._rules:
            self.prepare(view.rules)
        return self._chart is not None and self._chart.surrender_early(view)


def _duel_move(view: View) -> str:
    # Standing is safe while the dealer must still draw, and loses once the dealer stands ahead.
    behind_for_good = view.dealer.total > 17 and view.total < view.dealer.total
    return "hit" if behind_for_good or view.total < 12 else "stand"


_shared_player = _ChartPlayer()


def basic_move(view: View) -> str:
    """Basic strategy's move for this table's rules, for a strategy file to build on."""
    return _shared_player.move(view)


def basic_surrender_early(view: View) -> bool:
    """Whether basic strategy surrenders before the peek, at a table that asks."""
    return _shared_player.surrender_early(view)


def basic() -> Bot:
    """The computed chart, at the minimum bet."""
    player = _ChartPlayer()
    return Bot(player.move, surrender_early=player.surrender_early, prepare=player.prepare)


def counter() -> Bot:
    """The computed chart, with bets and insurance by the Hi-Lo true count."""
    player = PlanPlayer(COUNTER)  # its bets need no chart, so this plays wherever `basic` does
    return replace(basic(), bet=player.bet, insure=player.insure)


def by_plan(plan: Plan) -> Bot:
    """A chart or a plan, which plays only blackjack."""
    player = PlanPlayer(plan)
    return Bot(
        move=player.move,
        bet=player.bet,
        insure=player.insure,
        surrender_early=player.surrender_early,
        prepare=player.prepare,
    )


def dealer() -> Bot:
    """Hits to 17, as the dealer does."""

    def move(view: View) -> str:
        hits = dealer_hits(view.total, view.soft, view.rules.dealer_hits_soft_17)
        return "hit" if hits and "hit" in view.moves else "stand"

    return Bot(move)


def at_random() -> Bot:
    """Any move on offer, a small bet, and yes or no by the toss of a coin."""

    def bet(view: View) -> int:
        rules = view.rules
        most = min(4 * rules.min_bet, rules.most_bet(view.chips))
        return random.randint(rules.min_bet, most)

    def toss(_view: View) -> bool:
        return random.random() < 0.5

    return Bot(lambda view: random.choice(view.moves), bet, insure=toss, surrender_early=toss)


BUILT_IN: dict[str, Callable[[], Bot]] = {
    "basic": basic,
    "counter": counter,
    "hi-lo": lambda: by_plan(HI_LO),
    "dealer": dealer,
    "random": at_random,
}
