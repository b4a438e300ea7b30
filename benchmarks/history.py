"""Memory, start-up and the cost of a round, with 10,000 and with 100,000 rounds stored.

Each table has one bot on a socket and six of the table's own, or this would take half an hour.
"""

import contextlib
import sqlite3
import time
from pathlib import Path
from statistics import median

from benchmarks import crowds, report
from benchmarks.processes import Server, scratch_folder, upcard
from benchmarks.turns import take_turns
from upcard_client.storage.folders import SERVER_FILE

FEW, MANY = 10_000, 100_000
TABLES = 50
STARTS = 7
SLICES = 10


def serve(data: Path) -> contextlib.AbstractContextManager[Server]:
    return upcard(TABLES, "--bots", str(crowds.SEATS - 1), data=data)


def open_database(data: Path) -> contextlib.closing[sqlite3.Connection]:
    return contextlib.closing(sqlite3.connect(data / SERVER_FILE))


async def fill(short: Path, long: Path) -> None:
    """Play the long history in one process, and keep a copy of its beginning as the short one."""
    memory = []
    with serve(long) as server:
        async with crowds.bots(server.url, TABLES, seats=1) as crowd:
            for rounds in (FEW, MANY):
                while crowd.rounds < rounds:
                    await crowd.play(0.5)
                memory.append(server.kib() / 1024)
                if rounds == FEW:
                    with open_database(long) as original, open_database(short) as copy:
                        original.backup(copy)
    figure = f"{memory[0]:.1f} and {memory[1]:.1f} MiB"
    report.row(f"server memory after {FEW:,} and {MANY:,} rounds", figure)
    with open_database(long) as database:
        (stored,) = database.execute("SELECT count(*) FROM rounds").fetchone()
    size = sum(file.stat().st_size for file in long.glob(f"{SERVER_FILE}*"))
    report.row("the whole file, per seven-seat round", f"{size / stored:,.0f} bytes")


def time_starts(*folders: Path) -> None:
    seconds: dict[Path, list[float]] = {folder: [] for folder in folders}
    for folder in folders * STARTS:
        start = time.perf_counter()
        with serve(folder):
            seconds[folder].append(time.perf_counter() - start)
    short, long = (1000 * median(times) for times in seconds.values())
    report.row("start-up on each history, median", f"{short:.0f} and {long:.0f} ms")


async def time_rounds(*folders: Path) -> None:
    async with contextlib.AsyncExitStack() as stack:
        entrants = []
        for folder in folders:
            server = stack.enter_context(serve(folder))
            crowd = await stack.enter_async_context(crowds.bots(server.url, TABLES, seats=1))
            entrants.append((server, crowd))
        costs = await take_turns(entrants, SLICES, 0.3)
    short, long = (cost.microseconds / cost.rounds for cost in costs)
    report.row("CPU per round on each history", f"{short:,.0f} and {long:,.0f} µs")


def main() -> None:
    report.heading("A long history")
    with scratch_folder() as short, scratch_folder() as long:
        crowds.run(fill(short, long))
        time_starts(short, long)
        crowds.run(time_rounds(short, long))


if __name__ == "__main__":
    main()
