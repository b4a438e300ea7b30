"""Working out index plays.

The kernel plays basic strategy, and at each decision tries every move on the same cards. What one
move gains on another is nearly a straight line in the count. So a line is fitted around each count,
and the cell changes where the best move does.
"""

import dataclasses
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from upcard_client.lab.counting.analysis import bets_in_chips, by_count
from upcard_client.lab.counting.ramps import fit_ramp
from upcard_client.lab.kernel import compiled
from upcard_client.lab.kernel.batches import KernelRun, batches
from upcard_client.lab.kernel.compiled import Array
from upcard_client.lab.kernel.records import COUNTS, STUDY
from upcard_client.lab.kernel.tables import game_for, hand_states
from upcard_client.study.coach.chart import LETTERS, NUMBERS, UP_CARDS, Row, Spot, first_on_offer
from upcard_client.study.coach.shoe import MOVES
from upcard_client.study.plans.counts import CountingSystem
from upcard_client.study.plans.plan import Plan, Steps
from upcard_client.study.plans.player import PlanPlayer
from upcard_protocol.rules import INSURANCE_PAYS, Rules

_ROWS = (
    *(Row("hard", total) for total in range(7, 18)),
    *(Row("soft", total) for total in range(13, 21)),
    *(Row("pair", value) for value in NUMBERS["pair"]),
)
"""The rows in which a count can change the best move."""
_SUMS = ("hands", "winnings", "aces", "naturals", "tally")
_COUNTS = np.array(COUNTS)
_RARE = 0.005
"""No index is looked for among this share of a cell's hands at either end: they are too few."""
_SLIGHT = 0.001
"""A play is left out if it has less than this share of the gain of all."""


@dataclass(frozen=True)
class IndexPlay:
    """A cell that changes with the count."""

    spot: Spot
    steps: Steps[str]
    gain: float
    """What it gains over basic strategy, in table minimums for each round dealt."""


@dataclass(frozen=True)
class Indices:
    """When to insure, and the plays, most valuable first."""

    rounds: int
    insure: int | None
    insurance_gain: float
    plays: tuple[IndexPlay, ...]

    def plan(self, system: CountingSystem) -> Plan:
        """Basic strategy with these indices, at the minimum bet."""
        plays = {play.spot: play.steps for play in self.plays}
        return Plan(count=system, insure=self.insure, plays=plays)


class IndexStudy:
    """What each move wins at each count, for one count and one set of rules."""

    def __init__(self, rules: Rules, system: CountingSystem) -> None:
        self._rules, self._plan = rules, Plan(count=system)
        self._groups: dict[tuple[Row, tuple[str, ...]], int] = {}
        """A group is the hands of one row that have the same moves to try."""
        self._question = np.zeros(1, STUDY)[0]
        self._sums = {name: self._question[name].astype(np.int64) for name in _SUMS}
        everywhere = {(row, up): Steps((0,), ("S",)) for row in _ROWS for up in UP_CARDS}
        player = PlanPlayer(dataclasses.replace(self._plan, plays=everywhere))
        _, decisions = hand_states(rules)
        for up, state, view in decisions:
            if not view.hand.from_split and (spot := player.play_for(view)):
                tries = tuple(move for move in view.moves if _worth_trying(move, spot[0]))
                group = self._groups.setdefault((spot[0], tries), len(self._groups) + 1)
                self._question["groups"][up, state] = group
                self._question["tries"][group] = [move in tries for move in MOVES]

    @property
    def rounds(self) -> int:
        return int(self._sums["tally"][:, 0].sum())

    def play(self, run: KernelRun) -> Iterator[int]:
        """Play the rounds, and after each batch give how many are done."""
        game = game_for(self._rules, self._plan)
        for study in batches(game, run, compiled.explore, self._question):
            # In one step, so that Ctrl-C cannot leave half a batch in the sums.
            self._sums = {name: sums + study[name] for name, sums in self._sums.items()}
            yield self.rounds

    def indices(self, spread: float, top: int | None = None) -> Indices:
        """The indices so far. Their gains are for the best ramp of this spread."""
        rules, counts = self._rules, by_count(self._sums["tally"])
        bets = bets_in_chips(rules, fit_ramp(rules, self._plan, counts, spread), counts)
        # The count at a decision stands in for the one at its bet.
        weights = np.interp(_COUNTS, list(bets), list(bets.values())) / self.rounds
        weights /= rules.min_bet if rules.betting else 1
        basic = self._plan.chart.completed(rules)
        found = (self._play((row, up), basic[row, up], weights) for row in _ROWS for up in UP_CARDS)
        plays = sorted(filter(None, found), key=lambda play: -play.gain)
        least = _SLIGHT * sum(play.gain for play in plays)
        kept = tuple(play for play in plays if play.gain > least)[:top]
        return Indices(self.rounds, *self._insurance(weights), kept)

    def _insurance(self, weights: Array) -> tuple[int | None, float]:
        aces, naturals = self._sums["aces"], self._sums["naturals"]
        if not (self._rules.offers_insurance and aces.any()):
            return None, 0.0
        gains = _smoothed((INSURANCE_PAYS * naturals - (aces - naturals)) / 2, aces)
        common = _common_counts(aces)
        if gains[common[-1]] <= 0:
            return None, 0.0
        first = max((at + 1 for at in common if gains[at] <= 0), default=common[0])
        return COUNTS[first], float((gains * aces * weights)[first:].sum())

    def _play(self, spot: Spot, basic: str, weights: Array) -> IndexPlay | None:
        row, up = spot
        groups = {
            tries: (self._sums["hands"][group, up], self._sums["winnings"][group, up] / 10)
            for (each, tries), group in self._groups.items()
            if each == row and self._sums["hands"][group, up].any()
        }
        if not groups:
            return None
        gains = _gains(groups)
        common = _common_counts(sum(hands for hands, _ in groups.values()))
        cells = {COUNTS[at]: _best_cell(row, gains, at, basic) for at in common}
        steps = Steps.where_changing(cells)
        # If the best move flips back and forth, the moves are too close for an index.
        if not 1 < len(steps.values) == len(set(steps.values)):
            return None
        gain = 0.0
        for tries, (hands, _) in groups.items():
            usual = first_on_offer(basic, tries)
            for at in np.flatnonzero(hands):
                move = first_on_offer(steps.at(COUNTS[at]), tries)
                if move != usual:
                    gain += gains[move, usual][at] * hands[at] * weights[at]
        return IndexPlay(spot, steps, float(gain))


def _worth_trying(move: str, row: Row) -> bool:
    total = row.by_total
    if move == "double":
        return total.kind == "soft" or 7 <= total.number <= 12
    if move == "surrender":
        return total.kind == "hard" and 12 <= total.number <= 17
    return True


def _gains(groups: dict[tuple[str, ...], tuple[Array, Array]]) -> dict[tuple[str, str], Array]:
    """What one move gains on another at each count, in the hands that may make both."""
    gains: dict[tuple[str, str], Array] = {}
    for one, other in itertools.combinations(range(len(MOVES)), 2):
        both = [sums for tries, sums in groups.items() if {MOVES[one], MOVES[other]} <= set(tries)]
        if both:
            total = sum(winnings[:, one] - winnings[:, other] for _, winnings in both)
            gain = _smoothed(total, sum(hands for hands, _ in both))
            gains[MOVES[one], MOVES[other]], gains[MOVES[other], MOVES[one]] = gain, -gain
    return gains


def _best_cell(row: Row, gains: dict[tuple[str, str], Array], at: int, basic: str) -> str:
    """The best move, and the better of hit and stand for when it is not on offer."""
    plain = "hit" if gains["hit", "stand"][at] > 0 else "stand"
    ahead = {move: gain[at] for (move, other), gain in gains.items() if other == plain}
    best = max(ahead, key=ahead.__getitem__)
    if best in ("hit", "stand") or ahead[best] <= 0:
        return LETTERS[plain]
    if row.kind != "pair":
        return LETTERS[best] + LETTERS[plain].lower()
    # A pair is too seldom kept from its best move for the fallback to be worth an index.
    split = "p" if best == "surrender" and "P" in basic.upper() else ""
    return LETTERS[best] + split + basic[-1].lower()


def _common_counts(hands: Array) -> range:
    """The positions in `COUNTS` of all but the rarest counts."""
    low, high = np.searchsorted(np.cumsum(hands) / hands.sum(), [_RARE, 1 - _RARE])
    return range(low, high + 1)


def _smoothed(totals: Array, hands: Array) -> Array:
    """The mean at each count, read off a line that is fitted to the counts around it."""
    mean = np.average(_COUNTS, weights=hands)
    width = max(float(np.sqrt(np.average((_COUNTS - mean) ** 2, weights=hands))), 1.0)
    met = hands > 0  # most counts never come up, and add nothing
    hands, totals, away = hands[met], totals[met], _COUNTS[met] - _COUNTS[:, None]
    near = np.exp(-((away / width) ** 2) / 2)
    mass, first, second = ((near * away**power) @ hands for power in range(3))
    level, tilt = near @ totals, (near * away) @ totals
    spread = mass * second - first**2
    # Where the hands are all at one count there is no line, and their mean must do.
    flat = np.divide(level, mass, out=np.zeros(len(COUNTS)), where=mass > 0)
    return np.divide(second * level - first * tilt, spread, out=flat, where=spread > 1)
