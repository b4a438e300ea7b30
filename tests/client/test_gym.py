"""The Gymnasium environment plays the engine's rounds, and keeps Gymnasium's contract."""

import itertools
import shutil
import subprocess
import sys
import warnings

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.utils.seeding import np_random
from msgspec.structs import replace

from tests.client.bots.scripts import EXAMPLES
from tests.client.cli.invoking import in_process
from tests.processes import records
from upcard_client.gym import FIELDS, MOVES, action_mask, observe
from upcard_client.testing import serve
from upcard_protocol.rule_checks import RulesError
from upcard_protocol.rules import PRESETS, Rules
from upcard_server.game.solo import solo_rounds

CASINO = PRESETS["casino"]
EARLY = replace(CASINO, early_surrender="any", charlie=5, hit_split_aces=True)
TO_THE_LAST_CARD = replace(CASINO, decks=1, penetration=1.0)


def make(**options):
    return gymnasium.make("upcard_client.gym:Upcard-v0", **options)


def policy(observation, mask):
    """Arbitrary, but the same for the same hand. It splits whenever it may."""
    offered = [action for action, allowed in enumerate(mask) if allowed]
    total, _, upcard = observation[:3]
    return 3 if 3 in offered else offered[int(total + upcard) % len(offered)]


@pytest.mark.parametrize(
    "options",
    [{}, {"rules": "classic"}, {"rules": "european", "bets": (1, 2, 4)}, {"rules": EARLY}],
    ids=["casino", "classic", "bets", "early"],
)
def test_it_passes_gymnasiums_checks_without_a_warning(options):
    with warnings.catch_warnings(action="error"):
        check_env(make(**options).unwrapped)


@pytest.mark.parametrize("rules", [CASINO, PRESETS["classic"], EARLY, TO_THE_LAST_CARD])
def test_a_policy_wins_here_what_it_wins_as_a_strategy(rules):
    env, rewards = make(rules=rules), []
    for episode in range(600):
        observation, info = env.reset(seed=None if episode else 3)
        over = False
        while not over:
            assert observation in env.observation_space
            assert (observation == observe(info["view"])).all()
            observation, reward, over, _, info = env.step(policy(observation, info["action_mask"]))
            assert not info["illegal"] and (over or reward == 0)
        assert observation in env.observation_space
        rewards.append(reward)

    def strategy(kind, view):
        if kind == "insurance":
            return "no"
        move = MOVES[policy(observe(view), action_mask(view))]
        if kind == "surrender":
            return "yes" if move == "surrender" else "no"
        return move

    dice, _ = np_random(3)
    rounds = solo_rounds(rules, strategy, lambda: dice.bytes(32), asks_for_bets=False)
    assert rewards == [net / bet / 10 for bet, net in itertools.islice(rounds, 600)]


def test_the_shoe_goes_on_until_a_seeded_reset_even_past_a_round_that_is_left():
    env = make()
    starts = [env.reset(seed=seed)[0] for seed in (5, None, None, 5)]
    seen = [start[FIELDS.index("seen_A") :].sum() for start in starts]
    assert 3 == seen[0] < seen[1] - 3 < seen[2] - 6
    assert (starts[0] == starts[3]).all()


def test_an_action_that_is_masked_out_stands_and_is_flagged():
    one, other, flagged = make(), make(), 0
    for seed in range(20):
        (_, info), _ = one.reset(seed=seed), other.reset(seed=seed)
        assert list(one.unwrapped.action_masks()) == list(info["action_mask"])
        if not info["action_mask"][3]:
            (_, *wrong, said), (_, *stood, unsaid) = one.step(3), other.step(0)
            assert (wrong, said["illegal"], unsaid["illegal"]) == (stood, True, False)
            flagged += 1
    assert flagged > 10


def test_a_bet_scales_the_reward_and_a_bet_of_0_watches(charts):
    def episode(seed, bet_action):
        env = make(bets=(1, 4, 0))
        _, info = env.reset(seed=seed)
        assert list(info["action_mask"]) == [0, 0, 0, 0, 0, 1, 1, 1]
        observation, reward, over, _, info = env.step(bet_action)
        flagged = info["illegal"]
        while not over:
            observation, reward, over, _, info = env.step(0)
        assert observation[FIELDS.index("seen_A") :].sum() >= 4
        return reward, flagged

    for seed in range(12):
        reward, flagged = episode(seed, 5)
        assert not flagged
        assert [episode(seed, action) for action in (6, 7, 1)] == [
            (4 * reward, False),
            (0, False),
            (reward, True),
        ]


def test_misuse_says_what_is_wrong():
    for rules in ("cassino", Rules(decks=99)):
        with pytest.raises(RulesError):
            make(rules=rules)
    with pytest.raises(ValueError, match="duel"):
        make(rules="duel")
    for bets in ((1, 101), (-1,), (1.5,)):
        with pytest.raises(ValueError, match="from 0 to 100"):
            make(bets=bets)
    env = make()
    env.reset(seed=1)
    with pytest.raises(ValueError, match="not an action"):
        env.step(5)
    env.step(0)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_the_example_learns_and_takes_a_seat(tmp_path, charts):
    folder = shutil.copytree(EXAMPLES / "q_learning", tmp_path / "q")
    subprocess.run([sys.executable, folder / "train.py", "15000"], check=True, capture_output=True)
    bot = folder / "bot.py"
    (ranking,) = records(
        in_process("simulate", bot, "--rounds", 3000, "--seed", 1, "--json").stdout
    )
    # Always standing, as an empty table does, loses 16%.
    assert ranking["results"][0]["edge"] > -0.1
    with serve("casino", seed=1) as server:
        live = in_process("bot", server.url, "--strategy", bot, "--rounds", 20, "--json")
    assert "instead" not in live.stderr
    moves = {move for record in records(live.stdout) for move in record["seats"][0]["moves"]}
    assert moves >= {"hit", "stand"}
