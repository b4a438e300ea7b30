"""Sharing rounds out among threads, so that the result does not depend on how many there are."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from upcard_client.lab.kernel.compiled import Array, Record
from upcard_client.lab.kernel.records import SEAT, TABLE
from upcard_protocol.cards import DECK, VALUE

BATCH_ROUNDS = 1_000_000
"""A batch has shoes of its own. It is short enough for Ctrl-C to be heard at once."""


@dataclass(frozen=True)
class KernelRun:
    """How many rounds to play, from which cards, and on how many threads."""

    rounds: int
    seed: int
    jobs: int = 1


def new_table(game: Record, seed: object) -> tuple[Record, Array]:
    """A table before its first shuffle, and its seats. Its cards follow from the seed."""
    table = np.zeros(1, TABLE)[0]
    table["random"] = int.from_bytes(hashlib.sha256(f"upcard lab {seed}".encode()).digest()[:8])
    size = int(game["shoe_size"])
    table["cards"][:size] = np.resize([VALUE[card] for card in DECK], size)
    return table, np.zeros(game["seats"], SEAT)


def batches(
    game: Record, run: KernelRun, play: Callable[..., None], blank: Array
) -> Iterator[Array]:
    """For each batch in order, a copy of `blank` that the compiled `play` has filled in."""

    def play_batch(first: int) -> Array:
        sums, rounds = blank.copy(), min(BATCH_ROUNDS, run.rounds - first)
        play(game, *new_table(game, (run.seed, first)), rounds, sums)
        return sums

    # Even one job runs in the pool: compiling on the main thread, numba could swallow a Ctrl-C.
    waiting: deque[Future[Array]] = deque()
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
