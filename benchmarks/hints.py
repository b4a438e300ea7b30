"""Time the coach: a hint for each of the 550 first hands mid-shoe at six decks, and a cold chart.

To time cardsharp's solver in the same run, install `cardsharp==0.6.0` (it needs Python 3.14) into
a scratch environment, and give that environment's interpreter as `--cardsharp` or `CARDSHARP`.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import combinations_with_replacement, product

from benchmarks import report
from upcard_client.coach.odds import evaluate, position
from upcard_client.folders import DATA_VARIABLE
from upcard_protocol.cards import DECK, RANKS
from upcard_protocol.rules import PRESETS

# Each runs in a new interpreter, and prints the seconds taken, imports included, and the edge.
OUR_CHART = """
import sys, time
start = time.perf_counter()
from upcard_client.coach.chart import chart_for
from upcard_protocol.rule_file import parse_rules
edge = chart_for(parse_rules(sys.argv[1].encode(), "rules")).edge
print(time.perf_counter() - start, edge)
"""
CARDSHARP_CHART = """
import time
start = time.perf_counter()
from cardsharp.blackjack.rules import Rules
from cardsharp.blackjack.solver import solve
casino = Rules(num_decks=6, dealer_hit_soft_17=False, dealer_peek=True, allow_resplitting=False,
               allow_double_after_split=True, allow_late_surrender=True)
edge = -solve(casino, mode="fast").house_edge
print(time.perf_counter() - start, edge)
"""


def time_hints() -> None:
    rules, ranks = PRESETS["casino"], RANKS[:10]
    shoe = DECK * rules.decks
    seen = " ".join(random.Random(21).sample(shoe, len(shoe) // 2))
    timings = []
    for cards, up in product(combinations_with_replacement(ranks, 2), ranks):
        view = position(rules, " ".join(cards), up, seen)
        start = time.perf_counter()
        evaluate(view)
        timings.append((1000 * (time.perf_counter() - start), f"{' '.join(cards)} against {up}"))
    median = statistics.median(milliseconds for milliseconds, _ in timings)
    worst, hand = max(timings)
    report.against(f"a hint, median of {len(timings)} hands", median, 10, " ms", 1)
    report.against(f"the worst, {hand}", worst, 300, " ms", 0)


def time_chart(label: str, python: str, script: str, *arguments: str) -> None:
    with tempfile.TemporaryDirectory() as empty:
        output = subprocess.check_output(
            [python, "-c", script, *arguments], env=os.environ | {DATA_VARIABLE: empty}, cwd=empty
        )
    seconds, edge = map(float, output.split()[-2:])
    what = f"a cold chart, {label} (edge {edge:+.4%})"
    if script == OUR_CHART:
        report.against(what, seconds, 5, " s", 1)
    else:
        report.row(what, f"{seconds:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--cardsharp", metavar="PYTHON", type=os.path.abspath, default=os.environ.get("CARDSHARP")
    )
    peer = parser.parse_args().cardsharp
    report.heading("The coach")
    time_hints()
    for preset in ("casino", "european", "classic"):
        time_chart(preset, sys.executable, OUR_CHART, f'base = "{preset}"')
    # Compared without resplits, because with them cardsharp runs for minutes.
    time_chart("casino without resplits", sys.executable, OUR_CHART, "split_hands = 2")
    if peer:
        time_chart("casino without resplits, by cardsharp", peer, CARDSHARP_CHART)
    else:
        report.row("cardsharp", "not measured: see `python -m benchmarks.hints --help`")


if __name__ == "__main__":
    main()
