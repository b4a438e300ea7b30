"""The process in which one strategy plays its batches of rounds, and reports as it goes."""

import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from upcard_client.bots.isolation import Parent
from upcard_client.bots.loading import StrategyError, load_bot
from upcard_client.lab.simulator.referee import Notes, Referee
from upcard_client.lab.simulator.simulation import Simulation
from upcard_client.lab.simulator.totals import Totals
from upcard_client.lab.submissions.submission import Submission
from upcard_protocol.chips import Tenths

_REPORT_SECONDS = 0.1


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


def work(submission: Submission, simulation: Simulation, parent: Parent) -> None:
    """Play each batch whose number the command sends, and send back reports."""

    def send(report: BatchReport) -> None:
        is_timed = report.on_the_clock and not report.done
        parent.watch_for_stall(simulation.timeout if is_timed else None)
        if report.done:
            parent.printout.finish_line()
        parent.send(report)

    while True:
        batch = parent.receive()
        send(BatchReport())
        play_batch(submission, simulation, batch, send)
