"""Run the benchmarks: all of them, or those that are named."""

import argparse
import os
import subprocess
import sys
import time

from benchmarks import report
from benchmarks.processes import ROOT, environment, scratch_folder

PARTS = (
    "rounds",
    "decisions",
    "scale",
    "spectators",
    "history",
    "client",
    "testing",
    "page",
    "hints",
    "review",
    "simulator",
    "lab",
    "gym",
    "finals",
)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parts = parser.parse_args().parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no part is called {unknown.pop()}; choose from {', '.join(PARTS)}")
    if not hasattr(os, "sched_getaffinity"):
        parser.error("the benchmarks read other processes' CPU time and memory as only Linux can")
    print(report.machine(), flush=True)
    failed = []
    with scratch_folder() as data:
        for part in parts:
            # Each in a process of its own, so that none inherits another's heap.
            start, command = time.monotonic(), [sys.executable, "-m", f"benchmarks.{part}"]
            if subprocess.run(command, cwd=ROOT, env=environment(data)).returncode:
                failed.append(part)
            print(f"\n({part} took {time.monotonic() - start:.0f} s)", flush=True)
    if failed:
        sys.exit(f"Did not finish: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
