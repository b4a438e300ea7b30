"""Sharing rounds out among threads, so that the result does not depend on how many there are."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from upcard_client.lab.kernel.compiled import Array, Record
from upcard_client.lab.kernel.tables import new_table

BATCH_ROUNDS = 1_000_000
"""A batch has shoes of its own. It is short enough for Ctrl-C to be heard at once."""

T = TypeVar("T")


@dataclass(frozen=True)
class KernelRun:
    """How many rounds to play, from which cards, and on how many threads."""

    rounds: int
    seed: int
    jobs: int = 1


def batches(game: Record, run: KernelRun, play: Callable[[Record, Array, int], T]) -> Iterator[T]:
    """Each batch's result, in order. `play` is given a new table, its seats, and the rounds."""

    def play_batch(first: int) -> T:
        table, seats = new_table(game, (run.seed, first))
        return play(table, seats, min(BATCH_ROUNDS, run.rounds - first))

    # Even one job runs in the pool: compiling on the main thread, numba could swallow a Ctrl-C.
    waiting: deque[Future[T]] = deque()
    pool = ThreadPoolExecutor(run.jobs)
    try:
        for first in range(0, run.rounds, BATCH_ROUNDS):
            waiting.append(pool.submit(play_batch, first))
            if len(waiting) > run.jobs + 1:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
