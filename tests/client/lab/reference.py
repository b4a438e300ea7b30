"""Holds the lab to figures from elsewhere, at full length: python -m tests.client.lab.reference.

The wins are from two separate simulators, a billion rounds each, heads-up, in table minimums. The
edges are exact, for the charts of Hugues Hoppe's analyser (hhoppe/blackjack, 2108a04). The indices
are from Don Schlesinger's *Blackjack Attack*, as widely quoted; published sets differ by one.
"""

import argparse
import dataclasses
import math
import sys
from collections import deque
from typing import NamedTuple

from msgspec.structs import replace

from upcard_client.cli.lab_options import cores
from upcard_client.lab.counting.analysis import Worth, bets_in_chips, play_plan
from upcard_client.lab.counting.index_plays import IndexStudy
from upcard_client.lab.kernel.batches import KernelRun
from upcard_client.study.plans.built_in import COUNTER, HI_LO
from upcard_client.study.plans.counts import SYSTEMS
from upcard_client.study.plans.plan import Plan, Steps, play_name
from upcard_protocol.rules import PRESETS, Rules

CASINO = replace(PRESETS["casino"], min_bet=1)
NO_SURRENDER = replace(CASINO, surrender=False)
STEEP = dataclasses.replace(HI_LO, bets=Steps.of({0: 1, 1: 2, 2: 4, 3: 8, 4: 12}))
MAX_STANDARD_ERRORS = 3


class Case(NamedTuple):
    rules: Rules
    plan: Plan
    win: float
    stderr: float = 0
    sd: float = 1.14
    mean_bet: float = 1


CASES = {
    "basic, shuffled every round": Case(replace(CASINO, shuffle_every=1), Plan(), -0.0033322),
    "the same, no surrender": Case(
        replace(NO_SURRENDER, shuffle_every=1), Plan(), -0.0040592, sd=1.15
    ),
    "counter": Case(CASINO, COUNTER, 0.00887, 0.00008, 2.461, 1.500),
    "hi-lo": Case(CASINO, HI_LO, 0.01177, 0.00008, 2.540, 1.505),
    "hi-lo, steep, no surrender": Case(NO_SURRENDER, STEEP, 0.01695, 0.00012, 3.903, 2.084),
}
PUBLISHED = {
    "S": {"16 v T": 0, "15 v T": 4, "16 v 9": 5, "13 v 2": -1, "13 v 3": -2}
    | {"12 v 2": 3, "12 v 3": 2, "12 v 4": 0, "12 v 5": -2, "12 v 6": -1},
    "D": {"11 v A": 1, "10 v T": 4, "10 v A": 4, "9 v 2": 1, "9 v 7": 3},
    "P": {"T,T v 5": 5, "T,T v 6": 4},
    "R": {"14 v T": 3, "15 v T": 0, "15 v 9": 2, "15 v A": 1},
}


def measured(case, run):
    (counts,) = deque(play_plan(case.rules, case.plan, run), 1)
    return Worth.of(counts, bets_in_chips(case.rules, case.plan, counts))


def errors_off(case, worth):
    return abs(worth.win - case.win) / math.hypot(worth.win_stderr, case.stderr)


def agrees(case, worth):
    return (
        errors_off(case, worth) <= MAX_STANDARD_ERRORS
        and math.isclose(worth.sd, case.sd, rel_tol=0.01)
        and math.isclose(worth.mean_bet, case.mean_bet, rel_tol=0.005)
    )


def hi_lo_indices(rules, run):
    study = IndexStudy(rules, SYSTEMS["hi-lo"])
    deque(study.play(run), 0)
    return study.indices(spread=12)


def beside_published(rules, found):
    """For each published index that the rules allow: its name, ours (or None), and theirs."""
    plays = {play_name(play.spot): play.steps.items() for play in found.plays}
    yield "insure", found.insure, 3
    for letter, indices in PUBLISHED.items():
        for name, index in indices.items() if letter != "R" or rules.surrender else ():
            starts = (count for count, cell in plays.get(name, ()) if letter in cell.upper())
            yield f"{name} {letter}", next(starts, None), index


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10**9)
    parser.add_argument("--index-rounds", type=int, default=10**8)
    options, verdicts = parser.parse_args(), []
    for name, case in CASES.items():
        worth = measured(case, KernelRun(options.rounds, 1, cores()))
        verdicts.append(agrees(case, worth))
        print(
            f"{name}: win {worth.win:+.5f} ± {worth.win_stderr:.5f}, "
            f"{errors_off(case, worth):.1f} standard errors from {case.win:+.5f}; "
            f"sd {worth.sd:.3f}, mean bet {worth.mean_bet:.3f}: {'ok' if verdicts[-1] else 'OFF'}",
            flush=True,
        )
    for rules in (CASINO, NO_SURRENDER):
        found = hi_lo_indices(rules, KernelRun(options.index_rounds, 1, cores()))
        rows = list(beside_published(rules, found))
        verdicts.append(all(ours in (index - 1, index, index + 1) for _, ours, index in rows))
        others = [f"{name} {ours} for {index}" for name, ours, index in rows if ours != index]
        print(
            f"indices, surrender {rules.surrender}: {len(rows) - len(others)} of {len(rows)} as "
            f"published; {', '.join(others)}: {'ok' if verdicts[-1] else 'OFF'}",
            flush=True,
        )
    return not all(verdicts)


if __name__ == "__main__":
    sys.exit(main())
