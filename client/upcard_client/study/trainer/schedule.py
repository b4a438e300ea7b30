"""What to ask next. An item falls due after so many calendar days, and weights break ties."""

import statistics
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from random import Random
from typing import Literal

from upcard_client.storage.attempts import PracticeAttempt

Mastery = Literal["known", "shaky", "missed", "new"]
_Grade = Literal["missed", "slow", "right"]

QUESTIONS_BEFORE_A_RETRY = 4
"""A missed item comes back after this many others, and once right, after five times as many."""
_QUESTIONS_TO_EACH_FRESH_ONE = 3
_MIN_SLOW_SECONDS = 3.0
_SLOW_OVER_USUAL = 2.0
_USUAL_SECONDS_AT_FIRST = 2.0
_DAYS_IF_KNOWN_AT_ONCE = 7
_INTERVALS_BEFORE_FADING = 3


@dataclass
class _Memory:
    """When an item was last reviewed, how that went, and how many days it can now be left."""

    day: int
    grade: _Grade = "right"
    interval: int = _DAYS_IF_KNOWN_AT_ONCE
    misses: int = 0

    def review(self, day: int, grade: _Grade) -> None:
        days_since = max(day - self.day, 0)  # the clock may have been put back
        if grade == "missed":
            self.interval = 0
            self.misses += 1
        elif grade == "slow":
            self.interval = max(self.interval // 4, 1)
        else:
            # On the due day this trebles the interval. Repeats within one day add nothing.
            self.interval = max(self.interval + 2 * days_since, 1)
        self.day, self.grade = self.day + days_since, grade


def _day_of(time: float) -> int:
    """The number of the local calendar day."""
    return date.fromtimestamp(time).toordinal()


class Schedule:
    """One drill's items as the learner knows them. It follows from their attempts alone."""

    def __init__(self, attempts: Iterable[PracticeAttempt] = ()) -> None:
        self._memories: dict[str, _Memory] = {}
        self._history: dict[str, deque[PracticeAttempt]] = defaultdict(lambda: deque(maxlen=4))
        self._times = deque([_USUAL_SECONDS_AT_FIRST], maxlen=40)
        self._after_a_miss = False
        self._asked = 0
        self._asked_at: dict[str, int] = {}
        for attempt in attempts:
            self.learn(attempt)
        self._asked, self._asked_at = 0, {}

    def learn(self, attempt: PracticeAttempt) -> None:
        item, day = attempt.item, _day_of(attempt.time)
        self._history[item].append(attempt)
        if attempt.seconds is None and attempt.right:
            return  # a table deals some hands far more often than they need reviewing
        self._memories.setdefault(item, _Memory(day)).review(day, self._grade(attempt))
        if attempt.seconds is not None:
            self._asked += 1
            self._asked_at[item] = self._asked

    def next_item(self, weights: Mapping[str, float], now: float, rng: Random) -> str:
        """A recent miss if one is ready, else an item that is due or new, else the least secure."""
        rest, today = min(QUESTIONS_BEFORE_A_RETRY, len(weights) - 1), _day_of(now)
        retries: dict[str, float] = {}
        due: dict[str, float] = {}
        others: dict[str, float] = {}
        for item, weight in weights.items():
            memory, since = self._memories.get(item), self._questions_since(item)
            if since < rest:
                continue
            if memory is None:
                due[item] = weight
            elif memory.grade == "missed" or (
                since >= 5 * QUESTIONS_BEFORE_A_RETRY and self.present_mistakes(item)
            ):
                retries[item] = weight
            elif today >= memory.day + memory.interval:
                due[item] = weight * (1 + memory.misses)
            else:
                others[item] = weight / memory.interval
        # Somebody who keeps missing a few items must not be asked those and nothing else.
        moving_on = self._asked % _QUESTIONS_TO_EACH_FRESH_ONE == _QUESTIONS_TO_EACH_FRESH_ONE - 1
        pool = (due if moving_on else retries) or retries or due or others
        return rng.choices(list(pool), list(pool.values()))[0]

    def mastery(self, item: str, now: float) -> Mastery:
        """How well an item is known. A right answer at a table says too little to count."""
        memory = self._memories.get(item)
        if memory is None:
            return "new"
        if memory.grade == "missed":
            return "missed"
        faded = _day_of(now) > memory.day + _INTERVALS_BEFORE_FADING * memory.interval
        shaky = faded or memory.grade == "slow" or self.present_mistakes(item)
        return "shaky" if shaky else "known"

    def is_due(self, item: str, now: float) -> bool:
        """Whether an item has been met, and its day has come round again."""
        memory = self._memories.get(item)
        return memory is not None and _day_of(now) >= memory.day + memory.interval

    def present_mistakes(self, item: str) -> dict[str, float]:
        """Each wrong answer's share of the last four; none once the last two were right."""
        recent = list(self._history.get(item, ()))
        if all(attempt.right for attempt in recent[-2:]):
            return {}
        wrong = [attempt.answer for attempt in recent if not attempt.right]
        return {answer: wrong.count(answer) / len(recent) for answer in wrong}

    def _questions_since(self, item: str) -> float:
        return self._asked - self._asked_at[item] if item in self._asked_at else float("inf")

    def _grade(self, attempt: PracticeAttempt) -> _Grade:
        if attempt.seconds is None:
            return "missed"
        # After a miss, the time also went on reading why.
        timed, self._after_a_miss = not self._after_a_miss, not attempt.right
        if not attempt.right:
            return "missed"
        if not timed:
            return "right"
        limit = max(_MIN_SLOW_SECONDS, _SLOW_OVER_USUAL * statistics.median(self._times))
        self._times.append(attempt.seconds)
        return "slow" if attempt.seconds > limit else "right"
