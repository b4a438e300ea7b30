"""Shares the strategies' batches out among worker processes, and watches over them."""

import contextlib
import multiprocessing
import os
import re
import signal
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from multiprocessing.connection import wait
from pathlib import Path

from upcard_client.lab.simulator.entrant import Entrant
from upcard_client.lab.simulator.simulation import Simulation
from upcard_client.lab.simulator.worker import BatchReport, work
from upcard_client.output.progress import Progress
from upcard_client.storage.folders import typed_path
from upcard_protocol.text import printable

_TICK_SECONDS = 0.1
_GRACE_SECONDS = 2
_MAX_BATCH_RATIO = 4
"""A strategy gives up its process once it has played this many times as many batches as another.
So few processes are started, and yet everyone has some results if Ctrl-C comes."""


class _Worker:
    """A process that runs one strategy and no other."""

    def __init__(self, entrant: Entrant, simulation: Simulation, folder: str) -> None:
        self.entrant = entrant
        self.batch: int | None = None
        self._simulation = simulation
        self._silence: float | None = None
        """Seconds since the last report. None while they do not count against the strategy."""
        self._loaded = False
        self._stack_path = Path(tempfile.mkdtemp(dir=folder), "stack")
        self._stack_path.touch()
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        arguments = (entrant.submission, simulation, theirs, self._stack_path)
        self._process = context.Process(target=work, args=arguments)
        with theirs:
            self._process.start()

    def begin_batch(self) -> None:
        self.batch = self.entrant.batches_begun
        self.entrant.batches_begun += 1
        with contextlib.suppress(OSError):  # if it has died, `listen` says so
            self.pipe.send(self.batch)

    def listen(self) -> BatchReport | None:
        try:
            news: BatchReport | str = self.pipe.recv()
        except (EOFError, OSError):
            self._process.join(1)
            return self._fault(f"its process ended, with status {self._process.exitcode}")
        if isinstance(news, str):
            self._show(news)
            return None
        self._silence = 0.0 if news.on_the_clock else None
        self._loaded = not news.done and (self._loaded or not news.on_the_clock)
        return news

    def stalled(self, seconds: float) -> BatchReport | None:
        """Count these seconds of silence. Past the timeout, the result is a report of the fault."""
        if self._silence is None:
            return None
        self._silence += seconds
        if self._silence <= self._simulation.timeout:
            return None
        limit = f"{self._simulation.timeout:g} s"
        if self._loaded:
            cause = f"no answer in {limit}. Is there an endless loop?"
        else:
            cause = (
                f"still loading after {limit}. Put any loop or training "
                'under `if __name__ == "__main__":`.'
            )
        return self._fault(f"{cause} If it is only slow, raise --timeout.")

    def stop(self) -> None:
        if self.batch is None and not self.entrant.fault:
            self.pipe.close()  # it ends by itself, and so flushes any file that the strategy wrote
            self._process.join(_GRACE_SECONDS)
        self._process.kill()
        self._process.join()
        self.pipe.close()

    def _show(self, line: str) -> None:
        entrant, most = self.entrant, self._simulation.max_prints
        entrant.lines_printed += 1
        if entrant.lines_printed > most:
            line = "(the rest is not shown; --prints N shows more)"
        if most and entrant.lines_printed <= most + 1:
            print(printable(f"[{entrant.submission.name}] {line}"), file=sys.stderr, flush=True)

    def _fault(self, what: str) -> BatchReport:
        submission = self.entrant.submission
        place = submission.label
        stack = self._stack_path.read_text(encoding="ascii", errors="replace")
        file = str(typed_path(submission.source).resolve())
        name = file.encode("ascii", "backslashreplace").decode()
        if innermost := re.search(rf'File "{re.escape(name)}", line (\d+)', stack):
            place += f", line {innermost[1]}"
        return BatchReport(done=True, fault=f"{place}: {what}")


def play_batches(
    entrants: Sequence[Entrant], simulation: Simulation, jobs: int, bar: Progress
) -> None:
    """Play everyone's rounds, `jobs` processes at a time. After Ctrl-C, the totals so far stand."""
    # Or the order of a set of strings, and so a strategy's choice, would differ by process.
    os.environ["PYTHONHASHSEED"] = "0"
    workers: list[_Worker] = []
    bar.total = simulation.rounds * len(entrants)
    with tempfile.TemporaryDirectory(prefix="upcard-", ignore_cleanup_errors=True) as folder:
        try:
            while True:
                _dismiss_or_reuse(workers, entrants, simulation)
                while len(workers) < jobs and (waiting := _with_batches_left(entrants, simulation)):
                    laggard = min(waiting, key=lambda entrant: entrant.batches_begun)
                    with _ctrl_c_held():
                        workers.append(_Worker(laggard, simulation, folder))
                    workers[-1].begin_batch()
                if not workers:
                    return
                _gather_reports(workers)
                bar.done = sum(simulation.rounds if e.fault else e.totals.rounds for e in entrants)
        finally:
            with _ctrl_c_held():
                for worker in workers:
                    worker.stop()


def _with_batches_left(entrants: Sequence[Entrant], simulation: Simulation) -> list[Entrant]:
    return [each for each in entrants if not each.fault and each.batches_begun < simulation.batches]


def _dismiss_or_reuse(
    workers: list[_Worker], entrants: Sequence[Entrant], simulation: Simulation
) -> None:
    for worker in list(workers):
        entrant = worker.entrant
        if worker.batch is not None:
            # An earlier batch plays on, so that the fault reported is the first whatever the jobs.
            if worker.batch < entrant.fault_batch:
                continue
        elif entrant in (waiting := _with_batches_left(entrants, simulation)):
            fewest = min(each.batches_begun for each in waiting)
            if entrant.batches_begun <= _MAX_BATCH_RATIO * fewest:
                worker.begin_batch()
                continue
        worker.stop()
        workers.remove(worker)


def _gather_reports(workers: list[_Worker]) -> None:
    began = time.monotonic()
    ready = wait([worker.pipe for worker in workers], _TICK_SECONDS)
    # Time for which the whole command was suspended is not held against a strategy.
    waited = min(time.monotonic() - began, 2 * _TICK_SECONDS)
    for worker in workers:
        report = worker.listen() if worker.pipe in ready else worker.stalled(waited)
        if report is None or worker.batch is None:
            continue
        entrant = worker.entrant
        entrant.totals += report.totals
        entrant.notes.add(report.notes)
        if report.fault and worker.batch < entrant.fault_batch:
            entrant.fault, entrant.fault_batch = report.fault, worker.batch
        if report.done:
            worker.batch = None


@contextlib.contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """Put Ctrl-C off until after the block. A process that is started in it never hears one."""
    if sys.platform == "win32":
        yield
    else:
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # starting it lets signals through again
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
