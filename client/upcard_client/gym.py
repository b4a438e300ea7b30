"""A Gymnasium environment on the table's own engine. It needs the extra `upcard[lab]`.

```python
env = gymnasium.make("upcard_client.gym:Upcard-v0", rules="casino")
```

`observe` and `action_mask` also take the view of a live table, so a policy that was learnt here
can be a strategy file.
"""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from upcard_client.bots.built_in import basic
from upcard_client.storage.rule_files import load_rules
from upcard_client.study.coach.shoe import blackjack_rules, by_value, full_shoe, up_value
from upcard_protocol.chips import TENTHS_PER_CHIP
from upcard_protocol.hands import moves_on_offer
from upcard_protocol.rules import MAX_CHIPS, Rules
from upcard_protocol.shuffle import SECRET_BYTES
from upcard_protocol.strategy import View
from upcard_protocol.view import YES_OR_NO
from upcard_server.game.solo import Solo

try:
    import gymnasium
except ModuleNotFoundError as missing:
    missing.msg += ' (in Upcard\'s folder, run: python -m pip install ".[lab]")'
    raise

MOVES = ("stand", "hit", "double", "split", "surrender")
"""The move for each of the first five actions. Any bets follow them."""

FIELDS = (
    *("total", "soft", "upcard", "cards", "hands", "bet"),
    *("may_hit", "may_double", "may_split", "may_surrender"),
    "true_count",
    *(f"seen_{rank}" for rank in "A23456789T"),
)
"""What each number of an observation is."""

Observation = NDArray[np.float32]
Mask = NDArray[np.int8]

_MAX_TRUE_COUNT = 52


def observe(view: View) -> Observation:
    """A view as the numbers in `FIELDS`. Before the deal, those about the hand are 0."""
    hand, rules, moves = view.hand, view.rules, _moves_of(view)
    count = view.true_count
    numbers = (
        hand.total,
        hand.soft,
        view.upcard,
        len(hand.cards),
        view.hands_held,
        hand.bet / rules.min_bet,
        "hit" in moves,
        "double" in moves,
        "split" in moves,
        "surrender" in moves,
        count if abs(count) < _MAX_TRUE_COUNT else math.copysign(_MAX_TRUE_COUNT, count),
    )
    return np.array(numbers + by_value(view.seen), np.float32)


def action_mask(view: View, bets: int = 0) -> Mask:
    """1 for each action on offer, in an environment that has this many bets to choose from."""
    return _mask(_moves_of(view) if view.hand.cards else None, bets).copy()


@functools.cache
def _mask(moves: tuple[str, ...] | None, bets: int) -> Mask:
    if moves is None:
        return np.array([0] * len(MOVES) + [1] * bets, np.int8)
    return np.array([move in moves for move in MOVES] + [0] * bets, np.int8)


def _moves_of(view: View) -> tuple[str, ...]:
    """Early surrender is shown as one more move on the first two cards."""
    if view.moves != YES_OR_NO:
        return view.moves
    turn = moves_on_offer(view.rules, view.hand, up=up_value(view))
    return turn if "surrender" in turn else (*turn, "surrender")


class UpcardEnv(gymnasium.Env[NDArray[Any], Any]):
    """An episode is a round, and the shoe goes on until a seeded `reset`.

    `rules` is a preset's name, a rule file or `Rules`. With `bets`, in table minimums, a round
    starts with a choice among them, and 0 sits it out. Insurance is always declined.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        rules: str | Rules = "casino",
        bets: Sequence[int] = (),
        render_mode: str | None = None,
    ) -> None:
        chosen = rules if isinstance(rules, Rules) else load_rules(str(rules)).rules
        self.rules = blackjack_rules(chosen)
        self.bets = _checked_bets(bets, self.rules)
        self.render_mode = render_mode
        self.action_space = gymnasium.spaces.Discrete(len(MOVES) + len(self.bets))
        self.observation_space = _observation_space(self.rules, max(self.bets, default=1))
        self._stand_in = basic().decide
        self._solo: Solo | None = None
        self._kind = "over"
        """What the next action answers: a bet, surrender, a move, or `settle` if nothing."""

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begin a round. One that was left unfinished is stood, for no reward."""
        super().reset(seed=seed)
        if seed is not None or self._solo is None:
            self._solo = Solo(self.rules, lambda: self.np_random.bytes(SECRET_BYTES))
        else:
            while self._kind in ("surrender", "move"):
                self._answer(self._solo, "stand")
            self._solo.shuffle_if_due()
        if self.bets:
            self._kind, self._view = "bet", self._solo.between_rounds()
        else:
            self._deal(self._solo, units=1)
        return observe(self._view), self._info()

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """An action that is masked out stands, or makes the first bet, and sets `illegal`."""
        solo = self._solo
        if solo is None or self._kind == "over":
            raise gymnasium.error.ResetNeeded("The round is over. Call reset() for the next.")
        action = int(action)
        if not 0 <= action < len(MOVES) + len(self.bets):
            raise ValueError(f"{action} is not an action of {self.action_space}.")
        net = 0
        if self._kind == "bet":
            legal = action >= len(MOVES)
            units = self.bets[action - len(MOVES) if legal else 0]
            if units:
                self._deal(solo, units)
            else:
                solo.sit_out(self._stand_in)
                self._kind, self._view = "over", solo.between_rounds()
        else:
            legal = action < len(MOVES) and MOVES[action] in self._view.moves
            if self._kind != "settle":
                self._answer(solo, MOVES[action] if legal else "stand")
        if self._kind == "settle":
            self._kind, net = "over", solo.settle()
        unit = TENTHS_PER_CHIP * (self.rules.min_bet if self.rules.betting else 1)
        return observe(self._view), net / unit, self._kind == "over", False, self._info(not legal)

    def action_masks(self) -> NDArray[np.bool_]:
        """The actions on offer, as Stable-Baselines3's maskable learner asks for them."""
        return action_mask(self._view, len(self.bets)).astype(bool)

    def render(self) -> Any:
        """With `render_mode="ansi"`, the hand and the dealer's cards in a line."""
        if self.render_mode != "ansi":
            return None
        view = self._view
        if not view.cards:
            return f"No cards. The true count is {view.true_count:+.1f}."
        return f"{' '.join(view.cards)} ({view.total}) against {' '.join(view.dealer.cards)}"

    def _deal(self, solo: Solo, units: int) -> None:
        solo.deal(units * self.rules.min_bet if self.rules.betting else 0)
        self._play_on(solo)

    def _answer(self, solo: Solo, move: str) -> None:
        if self._kind == "surrender":
            solo.answer("yes" if move == "surrender" else "no")
            self._play_on(solo)
        if self._kind == "move":
            solo.answer(move)
            self._play_on(solo)

    def _play_on(self, solo: Solo) -> None:
        while (question := solo.ask()) and question[0] == "insurance":
            solo.answer("no")
        # A round that is over at the deal still takes a step, which is what pays the reward.
        self._kind, self._view = question or ("settle", solo.view(("stand",)))
        if self._kind == "surrender":
            self._view = replace(self._view, moves=_moves_of(self._view))

    def _info(self, illegal: bool = False) -> dict[str, Any]:
        mask = action_mask(self._view, len(self.bets))
        return {"action_mask": mask, "view": self._view, "illegal": illegal}


def _checked_bets(bets: Sequence[int], rules: Rules) -> tuple[int, ...]:
    most = (rules.max_bet or MAX_CHIPS) // rules.min_bet
    if len(bets) and not rules.betting:
        raise ValueError("These rules have no betting, so leave out `bets`.")
    if not all(units == int(units) and 0 <= units <= most for units in bets):
        raise ValueError(f"Each bet is a whole number of table minimums, from 0 to {most}.")
    return tuple(map(int, bets))


def _observation_space(rules: Rules, most_bet: int) -> gymnasium.spaces.Box:
    most = {"total": 30, "upcard": 11, "cards": 21, "hands": 4, "bet": 2 * max(most_bet, 1)}
    most |= {"true_count": _MAX_TRUE_COUNT}
    # A round that empties the shoe may see some cards of a new deck too.
    most |= zip(FIELDS[-10:], full_shoe(rules.decks + 1), strict=True)
    high = np.array([most.get(field, 1) for field in FIELDS], np.float32)
    low = np.where(np.array(FIELDS) == "true_count", -high, 0).astype(np.float32)
    return gymnasium.spaces.Box(low, high)


gymnasium.register("Upcard-v0", entry_point="upcard_client.gym:UpcardEnv")
