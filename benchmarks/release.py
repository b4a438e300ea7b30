"""Server CPU for each decision beside release 1.0's, at instant pace and at the pace of people."""

import asyncio
import contextlib

from benchmarks import crowds, report
from benchmarks.paced import paced_bots
from benchmarks.processes import scratch_folder, upcard
from benchmarks.turns import take_turns
from tests.release.releases import TODAY, NoHistory, Release, unpack_1_0

TABLES = 50
SLICES = 30
THINK_SECONDS = 1.0
SECONDS_AT_NORMAL_PACE = 60


async def at_instant_pace(releases: list[Release]) -> list[float]:
    async with contextlib.AsyncExitStack() as stack:
        entrants = []
        for release in releases:
            server = stack.enter_context(upcard(TABLES, code=release.environment["PYTHONPATH"]))
            crowd = await stack.enter_async_context(crowds.bots(server.url, TABLES))
            entrants.append((server, crowd))
        return [cost.per_decision for cost in await take_turns(entrants, SLICES)]


async def at_normal_pace(releases: list[Release]) -> list[float]:
    """A table's pauses cannot be held still, so these servers run at the same time."""
    async with contextlib.AsyncExitStack() as stack:
        entrants = []
        for release in releases:
            code = release.environment["PYTHONPATH"]
            server = stack.enter_context(upcard(TABLES, "--pace", "normal", code=code))
            crowd = await stack.enter_async_context(paced_bots(server.url, TABLES, THINK_SECONDS))
            entrants.append((server, crowd))
        before = [(server.cpu(), crowd.decisions) for server, crowd in entrants]
        await asyncio.sleep(SECONDS_AT_NORMAL_PACE)
        return [
            1e6 * (server.cpu() - cpu) / (crowd.decisions - decisions)
            for (server, crowd), (cpu, decisions) in zip(entrants, before, strict=True)
        ]


async def measure(releases: list[Release]) -> None:
    for pace, run in (("instant", at_instant_pace), ("normal", at_normal_pace)):
        today, released = await run(releases)
        report.row(f"{pace} pace, today and 1.0", f"{today:.0f} and {released:.0f} µs")
        report.ratio(f"{pace} pace, today ÷ 1.0", today / released)


def main() -> None:
    report.heading("A decision, beside release 1.0")
    with scratch_folder() as folder:
        try:
            crowds.run(measure([TODAY, unpack_1_0(folder)]))
        except NoHistory as error:
            report.row("release 1.0", f"not measured: {error}")


if __name__ == "__main__":
    main()
