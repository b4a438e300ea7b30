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
    print(f"\n## {title}\n\n| | measured | target |\n|---|---|---|", flush=True)


def row(what: str, figure: str) -> None:
    print(f"| {what} | {figure} | |", flush=True)


def against(what: str, value: float, most: float, unit: str = "×", digits: int = 2) -> None:
    """A figure that has a target."""
    verdict = "met" if value <= most else "**missed**"
    print(
        f"| {what} | {value:,.{digits}f}{unit} | at most {most:,g}{unit}: {verdict} |", flush=True
    )


def at_least(what: str, ratio: float, least: float) -> None:
    """A ratio that has a floor for its target."""
    verdict = "met" if ratio >= least else "**missed**"
    print(f"| {what} | {ratio:.2f}× | at least {least:g}×: {verdict} |", flush=True)


def percentile(values: Sequence[float], percent: float) -> float:
    return sorted(values)[min(int(len(values) * percent / 100), len(values) - 1)]
