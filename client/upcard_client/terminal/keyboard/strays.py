"""Tells the keys that were meant for an earlier question, and so must not answer this one."""

import time

from upcard_protocol.view import Question

DOUBLE_PRESS_SECONDS = 0.3
REACTION_SECONDS = 0.6
"""How long a person goes on answering a question after it has gone."""
TOO_LATE = "The question changed just as you answered. Answer again."


class StrayKeys:
    """A front end calls `pressed`, `shown` and `answered`, and checks `is_double` and `is_late`."""

    def __init__(self) -> None:
        self.question: Question | None = None
        """The question that is on show, until it is answered."""
        self.is_double = False
        """Whether the latest key repeats the one before: pressed twice, or held down."""
        self._last_key: str | None = None
        self._doubles_until = self._late_until = 0.0

    @property
    def is_late(self) -> bool:
        """Whether an answer that came now may have been meant for an earlier question."""
        return time.monotonic() < self._late_until

    def pressed(self, key: str) -> None:
        """Note a key. Digits and arrows are meant to be repeated."""
        now, acts = time.monotonic(), key == "enter" or (len(key) == 1 and key.isalpha())
        self.is_double = acts and key == self._last_key and now < self._doubles_until
        self._last_key, self._doubles_until = key, now + DOUBLE_PRESS_SECONDS

    def forget_key(self) -> None:
        """Take the next key as a new one, whatever it is."""
        self._last_key = None

    def interrupted(self) -> None:
        """Refuse answers for a moment, since one that was begun too early may be on its way."""
        self._late_until = time.monotonic() + REACTION_SECONDS

    def shown(self, question: Question | None) -> None:
        """Note the question that the player can now see."""
        if self.question and question != self.question:
            self.interrupted()
        self.question = question

    def answered(self) -> None:
        """Note that the question was answered, so that the next one is not an interruption."""
        self.question = None
