"""Time the lab's kernel beside our engine and an npm simulator, and then `analyse` and `indices`.

All three play Hi-Lo with a ramp and the published indices, heads-up at `casino` rules. They take
turns at slices of about a second and are timed in CPU seconds, so that a busy machine slows them
alike. The commands are timed whole, start-up included.
"""

import contextlib
import os
import statistics
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from benchmarks import report
from benchmarks.peers import PeerError, folder_with_npm_package
from benchmarks.processes import BLACKJACK, environment, scratch_folder
from upcard_client.bots.loading import load_bot
from upcard_client.lab.counting.analysis import play_plan
from upcard_client.lab.kernel.batches import KernelRun
from upcard_client.study.plans.built_in import HI_LO
from upcard_protocol.rules import PRESETS
from upcard_server.game.chance import seeded_secrets
from upcard_server.game.solo import solo_rounds

PEER, PEER_VERSION = "@blackjacktrainer/blackjack-simulator", "0.34.0"
RULES = PRESETS["casino"]
SLICES = 5
KERNEL_ROUNDS, ENGINE_ROUNDS, PEER_HANDS = 15_000_000, 20_000, 700_000
COMMAND_ROUNDS = 300_000_000

# For each number that it reads, plays that many hands and prints the CPU seconds. It counts each
# hand of a split, so its rate is about 3% above that of its rounds. Its default strategy has the
# published indices.
PEER_SCRIPT = f"""
globalThis.self = globalThis;
const {{ Simulator }} = require("{PEER}");
const units = {[HI_LO.bets.at(count) for count in range(8)]};
require("readline").createInterface({{ input: process.stdin }}).on("line", (hands) => {{
  const simulator = new Simulator({{
    hands: Number(hands),
    playerBetSpread: units.map((each) => 1000 * each), playerSpots: units.map(() => 1),
    deckCount: 6, penetration: 0.75, hitSoft17: false, allowLateSurrender: true, playerCount: 1,
  }});
  const start = process.cpuUsage();
  simulator.run();
  const {{ user, system }} = process.cpuUsage(start);
  console.log((user + system) / 1e6);
}});
"""

Rate = Callable[[int], float]
"""Plays the slice of this number, and gives its rounds a CPU second."""


def timed(rounds: int, played: Iterator[object]) -> float:
    start = time.process_time()
    deque(played, 0)
    return rounds / (time.process_time() - start)


def kernel_rate(seed: int) -> float:
    return timed(KERNEL_ROUNDS, play_plan(RULES, HI_LO, KernelRun(KERNEL_ROUNDS, seed)))


def engine_rate(seed: int) -> float:
    rounds = solo_rounds(RULES, load_bot("hi-lo").decide, seeded_secrets(seed))
    return timed(ENGINE_ROUNDS, islice(rounds, ENGINE_ROUNDS))


@contextlib.contextmanager
def peer_rate() -> Iterator[Rate]:
    folder = folder_with_npm_package(f"{PEER}@{PEER_VERSION}")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["node", "-e", PEER_SCRIPT], cwd=folder, text=True, **pipes) as peer:

        def rate(_seed: int) -> float:
            print(PEER_HANDS, file=peer.stdin, flush=True)
            return PEER_HANDS / float(peer.stdout.readline())

        yield rate


def compare_rates() -> None:
    players: dict[str, Rate] = {"the kernel": kernel_rate, "the engine": engine_rate}
    with contextlib.ExitStack() as stack:
        try:
            players[f"{PEER} {PEER_VERSION}"] = stack.enter_context(peer_rate())
        except PeerError as error:
            report.row(PEER, f"not measured: {error}")
        # The first slices warm the compilers and the chart up.
        _, *slices = ([rate(seed) for rate in players.values()] for seed in range(SLICES + 1))
    for column, who in enumerate(players):
        rate = statistics.median(rates[column] for rates in slices)
        report.row(f"{who}: rounds a CPU second", f"{rate:,.0f}")
        if column:
            ratio = statistics.median(rates[0] / rates[column] for rates in slices)
            report.ratio(f"the kernel over {who}, median of {SLICES} slices", ratio)


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def cost_of(env: dict[str, str], *arguments: object) -> Cost:
    start = time.perf_counter()
    command = [BLACKJACK, *map(str, arguments)]
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    seconds = time.perf_counter() - start
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def show(what: str, cost: Cost) -> None:
    report.row(what, f"{cost.seconds:.1f} s, {cost.cpu_seconds:.1f} CPU s, {cost.megabytes:.0f} MB")


def time_commands() -> None:
    with scratch_folder() as folder:
        env = environment(folder) | {"NUMBA_CACHE_DIR": str(folder / "compiled")}
        cost_of(env, "chart")
        for command in ("analyse", "indices"):
            for when in ("compiling", "cached"):
                show(f"`{command}` of one round, {when}", cost_of(env, command, "--rounds", 1))
        costs = {}
        for jobs in (1, 2):
            asked = ("--strategy", "hi-lo", "--rounds", COMMAND_ROUNDS, "--jobs", jobs)
            costs[jobs] = cost_of(env, "analyse", *asked)
            show(f"`analyse` of {COMMAND_ROUNDS:,} rounds, --jobs {jobs}", costs[jobs])
        report.ratio("--jobs 2 over --jobs 1, if idle", costs[1].seconds / costs[2].seconds)
        show("`indices`", cost_of(env, "indices"))


def main() -> None:
    report.heading("The lab")
    # First, since a child's peak memory starts from this process's.
    time_commands()
    compare_rates()


if __name__ == "__main__":
    main()
