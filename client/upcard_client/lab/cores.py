"""How many jobs run at once."""

import os
import sys

MAX_JOBS = 60 if sys.platform == "win32" else 256
"""Windows waits on only so many pipes at once."""


def cores() -> int:
    """How many processes to run at once, unless told."""
    if sys.platform == "linux":
        return min(len(os.sched_getaffinity(0)), MAX_JOBS)
    return min(os.cpu_count() or 1, MAX_JOBS)
