"""What to ask next. FSRS says when each item is due; weight and recent misses decide among them."""

import statistics
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from random import Random
from typing import Literal

from fsrs import Card, Rating, Scheduler, State

from upcard_client.storage.attempts import Attempt

Mastery = Literal["known", "shaky", "missed", "new"]

QUESTIONS_BEFORE_A_RETRY = 4
"""A missed item comes back after this many others, and once right, after five times as many."""
_QUESTIONS_TO_EACH_FRESH_ONE = 3
_MIN_SLOW_SECONDS = 3.0
_SLOW_OVER_USUAL = 2.0
_USUAL_SECONDS_AT_FIRST = 2.0
_RECALL_OF_A_KNOWN_ITEM = 0.8


class Schedule:
    """One drill's items as the learner knows them. It follows from their attempts alone."""

    def __init__(self, attempts: Iterable[Attempt] = ()) -> None:
        self._fsrs = Scheduler(enable_fuzzing=False)
        self._cards: dict[str, Card] = {}
        self._history: defaultdict[str, deque[Attempt]] = defaultdict(lambda: deque(maxlen=4))
        self._ratings: dict[str, Rating] = {}
        """How each item went when it was last reviewed."""
        self._times = deque([_USUAL_SECONDS_AT_FIRST], maxlen=40)
        self._after_a_miss = False
        self._asked = 0
        self._asked_at: dict[str, int] = {}
        for attempt in attempts:
            self.learn(attempt)
        self._asked, self._asked_at = 0, {}

    def learn(self, attempt: Attempt) -> None:
        """Take in an answer."""
        item = attempt.item
        self._history[item].append(attempt)
        if attempt.seconds is None and attempt.right:
            return  # a table deals some hands far more often than they need reviewing
        rating = self._ratings[item] = self._rating(attempt)
        when = datetime.fromtimestamp(attempt.time, UTC)
        card = self._cards.get(item) or Card(card_id=len(self._cards), due=when)
        when = max(when, card.last_review or when)  # the clock may have been put back
        self._cards[item], _ = self._fsrs.review_card(card, rating, when)
        if attempt.seconds is not None:
            self._asked += 1
            self._asked_at[item] = self._asked

    def next_item(self, weights: Mapping[str, float], now: float, rng: Random) -> str:
        """A recent miss if one is ready, else an item that is due or new, else the least secure."""
        moment = datetime.fromtimestamp(now, UTC)
        rest = min(QUESTIONS_BEFORE_A_RETRY, len(weights) - 1)
        retries: dict[str, float] = {}
        due: dict[str, float] = {}
        others: dict[str, float] = {}
        for item, weight in weights.items():
            card, since = self._cards.get(item), self._questions_since(item)
            if since < rest:
                continue
            if card is None:
                due[item] = weight
            elif self._is_ready_to_retry(item, since):
                retries[item] = weight
            elif card.due <= moment:
                due[item] = weight * (card.difficulty or 1)
            else:
                others[item] = weight / (card.stability or 1)
        # Somebody who keeps missing a few items must not be asked those and nothing else.
        moving_on = self._asked % _QUESTIONS_TO_EACH_FRESH_ONE == _QUESTIONS_TO_EACH_FRESH_ONE - 1
        pool = (due if moving_on else retries) or retries or due or others
        return rng.choices(list(pool), list(pool.values()))[0]

    def mastery(self, item: str, now: float) -> Mastery:
        """How well an item is known. A right answer at a table says too little to count."""
        card = self._cards.get(item)
        if card is None:
            return "new"
        if self._ratings[item] == Rating.Again:
            return "missed"
        recall = self._fsrs.get_card_retrievability(card, datetime.fromtimestamp(now, UTC))
        settled = card.state == State.Review or all(one.right for one in self._history[item])
        known = settled and self._ratings[item] != Rating.Hard and recall >= _RECALL_OF_A_KNOWN_ITEM
        return "known" if known else "shaky"

    def is_due(self, item: str, now: float) -> bool:
        """Whether an item has been met, and its time has come round again."""
        return item in self._cards and self._cards[item].due.timestamp() <= now

    def present_mistakes(self, item: str) -> dict[str, float]:
        """Each wrong answer's share of the last four; none once the last two were right."""
        recent = list(self._history.get(item, ()))
        if all(attempt.right for attempt in recent[-2:]):
            return {}
        wrong = [attempt.answer for attempt in recent if not attempt.right]
        return {answer: wrong.count(answer) / len(recent) for answer in wrong}

    def _questions_since(self, item: str) -> float:
        return self._asked - self._asked_at[item] if item in self._asked_at else float("inf")

    def _is_ready_to_retry(self, item: str, since: float) -> bool:
        """FSRS's first steps are in minutes, which is too long to wait in a quick drill."""
        if self._ratings[item] == Rating.Again:
            return True
        return since >= 5 * QUESTIONS_BEFORE_A_RETRY and bool(self.present_mistakes(item))

    def _rating(self, attempt: Attempt) -> Rating:
        seconds = attempt.seconds
        if seconds is None:
            return Rating.Again
        usual = statistics.median(self._times)
        # After a miss, the time also went on reading why.
        timed, self._after_a_miss = not self._after_a_miss, not attempt.right
        if not attempt.right:
            return Rating.Again
        if timed:
            self._times.append(seconds)
        if timed and seconds > max(_MIN_SLOW_SECONDS, _SLOW_OVER_USUAL * usual):
            return Rating.Hard
        at_first_sight = attempt.item not in self._cards and seconds <= _MIN_SLOW_SECONDS
        return Rating.Easy if at_first_sight else Rating.Good
