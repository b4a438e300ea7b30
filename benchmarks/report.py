"""Prints figures as the rows of the tables in docs/performance.md."""

import os
import platform
import re
from collections.abc import Sequence
from pathlib import Path


def machine() -> str:
    """What the figures were measured on."""
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, "
        f"{platform.system()}, Python {platform.python_version()}; "
        f"load average at the start {os.getloadavg()[0]:.1f}"
    )


def heading(title: str) -> None:
    print(f"\n## {title}\n\n| | measured |\n|---|---|", flush=True)


def row(what: str, figure: str) -> None:
    print(f"| {what} | {figure} |", flush=True)


def ratio(what: str, value: float) -> None:
    row(what, f"{value:,.2f}×")


def percentile(values: Sequence[float], percent: float) -> float:
    return sorted(values)[min(int(len(values) * percent / 100), len(values) - 1)]
