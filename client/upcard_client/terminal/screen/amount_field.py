"""A bet, or any other whole number, while it is being typed."""

from upcard_protocol.view import Question

_MAX_LETTERS = 13
_STEPS = {"up": 1, "right": 1, "down": -1, "left": -1}


class AmountField:
    """A field that shows the usual amount until something is typed over it."""

    def __init__(self) -> None:
        self._typed = ""

    def text(self, question: Question, usual: int | None) -> str:
        """What is on show, and what Enter would answer."""
        return self._typed or str(_within(question, usual or 0))

    def clear(self) -> None:
        """Go back to the usual amount."""
        self._typed = ""

    def paste(self, text: str) -> None:
        """Take pasted text as if it had been typed afresh."""
        self._typed = text[:_MAX_LETTERS]

    def press(self, key: str, question: Question, usual: int | None) -> bool:
        """Edit the amount. False if the key is no part of a number."""
        if key in _STEPS:
            now, step = self.text(question, usual), _STEPS[key] * (question.least or 1)
            self._typed = str(_within(question, int(now) + step if now.isdecimal() else 0))
        elif key in ("backspace", "escape"):
            self._typed = self._typed[:-1] if key == "backspace" else ""
        elif len(key) == 1 and (key in "0123456789.,-" or not key.isascii() or key in "&\"'(_"):
            # What may have been meant as a digit, a point or a sign is kept, so that Enter
            # refuses it: 2.5 must not be taken for 25, nor a French keyboard's 25 for the usual.
            self._typed = (self._typed + key)[:_MAX_LETTERS]
            return key in "0123456789.,-"
        else:
            return False
        return True


def _within(question: Question, amount: int) -> int:
    return max(amount if question.most is None else min(amount, question.most), question.least or 0)
