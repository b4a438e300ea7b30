"""The ramp with the best SCORE.

For a given win, the variance is least when each count's bet is in proportion to its mean result
over its mean square, as far as the spread allows. That leaves one number to search for: the scale.
"""

import dataclasses

import numpy as np

from upcard_client.lab.counting.analysis import (
    ByCount,
    RoundTotals,
    Worth,
    bets_in_chips,
    rounds_in,
)
from upcard_client.study.plans.plan import Plan, Steps
from upcard_protocol.rules import Rules

_SCALES = np.geomspace(5, 10**7, 1500).tolist()
"""From a scale at which every bet is the minimum, to one at which any edge gets the maximum."""


def fit_ramp(rules: Rules, plan: Plan, counts: ByCount, spread: int) -> Plan:
    """The plan with the best bets of 1 to `spread` minimums. It still sits out where it did."""
    if rules.max_bet:
        spread = min(spread, rules.max_bet // rules.min_bet)
    ratios = _rising_ratios(
        {count: tally for count, tally in counts.items() if plan.bets.at(count)}
    )

    def scaled(scale: float) -> Steps[float]:
        units = {
            count: min(max(round(scale * ratio), 1), spread) for count, ratio in ratios.items()
        }
        return Steps.where_changing({count: units.get(count, 0) for count in counts})

    def merit(candidate: Plan) -> float:
        worth = Worth.of(counts, bets_in_chips(rules, candidate, counts))
        # If nothing wins, it is best to lose least. Any winner has a positive merit.
        return worth.win / worth.sd if worth.win > 0 and worth.sd else worth.win

    ramps = dict.fromkeys(map(scaled, _SCALES))
    return max((dataclasses.replace(plan, bets=ramp) for ramp in ramps), key=merit)


def _rising_ratios(counts: ByCount) -> dict[int, float]:
    """Each count's mean over its mean square, pooled with its neighbours wherever it would fall.

    Rare counts have noisy results, and a ramp should not chase those.
    """
    enough = rounds_in(counts) / 2000
    pools: list[tuple[list[int], RoundTotals]] = []
    for count, tally in counts.items():
        members, last = [count], count == max(counts)
        while pools and (
            pools[-1][1].rounds < enough
            or (last and tally.rounds < enough)
            or _ratio(pools[-1][1]) >= _ratio(tally)
        ):
            earlier, more = pools.pop()
            members, tally = earlier + members, tally + more
        pools.append((members, tally))
    return {count: _ratio(tally) for members, tally in pools for count in members}


def _ratio(tally: RoundTotals) -> float:
    return tally.net / tally.squares if tally.squares else 0.0
