"""The strategies that come with Upcard."""

import functools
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


@functools.lru_cache(maxsize=64)
def _chart(rules: Rules) -> Chart | None:
    """Basic strategy's chart, which may take seconds to compute; None for the duel."""
    try:
        # A newer server may have rules that we do not know. Those that we do are the best guide.
        return chart_for(msgspec.structs.replace(rules, unknown=()))
    except (OddsError, RulesError):
        return None


def _duel_move(view: View) -> str:
    # Standing is safe while the dealer must still draw, and loses once the dealer stands ahead.
    behind_for_good = view.dealer.total > 17 and view.total < view.dealer.total
    return "hit" if behind_for_good or view.total < 12 else "stand"


def basic_move(view: View) -> str:
    """Basic strategy's move for this table's rules, for a strategy file to build on."""
    chart = _chart(view.rules)
    return chart.move(view) if chart else _duel_move(view)


def basic_surrender_early(view: View) -> bool:
    """Whether basic strategy surrenders before the peek, at a table that asks."""
    chart = _chart(view.rules)
    return chart is not None and chart.surrender_early(view)


def basic() -> Bot:
    """The computed chart, at the minimum bet."""
    return Bot(basic_move, surrender_early=basic_surrender_early, prepare=_chart)


def counter() -> Bot:
    """The computed chart, with bets and insurance by the Hi-Lo true count."""
    player = PlanPlayer(COUNTER)  # its bets need no chart, so this plays wherever `basic` does
    return replace(basic(), bet=player.bet, insure=player.insure)


def tournament() -> Bot:
    """The computed chart, with bets that aim to go through. Elsewhere, it is `basic`."""
    from upcard_client.bots.tournament_bets import best_bet  # numpy is slow to import

    def bet(view: View) -> int:
        return best_bet(view, view.tournament) if view.tournament else view.rules.min_bet

    return replace(basic(), bet=bet)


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
    def move(view: View) -> str:
        hits = dealer_hits(view.total, view.soft, view.rules.dealer_hits_soft_17)
        return "hit" if hits and "hit" in view.moves else "stand"

    return Bot(move)


def at_random() -> Bot:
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
    "tournament": tournament,
}
