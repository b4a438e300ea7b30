"""A strategy as its author writes it, and as a table uses it."""

import reprlib
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from types import CodeType, FrameType
from typing import Any

from upcard_protocol.refusals import Code, Refusal, checked_bet
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View
from upcard_protocol.view import QuestionKind


def minimum_bet(view: View) -> int:
    """The table's minimum."""
    return view.rules.min_bet


def never(_view: View) -> bool:
    """No insurance."""
    return False


def _is_whole(number: Any) -> bool:
    """Such as 10.0, or one of numpy's integers."""
    return isinstance(number, Real) and not isinstance(number, bool) and number % 1 == 0


@dataclass(frozen=True)
class Playbook:
    """A strategy's functions. They may be anybody's code, so `decide` checks what they return."""

    move: Callable[[View], Any]
    bet: Callable[[View], Any] = minimum_bet
    insure: Callable[[View], Any] = never
    prepare: Callable[[Rules], object] = lambda _rules: None
    """Slow work for a rule set, which is best done before the clock starts."""
    filename: str | None = None

    def decide(self, kind: QuestionKind, view: View) -> str | int:
        """Answer any question. Raises `Refusal` for an illegal one, or what the code raises."""
        if kind == "move":
            move = self.move(view)
            if isinstance(move, str) and move in view.moves:
                # The table's own string, should this be a subclass such as an enum's member.
                return move if type(move) is str else view.moves[view.moves.index(move)]
            offered = ", ".join(view.moves)
            given = "None (is a `return` missing?)" if move is None else reprlib.repr(move)
            raise Refusal(Code.NOT_ON_OFFER, f"{given} is not on offer, only {offered}.")
        if kind == "bet":
            bet = self.bet(view)
            if type(bet) is not int and _is_whole(bet):
                bet = int(bet)
            try:
                return checked_bet(bet, view.rules, view.chips)
            except Refusal as refusal:
                raise Refusal(refusal.code, f"cannot bet {reprlib.repr(bet)}. {refusal}") from None
        if kind == "insurance":
            wanted = self.insure(view)
            return "yes" if wanted and wanted != "no" else "no"
        return view.moves[0]  # yes to a rebuy or a rematch

    def describe_fault(
        self, kind: QuestionKind, error: BaseException, ask_again: View | None = None
    ) -> str:
        """What went wrong in `decide`, with the file and line of the strategy's code.

        An illegal answer is placed at its function. Given the view, the function is called once
        more to find the very `return`, which suits only a strategy that has finished playing.
        """
        filename = self.filename or "the strategy"
        if not isinstance(error, Refusal):
            return describe_error(error, filename)
        name = {"move": "move", "bet": "bet"}.get(kind, "insure")
        code = getattr(getattr(self, name), "__code__", None)
        if code is None or code.co_filename != filename:
            return f"{filename}: {name}(): {error}"
        line = ask_again and self._line_returning(kind, ask_again, code, error)
        return f"{filename}, line {line or code.co_firstlineno}: {name}(): {error}"

    def _line_returning(
        self, kind: QuestionKind, view: View, code: CodeType, refusal: Refusal
    ) -> int | None:
        lines = []

        def note(frame: FrameType, event: str, _value: object) -> None:
            if event == "return" and frame.f_code is code:
                lines.append(frame.f_lineno)

        before = sys.getprofile()
        sys.setprofile(note)
        try:
            self.decide(kind, view)
        except (Exception, SystemExit) as again:
            if lines and again.args == refusal.args:
                return lines[-1]
        finally:
            sys.setprofile(before)
        return None


FALLBACK = Playbook(move=lambda _view: "stand")
"""What a bot does when its own strategy fails."""


def describe_error(error: BaseException, filename: str) -> str:
    """An exception in one line, placed at the last line of this file that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == filename]
    detail = str(error)
    if isinstance(error, SyntaxError) and not lines:
        lines, detail = [error.lineno], error.msg
    if isinstance(error, EOFError):
        detail += " (a bot has no keyboard, so it cannot use input)"
    place = f"{filename}, line {lines[-1]}" if lines else filename
    return f"{place}: {type(error).__name__}: {detail}".removesuffix(": ")
