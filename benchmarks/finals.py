"""Measure how many six-seat finals the `tournament` strategy wins, at `casino` rules."""

import argparse
import math
from collections import Counter

from benchmarks import report
from tests.client.bots.finals import champion_of_final


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--finals", type=int, default=3000)
    finals = parser.parse_args().finals
    report.heading(f"Each seat's share of {finals:,} finals, and its standard error")
    for hands in (5, 10):
        champions = (champion_of_final(hands, seed) for seed in range(finals))
        for name, wins in Counter(champions).most_common():
            share = wins / finals
            error = math.sqrt(share * (1 - share) / finals)
            report.row(f"`{name}`, {hands} hands", f"{share:.1%} ± {error:.1%}")


if __name__ == "__main__":
    main()
