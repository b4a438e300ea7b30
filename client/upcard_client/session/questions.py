"""A question as a person meets it: its words, and the keys or the number that answer it."""

import re
import unicodedata
from typing import NamedTuple

from upcard_client.output.wording import ANSWER_KEYS
from upcard_protocol.refusals import MAX_BET, Code, Refusal, checked_bet
from upcard_protocol.rules import Rules
from upcard_protocol.view import Question, SeatView

_SPARE_KEYS = "123456789fjzdhnprsy"
"""The keys that an unknown option may get, since they do nothing else at a table."""


class KeyedOption(NamedTuple):
    """A question's option, with its key and label. `key` is empty if every key is taken."""

    key: str
    option: str
    label: str


def choices(question: Question) -> list[KeyedOption]:
    """The options. One that we do not know gets its initial for a key, or else a digit."""
    usual = {ANSWER_KEYS.get(option) for option in question.options}
    spare = [key for key in _SPARE_KEYS if key not in usual]
    found = []
    for option, label in zip(question.options, question.labels or question.options, strict=True):
        key = ANSWER_KEYS.get(option, "")
        if spare and not key:
            initial = label[:1].lower()
            key = spare.pop(spare.index(initial) if initial in spare else 0)
        found.append(KeyedOption(key, option, label))
    return found


def takes_number(question: Question) -> bool:
    return question.kind == "bet" or question.least is not None


def check_choice(choice: str | int, question: Question, seat: SeatView, rules: Rules) -> None:
    """Raise the `Refusal` that the server would send for this answer, without asking it."""
    if choice in question.options:
        return
    if question.kind == "bet" and rules.known:
        checked_bet(choice, rules, seat.chips)
    elif takes_number(question):
        least, most = question.least or 0, MAX_BET if question.most is None else question.most
        if type(choice) is not int or not least <= choice <= most:
            raise Refusal(Code.BAD_BET, f"Give a whole number from {least} to {most}.")
    else:
        offered = ", ".join(question.options)
        raise Refusal(Code.NOT_ON_OFFER, f"{choice!r} is not on offer. Choose from: {offered}.")


def number_from(text: str) -> int | None:
    """The whole number that was typed, in the digits of any script."""
    plain = unicodedata.normalize("NFKC", text).strip()
    # The normal form would also make digits of a superscript, and 5² is not 52.
    if any(letter.isnumeric() and not letter.isdecimal() for letter in text):
        return None
    return int(plain) if re.fullmatch(r"[+-]?\d{1,30}", plain) else None
