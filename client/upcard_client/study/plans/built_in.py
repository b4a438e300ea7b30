"""The plans that come with Upcard."""

from collections.abc import Mapping
from functools import lru_cache

from upcard_client.study.coach.chart import Row, Spot
from upcard_client.study.coach.shoe import ACE, TEN, as_if_peeking, blackjack_rules
from upcard_client.study.plans.plan import Plan, Steps
from upcard_protocol.rules import Rules


class _HiLoPlan(Plan):
    """A plan with published Hi-Lo indices, which it replaces where they do not fit the rules."""

    def under(self, rules: Rules) -> Plan:
        # The dealer's ace is a larger share of a small shoe, which leaves the rest richer in tens.
        insure = 2 if rules.decks <= 2 else 3
        plays = _plays_under(rules) if self.plays else {}
        return Plan(self.chart, self.count, insure, self.bets, plays)


@lru_cache(maxsize=16)
def _plays_under(rules: Rules) -> Mapping[Spot, Steps[str]]:
    """The published plays in the kind of game that they are for. The coach works out the others."""
    rules = as_if_peeking(blackjack_rules(rules))
    if rules.decks >= 4 and rules.hole_card and not (rules.dealer_hits_soft_17 or rules.charlie):
        return HI_LO.plays
    from upcard_client.study.plans.exact_indices import hi_lo_plays

    return hi_lo_plays(rules, HI_LO.plays)


COUNTER = _HiLoPlan(insure=3, bets=Steps.of({1: 1, 2: 2, 3: 4, 4: 6, 5: 8, 6: 10, 7: 12}))
"""The `counter` bot: basic strategy, with bets and insurance by the Hi-Lo count."""


def _from(index: int, cell: str, below: str = "H") -> Steps[str]:
    return Steps.of({index - 1: below, index: cell})


HI_LO = _HiLoPlan(
    insure=COUNTER.insure,
    bets=COUNTER.bets,
    plays={
        (Row("hard", 16), TEN): _from(0, "Rs", below="Rh"),
        (Row("hard", 15), TEN): Steps.of({-1: "H", 0: "Rh", 4: "Rs"}),
        (Row("pair", TEN), 5): _from(5, "Ps", below="S"),
        (Row("pair", TEN), 6): _from(4, "Ps", below="S"),
        (Row("hard", 10), TEN): _from(4, "Dh"),
        (Row("hard", 12), 3): _from(2, "S"),
        (Row("hard", 12), 2): _from(3, "S"),
        (Row("hard", 11), ACE): _from(1, "Dh"),
        (Row("hard", 9), 2): _from(1, "Dh"),
        (Row("hard", 10), ACE): _from(4, "Dh"),
        (Row("hard", 9), 7): _from(3, "Dh"),
        (Row("hard", 16), 9): _from(5, "Rs", below="Rh"),
        (Row("hard", 13), 2): _from(-1, "S"),
        (Row("hard", 12), 4): _from(0, "S"),
        (Row("hard", 12), 5): _from(-2, "S"),
        (Row("hard", 12), 6): _from(-1, "S"),
        (Row("hard", 13), 3): _from(-2, "S"),
        (Row("hard", 14), TEN): _from(3, "Rh"),
        (Row("hard", 15), 9): _from(2, "Rh"),
        (Row("hard", 15), ACE): _from(1, "Rh"),
    },
)
"""`counter` with the indices of Don Schlesinger's *Blackjack Attack*, as they are widely quoted."""

PLANS = {"basic": Plan(), "counter": COUNTER, "hi-lo": HI_LO}
