"""Server and clients under seeded misfortune, and proof that the auditor notices a fault."""

import os
import re
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

from tests.simulation import scenes
from tests.simulation.sabotage import SABOTAGES
from tests.simulation.world import simulate

MUST_HAPPEN = {
    "RESTARTS": "batches lost, clean stops, failed commits, reconnects, shoes verified",
    "PARTY": "moves chosen ahead, bets chosen ahead, choices probed, copies opened, queues, "
    "moves in mid-round, rule changes, refusals, names moved, renames",
    "MATCH": "podiums at a copy, rematches, rebuys, splits, time-outs, bets taken back",
    "TOURNAMENT": "champions, later stages, players out, absentees, sealed bets",
    "KILLED_TOURNAMENT": "restarts in a tournament, later stages",
}


@pytest.mark.parametrize("seed", range(5))
def test_nothing_is_lost_leaked_or_stuck(seed):
    counts, _ = simulate(seed, 600)
    assert counts["frames"]


@pytest.mark.parametrize("scene", MUST_HAPPEN)
def test_nor_in_the_moments_that_matter_most(scene):
    wanted = set(MUST_HAPPEN[scene].split(", "))
    for seed in range(10):
        if wanted:
            counts, _ = simulate(seed, 500, getattr(scenes, scene))
            wanted -= (+counts).keys()
    assert not wanted


def test_a_seed_gives_the_same_frames_in_another_process():
    soak = subprocess.run(
        [sys.executable, "-m", "tests.simulation.soak", "--seed", "3", "--steps", "300"],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "PYTHONHASHSEED": "random"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert simulate(3, 300)[1] in soak.stdout


@pytest.mark.parametrize("sabotage", SABOTAGES)
def test_the_auditor_notices_a_fault(sabotage, monkeypatch):
    complaint, scene, likely_seed = SABOTAGES[sabotage]
    sabotage(monkeypatch)
    others = []
    for seed in sorted(range(20), key=lambda seed: seed != likely_seed):
        try:
            simulate(seed, 400, scene)
        except AssertionError as error:
            if re.search(complaint, str(error)):
                if seed != likely_seed:
                    warnings.warn(f"To save time, give its caught_by seed={seed}", stacklevel=1)
                return
            others.append(error)
    pytest.fail(f"It was never noticed as that, though there were these complaints: {others}")
