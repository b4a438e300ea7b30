"""The process in which one strategy plays its batches of rounds, and reports as it goes."""

import contextlib
import faulthandler
import io
import multiprocessing
import os
import random
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from upcard_client.bots.loading import StrategyError, load_bot
from upcard_client.lab.simulator.referee import Notes, Referee
from upcard_client.lab.simulator.simulation import Simulation
from upcard_client.lab.simulator.totals import Totals
from upcard_client.lab.submissions.submission import Submission
from upcard_protocol.chips import Tenths

_REPORT_SECONDS = 0.1
_MAX_LINE_BYTES = 200


@dataclass(frozen=True)
class BatchReport:
    """The rounds played since the last report. A fault ends the batch too."""

    totals: Totals = field(default_factory=Totals)
    done: bool = False
    fault: str | None = None
    notes: Notes = field(default_factory=Notes)
    on_the_clock: bool = True
    """False if --timeout must not apply to what comes next, such as our computing a chart."""


def play_batch(
    submission: Submission, simulation: Simulation, batch: int, send: Callable[[BatchReport], None]
) -> None:
    """Play one batch, with reports as it goes. The result depends only on the arguments."""
    random.seed(f"upcard strategy {simulation.seed} {batch}")
    try:
        bot = load_bot(submission.source, submission.label)
        # Tracing finds an illegal answer's line, but is slow. After one good batch they are rare.
        referee = Referee(bot, simulation.lenient, traced=simulation.lenient or batch == 0)
        first_notes = Notes(set(bot.notices), incomplete=bot.is_incomplete(simulation.rules))
        send(BatchReport(notes=first_notes, on_the_clock=False))
        bot.prepare(simulation.rules)
        rounds = simulation.play(referee, batch)
        send(BatchReport())
        with bot.in_workspace():
            rest = _play(rounds, send)
        send(BatchReport(rest, done=True, notes=referee.notes))
    except StrategyError as error:
        send(BatchReport(done=True, fault=str(error)))


def _play(rounds: Iterator[tuple[int, Tenths]], send: Callable[[BatchReport], None]) -> Totals:
    """Play the rounds, and return the totals that have not been sent yet."""
    results: Counter[tuple[int, Tenths]] = Counter()
    now = time.monotonic
    due = now() + _REPORT_SECONDS
    for result in rounds:
        results[result] += 1
        if now() >= due:
            send(BatchReport(Totals.of(results)))
            results.clear()
            due = now() + _REPORT_SECONDS
    return Totals.of(results)


class _Printout(io.RawIOBase):
    """Passes on the first lines that are written to it, cut short, and drops the rest."""

    def __init__(self, max_lines: int, send: Callable[[str], None]) -> None:
        self._lines_left = max_lines
        self._send = send
        self._unfinished = b""

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        if self._lines_left:
            *lines, rest = (self._unfinished + bytes(data)).split(b"\n", self._lines_left)
            self._unfinished = rest[:_MAX_LINE_BYTES]
            self._lines_left -= len(lines)
            for line in lines:
                self._send(line[:_MAX_LINE_BYTES].decode(errors="replace").rstrip())
        return len(data)

    def finish_line(self) -> None:
        if self._unfinished:
            self.write(b"\n")


def work(submission: Submission, simulation: Simulation, pipe: Any, stack_path: Path) -> None:
    """Play each batch whose number comes down the pipe, and send back reports and printed lines.

    A stall or a crash leaves its stack in the file. The pipe's class differs by platform.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    stack_file = os.open(stack_path, os.O_WRONLY | os.O_APPEND)
    faulthandler.enable(stack_file)
    sending = threading.RLock()  # a strategy may print from threads of its own

    def send(news: BatchReport | str) -> None:
        with sending, contextlib.suppress(OSError):  # if the command has gone, `recv` says so
            pipe.send(news)

    # One line more than is shown tells the command that there were more.
    printout = _Printout(simulation.max_prints + 1, send)
    _redirect_output(printout)

    def send_report(report: BatchReport) -> None:
        # This timer needs no interpreter lock, so it also sees a stall inside a built-in function.
        faulthandler.cancel_dump_traceback_later()
        os.ftruncate(stack_file, 0)
        if report.done:
            printout.finish_line()
        elif report.on_the_clock:
            faulthandler.dump_traceback_later(simulation.timeout / 2, file=stack_file)
        send(report)

    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            batch = pipe.recv()
            send_report(BatchReport())
            play_batch(submission, simulation, batch, send_report)


def _redirect_output(printout: _Printout) -> None:
    """Capture `print`, and drop what is written around it, as by `os.system("clear")`."""
    os.dup(2)  # held open, so that whoever reads the command's output waits for its workers too
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    stream: Any = printout
    sys.stdout = sys.stderr = io.TextIOWrapper(stream, "utf-8", "replace", write_through=True)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
