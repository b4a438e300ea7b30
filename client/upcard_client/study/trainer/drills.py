"""The drills by name."""

from upcard_client.output.errors import WrongUsage
from upcard_client.study.plans.built_in import HI_LO
from upcard_client.study.plans.plan import Plan
from upcard_client.study.review.solver_cache import caching_solver
from upcard_client.study.trainer import Kind
from upcard_client.study.trainer.count_drills import (
    BetDrill,
    CountDrill,
    DecksDrill,
    TrueCountDrill,
)
from upcard_client.study.trainer.hand_drills import IndexDrill, StrategyDrill
from upcard_client.study.trainer.questions import Drill
from upcard_protocol.rule_checks import checked_rules
from upcard_protocol.rules import Rules


def open_drill(kind: Kind, rules: Rules, plan: Plan | None, only: str | None = None) -> Drill:
    """A drill on a plan, by default the built-in `hi-lo`. Raises `WrongUsage`."""
    rules, plan = _drillable(rules), plan or HI_LO
    if only and kind != "strategy":
        raise WrongUsage("--only is for the strategy drill.")
    match kind:
        case "strategy":
            return strategy_drill(rules, plan, only)
        case "count":
            return CountDrill(plan.count)
        case "true-count":
            return TrueCountDrill(rules, plan.count)
        case "decks":
            return DecksDrill(rules)
        case "indices":
            return IndexDrill(rules, plan.under(rules))
        case "bets":
            return BetDrill(rules, plan)


def strategy_drill(rules: Rules, plan: Plan | None, only: str | None = None) -> StrategyDrill:
    """The flash cards for a plan's chart, by default basic strategy. Raises `WrongUsage`."""
    with caching_solver() as solver:
        return StrategyDrill(_drillable(rules), plan or Plan(), solver, only)


def _drillable(rules: Rules) -> Rules:
    if rules.game != "blackjack":
        raise WrongUsage("The duel has no chart and no count. Try --rules casino.")
    return checked_rules(rules)
