"""The process in which one strategy plays its batches of rounds."""

import contextlib
import faulthandler
import itertools
import multiprocessing
import os
import random
import signal
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from upcard_client.bots.loading import StrategyError, borrowed_playbook
from upcard_client.bots.playbook import Playbook, minimum_bet
from upcard_client.bots.totals import Totals
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View
from upcard_protocol.view import QuestionKind
from upcard_server.game.chance import seeded_secrets
from upcard_server.game.solo import solo_rounds

BATCH_ROUNDS = 10_000
"""A batch has its own shoes and a fresh copy of the strategy, so any process may play it."""
REPORT_SECONDS = 0.1


@dataclass(frozen=True)
class Trial:
    """What every strategy is put through."""

    rules: Rules
    rounds: int
    seed: int
    timeout: float = 10.0
    """The seconds that a strategy may take to load, or over one round."""

    @property
    def batches(self) -> int:
        """How many batches the rounds make."""
        return -(-self.rounds // BATCH_ROUNDS)


@dataclass(frozen=True)
class Report:
    """The rounds played since the last report. A fault ends the batch too."""

    totals: Totals
    done: bool = False
    fault: str | None = None
    on_the_clock: bool = True
    """False if what comes next is our own slow work, such as computing a chart."""


class Pipe(Protocol):
    """The worker's end of its pipe, whose class differs by platform."""

    def send(self, obj: Any) -> None:
        """Send a report."""

    def recv(self) -> Any:
        """Wait for a batch's number."""


def play_batch(strategy: str, trial: Trial, batch: int, report: Callable[[Report], None]) -> None:
    """Play one batch, reporting as it goes. The result depends on nothing but the arguments."""
    random.seed(f"upcard strategy {trial.seed} {batch}")
    try:
        with borrowed_playbook(strategy) as playbook:
            report(Report(Totals(), on_the_clock=False))
            playbook.prepare(trial.rules)
            report(Report(Totals()))
            _play(playbook, trial, batch, report)
    except StrategyError as error:
        report(Report(Totals(), True, str(error)))


def _play(playbook: Playbook, trial: Trial, batch: int, report: Callable[[Report], None]) -> None:
    def decide(kind: QuestionKind, view: View) -> str | int:
        try:
            return playbook.decide(kind, view)
        except BaseException as error:  # Ctrl-C does not reach a worker, so this is the strategy's
            raise StrategyError(playbook.describe_fault(kind, error, view)) from None

    secrets = seeded_secrets(f"{trial.seed} batch {batch}")
    rounds = solo_rounds(trial.rules, decide, secrets, playbook.bet is not minimum_bet)
    results: defaultdict[tuple[int, int], int] = defaultdict(int)
    now = time.monotonic
    due = now() + REPORT_SECONDS
    for result in itertools.islice(rounds, min(BATCH_ROUNDS, trial.rounds - batch * BATCH_ROUNDS)):
        results[result] += 1
        if now() >= due:
            report(Report(Totals.of(results)))
            results.clear()
            due = now() + REPORT_SECONDS
    report(Report(Totals.of(results), done=True))


def work(strategy: str, trial: Trial, pipe: Pipe, stack_path: str) -> None:
    """Play the batches that come down the pipe. A stall or a crash leaves its stack in the file."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    threading.Thread(target=_end_with_parent, daemon=True).start()
    stack_file = os.open(stack_path, os.O_WRONLY | os.O_APPEND)
    faulthandler.enable(stack_file)

    def report(news: Report) -> None:
        # This timer needs no interpreter lock, so it also sees a stall inside a built-in function.
        faulthandler.cancel_dump_traceback_later()
        os.ftruncate(stack_file, 0)
        if news.on_the_clock and not news.done:
            faulthandler.dump_traceback_later(trial.timeout / 2, file=stack_file)
        sys.stderr.flush()
        pipe.send(news)

    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            batch = pipe.recv()
            report(Report(Totals()))
            play_batch(strategy, trial, batch, report)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
