"""Time `review` over a long history, the first time and the second. Times are CPU seconds."""

import argparse
import contextlib
import os
import resource
import subprocess
import sys

from msgspec.structs import replace

from benchmarks import report
from benchmarks.processes import environment, scratch_folder
from tests.client.study.review.rounds import CASINO, shoes_played
from upcard_client.storage.folders import DATA_VARIABLE
from upcard_client.storage.journal import Journal
from upcard_client.study.review.standards import CHART


def seconds_for(data, *arguments: str) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before, command = used(), [sys.executable, "-m", "upcard_client.cli", *arguments]
    subprocess.run(command, env=environment(data), stdout=subprocess.DEVNULL, check=True)
    return used() - before


def learner(kind, view) -> str:
    """Follows the chart, but never doubles a soft hand or hits 16."""
    answer = CHART.answer(kind, view)
    timid = (answer == "double" and view.soft) or (answer == "hit" and view.total == 16)
    return "stand" if timid else answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20_000)
    rounds = parser.parse_args().rounds
    report.heading(f"A review of {rounds:,} rounds")
    with scratch_folder() as data:
        os.environ[DATA_VARIABLE] = str(data)
        with contextlib.closing(Journal()) as journal:
            for number, record in enumerate(shoes_played(CASINO, learner, rounds), 1):
                journal.keep("server", replace(record, round=number), CASINO)
        seconds_for(data, "chart")
        for against in ("chart", "exact"):
            first, second = (seconds_for(data, "review", "--against", against) for _ in range(2))
            report.row(f"against `{against}`, first and second", f"{first:.1f} and {second:.1f} s")


if __name__ == "__main__":
    main()
