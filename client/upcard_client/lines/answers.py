"""Line mode's questions, and what may be typed in answer."""

import re

from upcard_client.wording import MOVE_KEYS, unrecognized
from upcard_protocol.chips import half_of
from upcard_protocol.rules import Rules
from upcard_protocol.view import Question, SeatView

QUIT = ("q", "quit")
HELP = ("?", "help", "/help")
YES_AND_NO = {"y": "yes", "yes": "yes", "n": "no", "no": "no"}

_MOVES = {move: move for move in MOVE_KEYS} | {key: move for move, key in MOVE_KEYS.items()}
_MOVES["stay"] = "stand"


class BadAnswer(ValueError):
    """What was typed does not answer the question. The message is for the player."""


def key_lines(rules: Rules) -> list[str]:
    """The keys that can be of use under these rules."""
    lines = ["Keyboard actions:", *(f"  {MOVE_KEYS[move]}  {move}" for move in rules.moves)]
    return [*lines, "  ?  help, chat and the coach", "  q  quit"]


def prompt_for(question: Question, seat: SeatView, rules: Rules, last_bet: int | None) -> str:
    """The prompt for any question but a move, whose prompt depends on the game."""
    match question.kind:
        case "bet":
            most = rules.most_bet(seat.chips)
            again = f"Enter for {last_bet}, " if last_bet else ""
            limits = f"{rules.min_bet} to {most} ({again}q to quit)"
            return f":bet :> You have {seat.chips} chips. Bet {limits}: "
        case "insurance":
            return f":ask :> Insurance, for {half_of(seat.hands[0].bet)} chips? (y/n) "
        case "rebuy":
            return f":ask :> You are out of chips. Rebuy for {rules.starting_chips}? (y/n) "
        case _:
            return ":ask :> Play a rematch? (y/n) "


def parse_answer(typed: str, question: Question, last_bet: int | None) -> str | int:
    """The choice that a typed line stands for. The table's limits are checked elsewhere."""
    if question.kind == "bet":
        return _parse_bet(typed, last_bet)
    choice = (_MOVES if question.kind == "move" else YES_AND_NO).get(typed.lower())
    if choice is None:
        raise BadAnswer(unrecognized(typed))
    if choice not in question.options:
        raise BadAnswer(f"You cannot {choice} now. You may {' or '.join(question.options)}.")
    return choice


def _parse_bet(typed: str, last_bet: int | None) -> int:
    if re.fullmatch(r"[+-]?\d{1,30}", typed):
        return int(typed)
    if typed:
        raise BadAnswer(f"That is not a whole number: {typed}. Type how many chips to bet.")
    if last_bet is None:
        raise BadAnswer("There is no last bet to repeat. Type how many chips to bet.")
    return last_bet
