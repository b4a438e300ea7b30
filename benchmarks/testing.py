"""Time a test's server: start it, play one stacked round and stop, on a thread and as a process."""

import asyncio
import statistics
import time
from collections.abc import Callable

from benchmarks import report
from benchmarks.processes import upcard
from upcard_client import connect
from upcard_client.testing import serve

CARDS = "KS 9H QD 8C"


def on_a_thread() -> None:
    with serve("casino", cards=CARDS) as server:
        [record] = server.play([10, "stand"])
    assert record.seats[0].net == 10


def as_a_process() -> None:
    async def play(url: str) -> None:
        answers = iter([10, "stand"])
        async with connect(url, rounds=1, token="a token that needs no file") as table:
            async for _ in table:
                if table.question:
                    await table.answer(next(answers))
        assert table.records[0].seats[0].net == 10

    with upcard(1, "--cards", CARDS) as server:
        asyncio.run(play(server.url))


def milliseconds(test: Callable[[], None]) -> float:
    start = time.perf_counter()
    test()
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    report.heading("A test's server")
    first, *later = (milliseconds(on_a_thread) for _ in range(101))
    thread = statistics.median(later)
    process = statistics.median(milliseconds(as_a_process) for _ in range(9))
    report.row("`serve`, the first time", f"{first:.0f} ms")
    report.row(
        "`serve` after that, median and worst of 100", f"{thread:.0f} and {max(later):.0f} ms"
    )
    report.row("a `blackjack serve` process, median of 9", f"{process:.0f} ms")
    report.ratio("the process ÷ `serve`", process / thread)


if __name__ == "__main__":
    main()
