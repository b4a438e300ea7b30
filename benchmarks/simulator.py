"""Time the simulator beside `blackjack21`, both playing basic strategy, and then by --jobs.

The two take turns at slices of 10,000 rounds and are timed in CPU seconds, so that a busy machine
slows both alike. Start-up is left out.
"""

import os
import statistics
import subprocess
import time

import msgspec

from benchmarks import report
from benchmarks.peers import PeerError, python_with
from upcard_client.lab.simulator.entrant import Entrant
from upcard_client.lab.simulator.pool import play_batches
from upcard_client.lab.simulator.simulation import BATCH_ROUNDS, Simulation
from upcard_client.lab.simulator.worker import play_batch
from upcard_client.lab.submissions.submission import Submission
from upcard_client.output.progress import Progress
from upcard_client.study.coach.chart import moves_of
from upcard_client.study.coach.chart_cache import chart_for
from upcard_client.study.plans.chart_file import ChartFile
from upcard_protocol.rules import PRESETS

PEER = "blackjack21==5.0.0"
RULES = PRESETS["casino"]
BASIC = Submission("basic", "basic")
SLICES = 30
ROUNDS_PER_JOB = 500_000

# Reads our chart, and then for each number that it reads plays that many rounds and prints the
# CPU seconds and the units won. It asks the library what is on offer only when it has to.
PEER_SCRIPT = """
import json, random, sys, time
from blackjack21 import DEFAULT_SUITS, Deck, GameResult, GameState, Table, shoe_reset_hook
from blackjack21.utils import calculate_hand

chart, cells = json.loads(input())
hard, soft, pairs = (
    {int(key): [None, None, *(cells[cell] for cell in row)] for key, row in chart[kind].items()}
    for kind in ("hard", "soft", "pairs")
)
pairs[11] = pairs[1]
random.seed(1)
deck = Deck(DEFAULT_SUITS, count=6)
table = Table([("bot", 2)], deck, on_round_reset=shoe_reset_hook(deck, 0.75))
make = {"hit": table.hit, "stand": table.stand, "double": table.double_down,
        "split": table.split, "surrender": table.surrender}
pays = {GameResult.BLACKJACK: 1.5, GameResult.PLAYER_WIN: 1, GameResult.DEALER_BUST: 1,
        GameResult.PUSH: 0, GameResult.SURRENDER: -0.5, GameResult.PLAYER_BUST: -1,
        GameResult.DEALER_WIN: -1}

def play(rounds):
    net = 0
    for _ in range(rounds):
        table.start_game()
        up = table.dealer.hand[0].value
        while table.state is GameState.PLAYERS_TURN:
            hand = table.current_hand
            if len(hand) == 2 and hand[0].value == hand[1].value:
                row = pairs[hand[0].value]
            else:
                total = calculate_hand(list(hand))
                row = (soft if total.is_soft else hard)[total.value]
            for move in row[up]:
                if move in ("hit", "stand") or move in table.available_actions():
                    make[move]()
                    break
        for hand in table.players[0].hands:
            net += pays[hand.result] * hand.bet
    return net / 2

for line in sys.stdin:
    start = time.process_time()
    net = play(int(line))
    print(time.process_time() - start, net, flush=True)
"""


def our_slice(batch: int) -> tuple[float, float]:
    """The CPU seconds and the units won of one batch, played as a worker plays it."""
    reports = []
    start = time.process_time()
    play_batch(BASIC, Simulation(RULES, SLICES * BATCH_ROUNDS, seed=1), batch, reports.append)
    seconds = time.process_time() - start
    return seconds, sum(each.totals.net for each in reports) / (10 * RULES.min_bet)


def their_slice(peer: subprocess.Popen) -> tuple[float, float]:
    print(BATCH_ROUNDS, file=peer.stdin, flush=True)
    seconds, units = map(float, peer.stdout.readline().split())
    return seconds, units


def show_rate(who: str, slices: list[tuple[float, float]]) -> None:
    rate = BATCH_ROUNDS / statistics.median(seconds for seconds, _ in slices)
    edge = sum(units for _, units in slices) / (len(slices) * BATCH_ROUNDS)
    report.row(f"{who}: rounds a CPU second", f"{rate:,.0f} (edge {edge:+.2%})")


def time_one_core() -> None:
    cells = {cell: moves_of(cell) for cell in ChartFile().completed(RULES).values()}
    chart = msgspec.json.encode((chart_for(RULES), cells)).decode()
    try:
        python = python_with(PEER)
    except PeerError as error:
        show_rate("Upcard", [our_slice(batch) for batch in range(SLICES)])
        report.row(PEER, f"not measured: {error}")
        return
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([python, "-c", PEER_SCRIPT], text=True, **pipes) as peer:
        print(chart, file=peer.stdin, flush=True)
        pairs = [(our_slice(batch), their_slice(peer)) for batch in range(SLICES)]
    show_rate("Upcard", [ours for ours, _ in pairs])
    show_rate(PEER, [theirs for _, theirs in pairs])
    ratio = statistics.median(theirs[0] / ours[0] for ours, theirs in pairs)
    report.ratio(f"Upcard over the peer, median of {SLICES} pairs of slices", ratio)


def timed_simulation(jobs: int) -> tuple[float, float]:
    """Rounds a second, and rounds a CPU second of all the processes, start-up included."""
    rounds = jobs * ROUNDS_PER_JOB
    start, cpu_start = time.perf_counter(), sum(os.times()[:4])
    play_batches([Entrant(BASIC)], Simulation(RULES, rounds, seed=1), jobs, Progress("Playing"))
    return rounds / (time.perf_counter() - start), rounds / (sum(os.times()[:4]) - cpu_start)


def time_jobs() -> None:
    rates = {jobs: timed_simulation(jobs) for jobs in sorted({1, len(os.sched_getaffinity(0))})}
    for jobs, (rate, cpu_rate) in rates.items():
        report.row(f"--jobs {jobs}", f"{rate:,.0f} rounds a second, {cpu_rate:,.0f} a CPU second")
        if jobs > 1:
            report.ratio(f"--jobs {jobs} over --jobs 1, if idle", rate / rates[1][0])


def main() -> None:
    report.heading("The simulator")
    time_one_core()
    time_jobs()


if __name__ == "__main__":
    main()
