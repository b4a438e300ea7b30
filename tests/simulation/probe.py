"""Shows that a choice is private: whichever is made, everybody else is sent the same."""

from collections.abc import Callable
from random import Random

from msgspec.structs import replace

from tests.simulation.auditor import Auditor
from tests.simulation.visitor import Visitor
from upcard_protocol.commands import Answer, GetParty, TakeBackBet, TakeBackChoice
from upcard_protocol.messages import Party, State
from upcard_protocol.view import Question


def compare_two_choices(
    visitors: list[Visitor], settle: Callable[[], None], auditor: Auditor, rng: Random
) -> None:
    """Have somebody choose one way and then another, at a moment when nothing else happens."""
    if not any(map(_secret_question, visitors)) or not _is_quiet(visitors, settle, auditor):
        return
    choosers = [visitor for visitor in visitors if _secret_question(visitor)]
    if not choosers:
        return
    chooser = rng.choice(choosers)
    question = _secret_question(chooser)
    first, second = rng.sample(question.options or (question.least, question.most), 2)
    # The first try may change more than the choice: it shows that the chooser is back.
    heard = [_try(chooser, choice, visitors, settle) for choice in (first, second, first)]
    if all(heard):
        assert heard[1] == heard[2], f"a choice leaked: {heard[1:]}"
        auditor.sights["choices probed" if chooser.ahead else "sealed bets probed"] += 1


def _is_quiet(visitors: list[Visitor], settle: Callable[[], None], auditor: Auditor) -> bool:
    for _ in range(5):
        frames = auditor.frames
        settle()
        if auditor.frames == frames and all(each.view or not each.client for each in visitors):
            return True
    return False


def _secret_question(visitor: Visitor) -> Question | None:
    """A question that is offered ahead, or a sealed bet that is not the last to come."""
    view = visitor.view
    if not view or visitor.ahead or not (view.tournament and view.tournament.race):
        return visitor.ahead
    is_sealed = view.tournament.race.sealed and view.phase == "betting"
    return visitor.question if is_sealed and sum(bool(s.question) for s in view.seats) > 1 else None


def _try(chooser: Visitor, choice: str | int, visitors: list[Visitor], settle) -> list | None:
    """Choose and withdraw. Returns all that the others, and a look at the party, were told."""
    if not (question := _secret_question(chooser)):
        return None
    withdrawal = TakeBackChoice(question.id) if chooser.ahead else TakeBackBet()
    chooser.send(withdrawal)
    settle()
    for visitor in visitors:
        visitor.heard.clear()
    chooser.send(Answer(question.id, choice))
    chooser.send(GetParty())
    settle()
    heard = [
        replace(message, sequence=0) if isinstance(message, State) else message
        for visitor in visitors
        for message in visitor.heard
        if visitor is not chooser or isinstance(message, State | Party)
    ]
    if not (chooser.view and chooser.client.seat and chooser.client.seat.decided):
        return None
    chooser.send(withdrawal)
    settle()
    assert not chooser.view or not chooser.client.seat.decided, "a choice could not be withdrawn"
    return heard
