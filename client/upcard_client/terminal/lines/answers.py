"""Line mode's questions, and what may be typed in answer."""

from upcard_client.output.wording import MOVE_KEYS, unrecognized
from upcard_client.session.questions import choices, number_from, takes_number
from upcard_client.session.race import all_in_words
from upcard_client.terminal.keyboard.layouts import latin_keys, layout_advice
from upcard_protocol.rules import GAMES, Rules
from upcard_protocol.view import YES_OR_NO, Question, SeatView

QUIT = ("q", "quit")
HELP = ("?", "help", "/", "/help")
YES = ("y", "yes")
_ALL_IN = ("a", "all", "all in")

_MOVES = {move: move for move in MOVE_KEYS} | {key: move for move, key in MOVE_KEYS.items()}
_MOVES["stay"] = "stand"


class BadAnswer(ValueError):
    """What was typed does not answer the question. The message is for the player."""


def key_lines(rules: Rules) -> list[str]:
    moves = rules.moves if rules.game in GAMES else ()
    lines = ["Keyboard actions:", *(f"  {MOVE_KEYS[move]}  {move}" for move in moves)]
    return [*lines, "  ?  help, chat and the coach", "  q  quit"]


def prompt_for(question: Question, seat: SeatView, last_bet: int | None, in_race: bool) -> str:
    """The prompt for any question, unless it is a move that the game has its own prompt for."""
    if question.kind == "bet":
        again = f"Enter for {last_bet}, " if last_bet else ""
        most = f"a for {all_in_words(question, seat)}, " if in_race else ""
        limits = f"{_range_of(question)} ({again}{most}q to quit)"
        return f":bet :> You have {seat.chips} chips. Bet {limits}: "
    if question.options == YES_OR_NO:
        return f":ask :> {question.prompt} (y/n) "
    offers = [f"{key} = {label}" if key else label for key, _, label in choices(question)]
    if takes_number(question):
        offers = [_range_of(question), *(choice.label for choice in choices(question))]
    return f":ask :> {question.prompt} ({', '.join(offers)}) "


def parse_answer(typed: str, question: Question, last_bet: int | None, in_race: bool) -> str | int:
    """The choice that a typed line stands for. The table's limits are checked elsewhere."""
    if takes_number(question) and (number := number_from(typed)) is not None:
        return number
    word = latin_keys(typed)
    for key, option, label in choices(question):
        if word and word in (key, latin_keys(option), latin_keys(label)):
            return option
    advice = layout_advice(typed[:1].lower())
    cause = f" ({advice})" if advice else ""
    if question.kind == "bet":
        if in_race and word in _ALL_IN and question.most:
            return question.most
        if typed:
            problem = f"That is not a whole number: {typed}. Type how many chips to bet."
            raise BadAnswer(problem + cause)
        if last_bet is None:
            raise BadAnswer("There is no last bet to repeat. Type how many chips to bet.")
        return last_bet
    move = _MOVES.get(word) if question.kind == "move" else None
    if move and move in question.options:
        return move
    if move:
        raise BadAnswer(f"You cannot {move} now. You may {' or '.join(question.options)}.")
    if not question.options:
        raise BadAnswer(f"Type a whole number: {_range_of(question)}.")
    raise BadAnswer(unrecognized(typed) + cause)


def _range_of(question: Question) -> str:
    least = question.least or 0
    return f"{least} or more" if question.most is None else f"{least} to {question.most}"
