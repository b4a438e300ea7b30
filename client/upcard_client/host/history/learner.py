"""The learner's own rounds, for reviews and drills."""

from collections import Counter
from dataclasses import replace

from upcard_client.host.history.selection import Selection, main_player
from upcard_client.host.history.sources import Sources
from upcard_client.output.progress import Progress
from upcard_client.storage.attempts import AttemptLog
from upcard_client.study.plans.plan import Plan
from upcard_client.study.trainer.table_play import add_table_play
from upcard_protocol.text import name_key
from upcard_server.table.names import is_robot_name

_ROUNDS_READ = 10_000
"""A drill reads only this many of each file's newest rounds, so that it starts at once."""
_MAX_NEW_ROUNDS = 2000
"""Older rounds of the learner's say little about how they play today."""


def find_learner(selection: Selection, bar: Progress | None = None) -> tuple[str | None, int]:
    """The player whom a review or a drill is about, and how many selected rounds they have."""
    played: Counter[str] = Counter()
    names: dict[str, str] = {}
    for past in replace(selection, last=None).rounds(bar):
        for seat in selection.seats(past.record):
            played[key := name_key(seat.name)] += 1
            names[key] = seat.name
    if not played:
        return selection.name, 0
    key = main_player(played)
    return names[key], min(played[key], selection.last or played[key])


def attempts_with_table_play(name: str | None, plan: Plan | None) -> AttemptLog:
    """The learner's attempts, after adding the decisions that they have since made at tables."""
    log, everyone = AttemptLog(), Selection(name=name, sources=Sources(last=_ROUNDS_READ))
    name, rounds = find_learner(everyone)
    if name and rounds and not is_robot_name(name):
        own = replace(everyone, name=name, last=_MAX_NEW_ROUNDS)
        played = (
            (past.time, past.record, past.rules, own.seats(past.record)[0].name)
            for past in own.rounds()
        )
        add_table_play(log, played, plan)
    return log
