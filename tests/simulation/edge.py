"""Checks the engine against mathematics: python -m tests.simulation.edge --rounds 12000000.

With a shuffle before every round, basic strategy at `casino` rules has an edge that is known
from combinatorial analysis, which shares no code with the game.
"""

import argparse
import os
import sys

from msgspec.structs import replace

from upcard_client.bots.totals import Totals
from upcard_client.cli.simulate_pool import Entrant, run_trial
from upcard_client.cli.simulate_worker import Trial
from upcard_client.coach.chart import chart_for
from upcard_protocol.rules import PRESETS

RULES = replace(PRESETS["casino"], shuffle_every=1)
EXPECTED_EDGE = -0.00333
MOST_STANDARD_ERRORS = 3.3
SEED = 1


def measure(rounds: int, jobs: int) -> Totals:
    chart_for(RULES)
    basic = Entrant("basic")
    run_trial([basic], Trial(RULES, rounds, SEED), jobs)
    if basic.fault:
        sys.exit(basic.fault)
    return basic.totals


def verdict(totals: Totals) -> int:
    """Print how far off the edge is, and return the exit status."""
    errors = abs(totals.edge - EXPECTED_EDGE) / totals.stderr
    agrees = errors <= MOST_STANDARD_ERRORS
    print(
        f"{totals.rounds:,} rounds: edge {totals.edge:+.5f}, standard error {totals.stderr:.5f}. "
        f"That is {errors:.2f} standard errors from {EXPECTED_EDGE}: "
        f"{'within' if agrees else 'OUTSIDE'} the {MOST_STANDARD_ERRORS} allowed."
    )
    return 0 if agrees else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=12_000_000)
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    options = parser.parse_args()
    if options.rounds < 1000 or options.jobs < 1:
        parser.error("give at least 1000 rounds and 1 job")
    return verdict(measure(options.rounds, options.jobs))


if __name__ == "__main__":
    sys.exit(main())
