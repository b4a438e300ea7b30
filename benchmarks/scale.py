"""A thousand full tables at a human pace in one process, beside a hundred."""

import asyncio
import contextlib

from benchmarks import crowds, report
from benchmarks.paced import paced_bots
from benchmarks.processes import upcard

MANY, FEW = 1000, 100
WARM_UP_SECONDS = 15
SECONDS = 60


async def measure() -> None:
    async with contextlib.AsyncExitStack() as stack:
        large, small = (stack.enter_context(upcard(tables)) for tables in (MANY, FEW))
        empty = large.kib()
        # A human pace cannot be held still, so the two run side by side instead of in turns.
        many = await stack.enter_async_context(paced_bots(large.url, MANY, 1))
        few = await stack.enter_async_context(paced_bots(small.url, FEW, 1))
        await asyncio.sleep(WARM_UP_SECONDS)
        many.moves.clear()
        many.decisions = few.decisions = 0
        large_cpu, small_cpu = large.cpu(), small.cpu()
        await asyncio.sleep(SECONDS)
        large_cpu, small_cpu = large.cpu() - large_cpu, small.cpu() - small_cpu
        latencies, full = many.latencies(), large.kib()
        decisions, few_decisions = many.decisions, few.decisions

    players = MANY * crowds.SEATS
    large_cost, small_cost = 1e6 * large_cpu / decisions, 1e6 * small_cpu / few_decisions
    report.row(f"decisions a second, by {players:,} players", f"{decisions / SECONDS:,.0f}")
    report.row("server CPU, of one core", f"{large_cpu / SECONDS:.0%}")
    report.row("move to everyone seeing it, median", f"{report.percentile(latencies, 50):.1f} ms")
    report.row("the same, 99th percentile", f"{report.percentile(latencies, 99):.1f} ms")
    report.row("the same, worst", f"{max(latencies):.0f} ms")
    report.row("server memory, empty and full", f"{empty / 1024:.0f} and {full / 1024:.0f} MiB")
    report.row("memory per connection", f"{(full - empty) / players:.1f} KiB")
    report.row(f"CPU per decision at {MANY:,} tables", f"{large_cost:.0f} µs")
    report.row(f"CPU per decision at {FEW} tables", f"{small_cost:.0f} µs")
    report.ratio(f"{MANY:,} tables ÷ {FEW} tables", large_cost / small_cost)


def main() -> None:
    report.heading("A thousand tables")
    crowds.run(measure())


if __name__ == "__main__":
    main()
