"""A strategy as its author writes it, and as a table uses it."""

import contextlib
import sys
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from types import FrameType
from typing import Any, NamedTuple

from upcard_client.bots import error_hints
from upcard_client.bots.workspace import Workspace
from upcard_protocol.refusals import Code, Refusal, checked_bet
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View

SIT_OUT = 0
"""The bet that misses a round."""

FUNCTION_FOR = {"move": "move", "bet": "bet", "insurance": "insure", "surrender": "surrender_early"}
"""The kinds of question that a strategy answers, and the name of its function for each."""


class IllegalAnswer(Refusal):
    """A strategy's function returned something that the table would refuse."""

    place: tuple[str, int] | None = None
    """The file and line of the `return`, if the call was traced."""


class BotAnswer(NamedTuple):
    """What to tell the table. If the strategy failed, `fault` says how, and the choice is ours."""

    choice: str | int
    fault: str | None = None


def minimum_bet(view: View) -> int:
    return view.rules.min_bet


def never(_view: View) -> bool:
    return False


@dataclass(frozen=True)
class Bot:
    """A strategy's functions. They may be anybody's code, so `decide` checks what they return."""

    move: Callable[[View], Any]
    bet: Callable[[View], Any] = minimum_bet
    insure: Callable[[View], Any] = never
    surrender_early: Callable[[View], Any] = never
    prepare: Callable[[Rules], object] = lambda _rules: None
    """Slow work for a rule set, which is best done before the clock starts."""
    workspace: Workspace | None = None
    notices: tuple[str, ...] = ()
    """Warnings for its author, about slips that do not stop it from playing."""
    is_incomplete: Callable[[Rules], bool] = lambda _rules: False
    """Whether it is a chart with rows missing, so that its results are partly basic strategy's."""

    def in_workspace(self) -> contextlib.AbstractContextManager[None]:
        """The block in which to call a file's functions."""
        return self.workspace or contextlib.nullcontext()

    def decide(self, kind: str, view: View) -> str | int:
        """Answer any question. Raises `IllegalAnswer`, or whatever the strategy's code does."""
        try:
            return self._decide(kind, view)
        except FileNotFoundError as error:
            if not (self.workspace and self.workspace.move_to_command_folder_if_it_has(error)):
                raise
        return self._decide(kind, view)

    def _decide(self, kind: str, view: View) -> str | int:
        if kind == "move":
            move = self.move(view)
            if isinstance(move, str) and move in view.moves:
                # The table's own string, should this be a subclass such as an enum's member.
                return move if type(move) is str else view.moves[view.moves.index(move)]
            raise IllegalAnswer(Code.NOT_ON_OFFER, error_hints.not_a_move(move, view.moves))
        if kind == "bet":
            return _checked_bet(self.bet(view), view)
        if kind == "insurance":
            return _yes_or_no(self.insure(view))
        if kind == "surrender":
            return _yes_or_no(self.surrender_early(view))
        return cautious_answer(kind, view)

    def decide_traced(self, kind: str, view: View) -> str | int:
        """As `decide`, but an `IllegalAnswer` knows the line that returned it. This is slower."""
        if (workspace := self.workspace) is None:
            return self.decide(kind, view)
        before = sys.getprofile()
        calls: list[FrameType] = []

        def keep_frame(frame: FrameType, event: str, _value: object) -> None:
            if event == "call" and workspace.name_of(frame.f_code.co_filename):
                calls.append(frame)
                sys.setprofile(before)

        sys.setprofile(keep_frame)
        try:
            return self.decide(kind, view)
        except IllegalAnswer as illegal:
            if calls:  # a frame that has finished stays on the line that it returned from
                illegal.place = (calls[0].f_code.co_filename, calls[0].f_lineno)
            raise
        finally:
            sys.setprofile(before)

    def answer(self, kind: str, view: View) -> BotAnswer:
        """As at a live table, where a fault costs only this decision."""
        try:
            with self.in_workspace():
                return BotAnswer(self.decide_traced(kind, view))
        except (Exception, SystemExit) as error:
            choice = cautious_answer(kind, view)
            return BotAnswer(
                choice, f"{self.describe_fault(kind, error)} (answered {choice} instead)"
            )

    def place_of(self, kind: str, error: BaseException) -> str:
        """The file and line of a fault. For an untraced illegal answer, the line of the `def`."""
        if not isinstance(error, IllegalAnswer):
            return error_hints.place_of_error(error, self.workspace)
        code = getattr(getattr(self, FUNCTION_FOR[kind]), "__code__", None)
        place = error.place or (code and (code.co_filename, code.co_firstlineno))
        return error_hints.place_in_words([place] if place else [], self.workspace)

    def describe_fault(self, kind: str, error: BaseException) -> str:
        if isinstance(error, IllegalAnswer):
            return f"{self.place_of(kind, error)}: {FUNCTION_FOR[kind]}(): {error}"
        return error_hints.describe_error(error, self.workspace)


def cautious_answer(kind: str, view: View) -> str | int:
    """What a bot answers when it has no function for a question, or its function has failed."""
    if kind in ("rebuy", "rematch"):
        return "yes"
    if not view.moves:
        return view.rules.min_bet
    return next((safe for safe in ("stand", "no") if safe in view.moves), view.moves[0])


def _checked_bet(bet: Any, view: View) -> int:
    if type(bet) is not int:
        is_whole = isinstance(bet, Real) and not isinstance(bet, bool) and bet % 1 == 0
        bet = int(bet) if is_whole else bet  # such as 10.0, or one of numpy's integers
    if type(bet) is int and bet == SIT_OUT:
        return SIT_OUT
    try:
        return checked_bet(bet, view.rules, view.chips)
    except Refusal as refusal:
        raise IllegalAnswer(refusal.code, error_hints.not_a_bet(bet, str(refusal), view)) from None


def _yes_or_no(wanted: Any) -> str:
    if isinstance(wanted, str) and wanted.strip().casefold() in ("no", "n", "false"):
        return "no"
    return "yes" if wanted else "no"
