"""Starts the processes that are measured, and reads their CPU time and memory. Linux only."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from upcard_client.storage.folders import DATA_VARIABLE

ROOT = Path(__file__).resolve().parent.parent
BLACKJACK = str(Path(sys.executable).with_name("blackjack"))


def cpu_seconds(pid: int) -> float:
    """User and system time of all of a process's threads, to the nanosecond."""
    return time.clock_gettime(~pid << 3 | 2)  # what clock_getcpuclockid(3) returns


@dataclass(frozen=True)
class Server:
    pid: int
    url: str

    def cpu(self) -> float:
        return cpu_seconds(self.pid)

    def kib(self, field: str = "VmRSS") -> int:
        """Resident memory now or, with `VmHWM`, at its peak."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition(f"{field}:")[2].split()[0])


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """A folder on a real disk: /tmp is often in memory, where a commit costs next to nothing."""
    with tempfile.TemporaryDirectory(prefix="upcard-bench-", dir="/var/tmp") as folder:
        yield Path(folder)


def environment(data: Path) -> dict[str, str]:
    return os.environ | {DATA_VARIABLE: str(data), "BLACKJACK_DISCOVERY": "off"}


@contextlib.contextmanager
def listening(*command: str, env: dict[str, str] | None = None) -> Iterator[Server]:
    """Run a server that prints its address once it is ready."""
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, env=env, text=True) as child,
    ):
        try:
            if not (address := re.search(r"ws://\S+", child.stdout.readline())):
                log.seek(0)
                raise RuntimeError(f"{' '.join(command)} did not start:\n{log.read()}")
            yield Server(child.pid, address[0])
        finally:
            child.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(10)
            child.kill()


@contextlib.contextmanager
def upcard(
    tables: int, *options: str, data: Path | None = None, code: str = ""
) -> Iterator[Server]:
    """`blackjack serve`, with `casino` tables and its database in `data` or a fresh folder.

    `code` is a Python path from which to run another release.
    """
    fixed = ("--bind", "127.0.0.1", "--port", "0", "--rules", "casino")
    fixed += () if "--pace" in options else ("--pace", "instant")
    command = (BLACKJACK, "serve", *fixed, "--tables", str(tables), *options)
    with scratch_folder() as fresh:
        env = environment(data or fresh) | {"PYTHONPATH": code}
        with listening(*command, env=env) as server:
            yield server


def baseline(
    script: str, *arguments: str, python: str = sys.executable
) -> contextlib.AbstractContextManager[Server]:
    """One of the servers in `baselines/`."""
    return listening(python, str(ROOT / "benchmarks" / "baselines" / f"{script}.py"), *arguments)
