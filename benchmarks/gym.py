"""Time our Gymnasium environment beside `Blackjack-v1`, both hitting to 17.

Both come from `gymnasium.make`, with its usual wrappers. They take turns at slices of episodes and
are timed in CPU seconds, so that a busy machine slows both alike.
"""

import statistics
import time

import gymnasium

from benchmarks import report

SLICES, EPISODES = 30, 5000
OURS, THEIRS = "upcard_client.gym:Upcard-v0", "Blackjack-v1"


def episodes_a_second(env: gymnasium.Env) -> float:
    start = time.process_time()
    for _ in range(EPISODES):
        observation, _ = env.reset()
        over = False
        while not over:
            # In both, an observation starts with the total, 0 stands and 1 hits.
            observation, _, over, _, _ = env.step(int(observation[0] < 17))
    return EPISODES / (time.process_time() - start)


def main() -> None:
    report.heading("The Gymnasium environment")
    envs = [gymnasium.make(name) for name in (OURS, THEIRS)]
    for env in envs:
        env.reset(seed=1)
    pairs = [[episodes_a_second(env) for env in envs] for _ in range(SLICES)]
    for name, rates in zip(("Upcard-v0", THEIRS), zip(*pairs, strict=True), strict=True):
        report.row(f"{name}: episodes a CPU second", f"{statistics.median(rates):,.0f}")
    ratio = statistics.median(ours / theirs for ours, theirs in pairs)
    report.ratio(f"Upcard-v0 over {THEIRS}, median of {SLICES} pairs of slices", ratio)


if __name__ == "__main__":
    main()
