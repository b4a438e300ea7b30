"""Server CPU for each decision beside another checkout's: `python -m benchmarks.compare FOLDER`."""

import asyncio
import contextlib
import os
import sys
from pathlib import Path

from benchmarks import crowds, report
from benchmarks.paced import paced_bots
from benchmarks.processes import ROOT, upcard
from benchmarks.turns import take_turns

TABLES = 50
SLICES = 30
THINK_SECONDS = 1.0
SECONDS_AT_NORMAL_PACE = 60


def python_path(checkout: Path) -> str:
    return os.pathsep.join(str(checkout / part) for part in ("protocol", "server", "client"))


async def at_instant_pace(checkouts: list[Path]) -> list[float]:
    async with contextlib.AsyncExitStack() as stack:
        entrants = []
        for checkout in checkouts:
            server = stack.enter_context(upcard(TABLES, code=python_path(checkout)))
            crowd = await stack.enter_async_context(crowds.bots(server.url, TABLES))
            entrants.append((server, crowd))
        return [cost.per_decision for cost in await take_turns(entrants, SLICES)]


async def at_normal_pace(checkouts: list[Path]) -> list[float]:
    """A table's pauses cannot be held still, so these servers run at the same time."""
    async with contextlib.AsyncExitStack() as stack:
        entrants = []
        for checkout in checkouts:
            code = python_path(checkout)
            server = stack.enter_context(upcard(TABLES, "--pace", "normal", code=code))
            crowd = await stack.enter_async_context(paced_bots(server.url, TABLES, THINK_SECONDS))
            entrants.append((server, crowd))
        before = [(server.cpu(), crowd.decisions) for server, crowd in entrants]
        await asyncio.sleep(SECONDS_AT_NORMAL_PACE)
        return [
            1e6 * (server.cpu() - cpu) / (crowd.decisions - decisions)
            for (server, crowd), (cpu, decisions) in zip(entrants, before, strict=True)
        ]


async def measure(checkouts: list[Path]) -> None:
    for pace, run in (("instant", at_instant_pace), ("normal", at_normal_pace)):
        ours, theirs = await run(checkouts)
        report.row(f"{pace} pace, this and the other", f"{ours:.0f} and {theirs:.0f} µs")
        report.ratio(f"{pace} pace, this ÷ the other", ours / theirs)


if __name__ == "__main__":
    report.heading(f"A decision, beside {sys.argv[1]}")
    crowds.run(measure([ROOT, Path(sys.argv[1]).resolve()]))
