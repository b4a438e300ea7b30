"""The reasons for which a server refuses a command or says goodbye."""

from enum import StrEnum, auto

from upcard_protocol.chips import Chips
from upcard_protocol.rules import Rules

MAX_BET = 10**12
"""Even with no table limit: it keeps every balance exact in a float and within 64 bits."""

NOTHING_ASKED = "The table is not asking you anything just now."


class Code(StrEnum):
    """The `code` of a `Refused` or a `Goodbye`."""

    MALFORMED = auto()
    UNEXPECTED = auto()
    BAD_NAME = auto()
    NAME_TAKEN = auto()
    BAD_PASSWORD = auto()
    FORBIDDEN = auto()
    NOT_FOUND = auto()
    SEAT_TAKEN = auto()
    NOT_ASKED = auto()
    STALE = auto()
    NOT_ON_OFFER = auto()
    BAD_BET = auto()
    PAUSED = auto()
    LIMIT = auto()
    LEFT = auto()
    REPLACED = auto()
    REMOVED = auto()
    CLOSED = auto()
    MOVED = auto()


class Refusal(Exception):
    """Raised by the check that turns a command down, before anything has changed."""

    def __init__(self, code: Code, message: str, claimable: bool = False) -> None:
        super().__init__(message)
        self.code = code
        self.claimable = claimable


def checked_bet(amount: object, rules: Rules, chips: Chips) -> int:
    """The bet, if this player may place it. Clients use the same check to explain it sooner."""
    most = rules.max_bet or MAX_BET
    if type(amount) is not int:
        problem = "A bet is a whole number of chips."
    elif amount <= 0:
        problem = "A bet must be more than 0."
    elif amount < rules.min_bet:
        problem = f"The minimum bet here is {rules.min_bet}."
    elif amount > chips:
        problem = f"You have only {chips} chips."
    elif amount > most:
        problem = f"The maximum bet here is {most}."
    else:
        return amount
    raise Refusal(Code.BAD_BET, problem)
