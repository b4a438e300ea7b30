"""Shares the strategies' batches out among worker processes, and watches over them."""

import functools
import os
import time
from collections.abc import Sequence
from multiprocessing.connection import wait

from upcard_client.bots.isolation import Prints, ProcessEnded, StrategyProcess, ctrl_c_held
from upcard_client.lab.simulator.entrant import Entrant
from upcard_client.lab.simulator.simulation import Simulation
from upcard_client.lab.simulator.worker import BatchReport, work
from upcard_client.output.progress import Progress

_TICK_SECONDS = 0.1
_MAX_BATCH_RATIO = 4
"""A strategy gives up its process once it has played this many times as many batches as another.
So few processes are started, and yet everyone has some results if Ctrl-C comes."""


class _Worker:
    """A process that runs one strategy and no other."""

    def __init__(self, entrant: Entrant, simulation: Simulation, prints: Prints) -> None:
        self.entrant = entrant
        self.batch: int | None = None
        self._timeout = simulation.timeout
        self._silence: float | None = None
        """Seconds since the last report. None while they do not count against the strategy."""
        self._loaded = False
        entry = entrant.submission
        job = functools.partial(work, entry, simulation)
        self.process = StrategyProcess(job, entry.source, entry.label, prints)

    def begin_batch(self) -> None:
        self.batch = self.entrant.batches_begun
        self.entrant.batches_begun += 1
        self.process.send(self.batch)

    def listen(self) -> BatchReport | None:
        try:
            report: BatchReport | None = self.process.receive()
        except ProcessEnded as ended:
            return BatchReport(done=True, fault=str(ended))
        if report:
            self._silence = 0.0 if report.on_the_clock else None
            self._loaded = not report.done and (self._loaded or not report.on_the_clock)
        return report

    def stalled(self, seconds: float) -> BatchReport | None:
        """Count these seconds of silence. Past the timeout, the result is a report of the fault."""
        if self._silence is None:
            return None
        self._silence += seconds
        if self._silence <= self._timeout:
            return None
        return BatchReport(
            done=True, fault=self.process.describe_stall(self._timeout, self._loaded)
        )

    def stop(self) -> None:
        self.process.stop(is_idle=self.batch is None and not self.entrant.fault)


def play_batches(
    entrants: Sequence[Entrant], simulation: Simulation, jobs: int, bar: Progress
) -> None:
    """Play everyone's rounds, `jobs` processes at a time. After Ctrl-C, the totals so far stand."""
    # A strategy's choice may depend on the order of a set, which must be the same in each process.
    os.environ["PYTHONHASHSEED"] = "0"
    workers: list[_Worker] = []
    bar.total = simulation.rounds * len(entrants)
    prints = {each: Prints(each.submission.name, simulation.max_prints) for each in entrants}
    try:
        while True:
            _dismiss_or_reuse(workers, entrants, simulation)
            while len(workers) < jobs and (waiting := _with_batches_left(entrants, simulation)):
                laggard = min(waiting, key=lambda entrant: entrant.batches_begun)
                with ctrl_c_held():
                    workers.append(_Worker(laggard, simulation, prints[laggard]))
                workers[-1].begin_batch()
            if not workers:
                return
            _gather_reports(workers)
            bar.done = sum(simulation.rounds if e.fault else e.totals.rounds for e in entrants)
    finally:
        with ctrl_c_held():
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
            # Batches before a faulty one play on, so that --jobs cannot change the fault shown.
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
    ready = wait([worker.process.pipe for worker in workers], _TICK_SECONDS)
    # Time for which the whole command was suspended is not held against a strategy.
    waited = min(time.monotonic() - began, 2 * _TICK_SECONDS)
    for worker in workers:
        report = worker.listen() if worker.process.pipe in ready else worker.stalled(waited)
        if report is None or worker.batch is None:
            continue
        entrant = worker.entrant
        entrant.totals += report.totals
        entrant.notes.add(report.notes)
        if report.fault and worker.batch < entrant.fault_batch:
            entrant.fault, entrant.fault_batch = report.fault, worker.batch
        if report.done:
            worker.batch = None
