"""Runs the simulation for longer: python -m tests.simulation.soak --steps 1000000 [--seed N]."""

import argparse
import itertools
import secrets
from collections import Counter

from tests.simulation.world import STEPS_PER_SEED, simulate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9), help="the first seed")
    options = parser.parse_args()
    print(f"From seed {options.seed}, {STEPS_PER_SEED} steps to a seed.", flush=True)
    totals: Counter[str] = Counter()
    for seed in itertools.count(options.seed):
        counts, fingerprint = simulate(seed, min(STEPS_PER_SEED, options.steps - totals["steps"]))
        totals += counts
        if totals["steps"] >= options.steps:
            break
    print(", ".join(f"{count:,} {what}" for what, count in sorted(totals.items())))
    print(f"No fault. The last seed's frames hash to {fingerprint}.")


if __name__ == "__main__":
    main()
