"""The plans that come with Upcard."""

from upcard_client.study.coach.shoe import ACE, TEN
from upcard_client.study.plans.cells import Row
from upcard_client.study.plans.plan import Plan, Steps

COUNTER = Plan(insure=3, bets=Steps.of({1: 1, 2: 2, 3: 4, 4: 6, 5: 8, 6: 10, 7: 12}))
"""The `counter` bot: basic strategy, with bets and insurance by the Hi-Lo count."""


def _from(index: int, cell: str, below: str = "H") -> Steps[str]:
    return Steps.of({index - 1: below, index: cell})


HI_LO = Plan(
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
