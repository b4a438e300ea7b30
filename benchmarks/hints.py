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
from upcard_client.storage.folders import DATA_VARIABLE
from upcard_client.storage.rule_files import parse_rules
from upcard_client.study.coach.odds import evaluate
from upcard_client.study.coach.positions import position
from upcard_protocol.cards import DECK, RANKS

# Each runs in a new interpreter, and prints the seconds taken, imports included, and the edge.
OUR_CHART = """
import sys, time
start = time.perf_counter()
from upcard_client.study.coach.chart_cache import chart_for
from upcard_client.storage.rule_files import parse_rules
edge = chart_for(parse_rules(sys.argv[1])).edge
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


SLOWEST = "hit_split_aces = true\nresplit_aces = true\ndealer_hits_soft_17 = true\ndecks = 8"
ALL_ADDED = (
    'charlie = 7\nhit_split_aces = true\nearly_surrender = "any"\n'
    "hole_card = false\noriginal_bets_only = true\nburn = 5"
)


def time_hints(label: str, rule_file: str) -> None:
    rules, ranks = parse_rules(rule_file), RANKS[:10]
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
    report.row(f"a hint, {label}, median of {len(timings)} hands", f"{median:.1f} ms")
    report.row(f"the worst, {hand}", f"{worst:.0f} ms")


def time_chart(label: str, python: str, script: str, *arguments: str) -> None:
    with tempfile.TemporaryDirectory() as empty:
        output = subprocess.check_output(
            [python, "-c", script, *arguments], env=os.environ | {DATA_VARIABLE: empty}, cwd=empty
        )
    seconds, edge = map(float, output.split()[-2:])
    report.row(f"a cold chart, {label} (edge {edge:+.4%})", f"{seconds:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--cardsharp", metavar="PYTHON", type=os.path.abspath, default=os.environ.get("CARDSHARP")
    )
    peer = parser.parse_args().cardsharp
    report.heading("The coach")
    time_hints("casino", 'base = "casino"')
    time_hints("all five less usual rules", ALL_ADDED)
    for preset in ("casino", "european", "classic"):
        time_chart(preset, sys.executable, OUR_CHART, f'base = "{preset}"')
    time_chart("all five less usual rules", sys.executable, OUR_CHART, ALL_ADDED)
    time_chart("8 decks, split aces that hit and resplit", sys.executable, OUR_CHART, SLOWEST)
    # Compared without resplits, because with them cardsharp runs for minutes.
    time_chart("casino without resplits", sys.executable, OUR_CHART, "split_hands = 2")
    if peer:
        time_chart("casino without resplits, by cardsharp", peer, CARDSHARP_CHART)
    else:
        report.row("cardsharp", "not measured: see `python -m benchmarks.hints --help`")


if __name__ == "__main__":
    main()
