"""Works out a house edge for the rules form, in a process of its own.

New rules take a second or two, and on a thread that would slow the tables that a host is running.
"""

import os
import subprocess
import sys

import msgspec

from upcard_protocol.rules import Rules


def house_edge(rules: Rules) -> float | None:
    """The share of a first bet that the house keeps, or None if the work failed. It blocks."""
    try:
        answer = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=msgspec.json.encode(rules),
            capture_output=True,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            check=True,
        )
        return float(answer.stdout)
    except (OSError, ValueError, subprocess.CalledProcessError):
        return None


if __name__ == "__main__":
    from upcard_client.study.coach.chart_cache import chart_for

    print(-chart_for(msgspec.json.decode(sys.stdin.buffer.read(), type=Rules)).edge)
