"""The full-screen client on a pseudo-terminal: first screen, key to redraw, and CPU at rest."""

import contextlib
import os
import select
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import pexpect
import pyte

from benchmarks import report
from benchmarks.processes import BLACKJACK, cpu_seconds, environment, scratch_folder, upcard
from upcard_client.terminal.keyboard.strays import DOUBLE_PRESS_SECONDS

IMPORTS = "import prompt_toolkit, websockets, msgpack"
STARTS = 25
KEYS = 200
IDLE_SECONDS = 10
QUIET_SECONDS = 0.06
ROWS, COLUMNS = 24, 80


class Terminal:
    def __init__(self, child: pexpect.spawn) -> None:
        self.pid = child.pid
        self._child = child
        self._screen = pyte.Screen(COLUMNS, ROWS)
        self._stream = pyte.ByteStream(self._screen)

    @property
    def text(self) -> str:
        return "\n".join(self._screen.display)

    def wait_for(self, words: str) -> float:
        """When the output came that put these words on the screen."""
        while True:
            if not self._has_output(20):
                raise RuntimeError(f"{words!r} did not come up:\n{self.text}")
            came_at = time.perf_counter()
            self._stream.feed(self._read())
            if words in self.text:
                return came_at

    def press(self, key: str) -> float:
        """Seconds from the key to the last output before the screen falls still."""
        output, pressed_at = b"", time.perf_counter()
        os.write(self._child.child_fd, key.encode())
        while self._has_output(QUIET_SECONDS if output else 5):
            came_at = time.perf_counter()
            output += self._read()
        if not output:
            raise RuntimeError(f"{key!r} did nothing:\n{self.text}")
        self._stream.feed(output)
        return came_at - pressed_at

    def rest(self, seconds: float) -> None:
        until = time.perf_counter() + seconds
        while self._has_output(max(until - time.perf_counter(), 0)):
            self._stream.feed(self._read())

    def _has_output(self, seconds: float) -> bool:
        return bool(select.select([self._child.child_fd], [], [], seconds)[0])

    def _read(self) -> bytes:
        return os.read(self._child.child_fd, 1 << 16)


@contextlib.contextmanager
def on_terminal(data: Path, *command: str) -> Iterator[Terminal]:
    env = environment(data) | {"TERM": "xterm-256color"}
    child = pexpect.spawn(command[0], list(command[1:]), env=env, dimensions=(ROWS, COLUMNS))
    try:
        yield Terminal(child)
    finally:
        child.close(force=True)


def time_first_screens(data: Path, url: str) -> None:
    starts = {
        f"`{IMPORTS}`": ("done", sys.executable, "-c", f"{IMPORTS}; print('done')"),
        "`blackjack`": ("Play on this machine", BLACKJACK),
        "`blackjack join`": ("Dealer", BLACKJACK, "join", url, "--name", "ada"),
        "`blackjack play`": ("Dealer", BLACKJACK, "play", "--rules", "casino"),
    }
    seconds: dict[str, list[float]] = {label: [] for label in starts}
    for _ in range(STARTS):
        for label, (words, *command) in starts.items():
            start = time.perf_counter()
            with on_terminal(data, *command) as terminal:
                seconds[label].append(terminal.wait_for(words) - start)
    for label, times in seconds.items():
        report.row(f"{label}, median", f"{1000 * median(times):.0f} ms")
    (_, imports), *screens = seconds.items()
    for label, times in screens:
        ratio = median(ours / theirs for ours, theirs in zip(times, imports, strict=True))
        report.ratio(f"first screen of {label} ÷ the imports", ratio)


def time_keys(terminal: Terminal) -> None:
    """Bet and stand. Each key goes to the server, is committed, and comes back as a new state."""
    waits, last = [], ""
    for _ in range(KEYS):
        keys = terminal.text.splitlines()[-1]
        key = (
            "s"
            if "[s]tand" in keys
            else "n"
            if "[n]o" in keys and "nsur" in terminal.text
            else "\r"
        )
        if key == last:
            terminal.rest(DOUBLE_PRESS_SECONDS)
        waits.append(1000 * terminal.press(last := key))
    report.row("key to redrawn screen, median", f"{median(waits):.1f} ms")
    report.row("the same, 99th percentile", f"{report.percentile(waits, 99):.1f} ms")


def time_rest(terminal: Terminal, server_pid: int, when: str) -> None:
    terminal.rest(1)
    pids = {"client": terminal.pid, "server": server_pid}
    before = {who: cpu_seconds(pid) for who, pid in pids.items()}
    terminal.rest(IDLE_SECONDS)
    for who, pid in pids.items():
        share = (cpu_seconds(pid) - before[who]) / IDLE_SECONDS
        report.row(f"{who} CPU {when}", f"{share:.2%}")


def main() -> None:
    report.heading("The client")
    with scratch_folder() as data:
        with upcard(1) as server:
            time_first_screens(data, server.url)
        with (
            upcard(1, "--bots", "5") as server,
            on_terminal(data, BLACKJACK, "join", server.url, "--name", "ada") as terminal,
        ):
            terminal.wait_for("Dealer")
            terminal.rest(1)
            time_keys(terminal)
            time_rest(terminal, server.pid, "while waiting alone")
            # A second player, who bets at once, starts the first one's countdown.
            rival = (BLACKJACK, "bot", server.url)
            with subprocess.Popen(rival, env=environment(data), stdout=subprocess.DEVNULL) as bot:
                try:
                    terminal.rest(2)
                    time_rest(terminal, server.pid, "during a countdown")
                finally:
                    bot.terminate()


if __name__ == "__main__":
    main()
