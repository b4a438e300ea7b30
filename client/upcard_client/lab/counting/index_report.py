"""What `indices` prints."""

import itertools
from typing import Any

from upcard_client.lab.counting.index_plays import Indices
from upcard_client.output.report import Report
from upcard_client.study.coach.chart import moves_of
from upcard_client.study.plans.counts import signed_count
from upcard_client.study.plans.plan import Steps, play_name

_FEW_ROUNDS = 20_000_000


def index_facts(found: Indices) -> dict[str, Any]:
    """For `--json`."""
    return {
        "rounds": found.rounds,
        "insure": found.insure,
        "plays": {play_name(play.spot): dict(play.steps.items()) for play in found.plays},
        "gains": {"insure": found.insurance_gain}
        | {play_name(play.spot): play.gain for play in found.plays},
    }


def index_lines(page: Report, found: Indices) -> list[str]:
    """A row for each play."""
    plays = [(play_name(play.spot), play_in_words(play.steps), play.gain) for play in found.plays]
    if found.insure is not None:
        plays.insert(
            0, ("Insurance", f"insure from {signed_count(found.insure)}", found.insurance_gain)
        )
    rough = "So few rounds give only rough indices. Give it more --rounds."
    caution = page.paragraph(rough, "bad") if found.rounds < _FEW_ROUNDS else []
    if not plays:
        return caution or page.paragraph("At no common count does it pay to leave basic strategy.")
    rows = [(name, words, f"{100 * gain:.4f}") for name, words, gain in plays]
    return [*page.table(("Hand", "Play", "Gain"), rows, left=(0, 1)), *caution]


def play_in_words(steps: Steps[str]) -> str:
    """`hit; surrender from 0 (if you cannot, stand from +4)`."""
    words = moves_of(steps.values[0])[0]
    for (_, before), (count, cell) in itertools.pairwise(steps.items()):
        moves, index = moves_of(cell), signed_count(count)
        if cell[0] == before[0]:
            words += f" (if you cannot, {moves[-1]} from {index})"
        else:
            words += f"; {moves[0]} from {index}"
    return words
