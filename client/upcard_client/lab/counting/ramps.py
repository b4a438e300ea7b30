"""Fitting a ramp: the bets that make the most of a plan's results at each count."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from upcard_client.lab.counting.analysis import ByCount, RoundTotals, Worth, rounds_in
from upcard_client.study.plans.plan import Plan, Steps
from upcard_protocol.rules import Rules

_SCALES = np.geomspace(5, 10**7, 1500).tolist()
"""From a scale at which every bet is the minimum, to one at which any edge gets the maximum."""

_Pool = tuple[list[int], RoundTotals]
"""Neighbouring counts that share a bet, and their results."""
_Ramp = tuple[int, ...]
"""A bet for each pool, in whole minimums."""


@dataclass(frozen=True)
class RiskLimit:
    """The highest risk of ruin that a player accepts, for a bankroll."""

    bankroll: float
    risk: float

    def allows(self, worth: Worth) -> bool:
        return worth.win > 0 and worth.risk_of_ruin(self.bankroll) <= self.risk


def fit_ramp(
    rules: Rules, plan: Plan, counts: ByCount, spread: float, limit: RiskLimit | None = None
) -> Plan:
    """The plan with the best bets of 1 to `spread` minimums. It still sits out where it did.

    The best have the highest SCORE or, with a limit, win most within it. If none is within it,
    they are the safest.

    For a given win, the variance is least when each count's bet is in proportion to its mean result
    over its mean square, as far as the spread allows. So it is the scale that is searched for.
    """
    if 0 < rules.max_bet < spread * rules.min_bet:
        spread = rules.max_bet // rules.min_bet
    pools = _rising_pools({count: tally for count, tally in counts.items() if plan.bets.at(count)})
    top = math.ceil(spread)

    def units_by_count(ramp: _Ramp) -> dict[int, float]:
        pairs = zip(pools, ramp, strict=True)
        played = {count: min(units, spread) for (members, _), units in pairs for count in members}
        return {count: played.get(count, 0) for count in counts}

    def merit(ramp: _Ramp) -> tuple[int, float]:
        bets = {
            count: round(units * rules.min_bet) for count, units in units_by_count(ramp).items()
        }
        return _merit(Worth.of(counts, bets), limit)

    scaled = (
        tuple(min(max(round(scale * _ratio(tally)), 1), top) for _, tally in pools)
        for scale in _SCALES
    )
    best = max(dict.fromkeys(scaled), key=merit)
    # Bets are whole minimums, so the largest scale within a limit can leave some of it unused.
    while limit and (better := max([best, *_nearby(best, top)], key=merit)) != best:
        best = better
    return replace(plan, bets=Steps.where_changing(units_by_count(best)))


def _merit(worth: Worth, limit: RiskLimit | None) -> tuple[int, float]:
    """A sort key. Best is a ramp within the limit, then one that wins, then one that loses."""
    if worth.win <= 0 or not worth.sd:
        return 0, worth.win
    if not limit:
        return 1, worth.win / worth.sd
    return (2, worth.win) if limit.allows(worth) else (1, worth.win / worth.sd**2)


def _nearby(ramp: _Ramp, top: int) -> Iterator[_Ramp]:
    """The ramps that bet a minimum more in one pool, or one less, or both, and still never fall."""
    for more, less in itertools.permutations([None, *range(len(ramp))], 2):
        near = [units + (pool == more) - (pool == less) for pool, units in enumerate(ramp)]
        if near == sorted(near) and near[0] >= 1 and near[-1] <= top:
            yield tuple(near)


def _rising_pools(counts: ByCount) -> list[_Pool]:
    """The counts, pooled with their neighbours wherever the mean over the mean square would fall.

    Rare counts have noisy results, and a ramp should not chase those.
    """
    enough = rounds_in(counts) / 2000
    pools: list[_Pool] = []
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
    return pools


def _ratio(tally: RoundTotals) -> float:
    return tally.net / tally.squares if tally.squares else 0.0
