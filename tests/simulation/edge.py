"""Checks the engine against mathematics: python -m tests.simulation.edge --rounds 12000000.

With a shuffle before every round, basic strategy at `casino` rules has an edge that is known
from combinatorial analysis, which shares no code with the game. `--rules NAME` holds the engine to
the coach's edge under one of the less usual rules, and `--rules all` under each in turn.
"""

import argparse
import math
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import islice, repeat
from typing import NamedTuple

from upcard_client.study.coach.chart_cache import chart_for
from upcard_protocol.rules import Rules
from upcard_server.game.chance import seeded_secrets
from upcard_server.game.solo import solo_rounds

KNOWN_EDGE = -0.00333
MAX_STANDARD_ERRORS = 3.3
ROUNDS_IN_A_BATCH = 20_000

NO_PEEK = {"hole_card": False, "original_bets_only": True}
HOUSES = {
    "casino": {},
    "charlie": {"charlie": 5},
    "hit_split_aces": {"hit_split_aces": True},
    "early_surrender": {"early_surrender": "any"},
    "original_bets_only": {**NO_PEEK, "surrender": False},
    "burn": {"burn": 5},
    "together": {
        **NO_PEEK,
        "charlie": 5,
        "hit_split_aces": True,
        "early_surrender": "any",
        "burn": 5,
    },
}


class Measured(NamedTuple):
    rounds: int
    edge: float
    stderr: float


def rules_of(house: str) -> Rules:
    return Rules(shuffle_every=1, **HOUSES[house])


def expected_edge(house: str) -> float:
    """The coach's is for the exact cards, which at six decks gains under 0.0001 on its chart."""
    return KNOWN_EDGE if house == "casino" else chart_for(rules_of(house)).edge


def play_batch(house: str, number: int) -> tuple[float, float]:
    """The sum of the results in first bets, and of their squares."""
    rules = rules_of(house)
    chart = chart_for(rules)

    def strategy(kind, view):
        if kind == "move":
            return chart.move(view)
        return "yes" if kind == "surrender" and chart.surrender_early(view) else "no"

    rounds = solo_rounds(rules, strategy, seeded_secrets(f"edge {number}"), asks_for_bets=False)
    results = [tenths / 10 / bet for bet, tenths in islice(rounds, ROUNDS_IN_A_BATCH)]
    return sum(results), sum(result * result for result in results)


def measure(house: str, rounds: int, jobs: int) -> Measured:
    chart_for(rules_of(house))
    batches = range(math.ceil(rounds / ROUNDS_IN_A_BATCH))
    with ProcessPoolExecutor(jobs) as pool:
        sums = list((pool.map if jobs > 1 else map)(play_batch, repeat(house), batches))
    played = len(batches) * ROUNDS_IN_A_BATCH
    mean, mean_square = (sum(column) / played for column in zip(*sums, strict=True))
    return Measured(played, mean, math.sqrt((mean_square - mean**2) / played))


def verdict(house: str, found: Measured) -> int:
    """Print how far off the edge is, and return the exit status."""
    expected = expected_edge(house)
    errors = abs(found.edge - expected) / found.stderr
    agrees = errors <= MAX_STANDARD_ERRORS
    print(
        f"{house}, {found.rounds:,} rounds: edge {found.edge:+.5f}, "
        f"standard error {found.stderr:.5f}. "
        f"That is {errors:.2f} standard errors from {expected:+.5f}: "
        f"{'within' if agrees else 'OUTSIDE'} the {MAX_STANDARD_ERRORS} allowed.",
        flush=True,
    )
    return 0 if agrees else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=12_000_000)
    parser.add_argument("--rules", choices=[*HOUSES, "all"], default="casino")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    options = parser.parse_args()
    if options.rounds < 1000 or options.jobs < 1:
        parser.error("give at least 1000 rounds and 1 job")
    houses = HOUSES if options.rules == "all" else [options.rules]
    return max([verdict(one, measure(one, options.rounds, options.jobs)) for one in houses])


if __name__ == "__main__":
    sys.exit(main())
