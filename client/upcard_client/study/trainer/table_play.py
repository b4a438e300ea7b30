"""Decisions made at tables, as attempts, so that a mistake there comes back in a drill."""

from collections.abc import Iterable

from upcard_client.storage.attempts import AttemptLog, PracticeAttempt
from upcard_client.study.plans.built_in import HI_LO
from upcard_client.study.plans.plan import Plan, play_name
from upcard_client.study.review.replay import PastChoice
from upcard_client.study.review.standards import Judgement, Standard
from upcard_client.study.review.summary import judged_choices
from upcard_client.study.trainer.count_drills import bet_item
from upcard_client.study.trainer.flashcards import item_for
from upcard_client.study.trainer.hand_drills import INSURANCE
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View

_PlayedRound = tuple[float, RoundRecord, Rules, str]
"""When a round ended, its record and rules, and the learner's name in it."""


def add_table_play(log: AttemptLog, rounds: Iterable[_PlayedRound], plan: Plan | None) -> None:
    """Add the decisions of the rounds that are newer than the log's, judged by a plan.

    With no plan, the drills teach both the chart and Hi-Lo's indices, so an answer that follows
    either is no mistake.
    """
    standard = Standard(plan=plan or Plan(), solver=_unpriced)
    counter = Standard(plan=plan or HI_LO)
    newest = max((one.time for one in log.attempts if one.seconds is None), default=-1.0)
    attempts = []
    for time, record, rules, name in (played for played in rounds if played[0] > newest):
        for choice, judged in judged_choices(record, rules, name, standard) or ():
            right = choice.chosen == judged.right
            if right or choice.chosen != counter.answer(choice.kind, choice.view):
                drill, item = _place_of(choice, judged, standard)
                attempts.append(PracticeAttempt(time, drill, item, choice.chosen, right, None))
    log.add(attempts)


def _unpriced(_kind: str, view: View) -> dict[str, float]:
    """Stands in for the solver, since what a mistake cost does not matter here."""
    return dict.fromkeys(view.moves, 0.0)


def _place_of(choice: PastChoice, judged: Judgement, standard: Standard) -> tuple[str, str]:
    """The drill and the item that practise a decision."""
    (kind, view, chosen), right = choice, judged.right
    if kind == "bet":
        return "bets", bet_item(right)
    if kind == "insurance":
        return "indices", INSURANCE
    spot = standard.player(view.rules).play_for(view) if kind == "move" else None
    if spot and (chosen == right or judged.topic == "index play"):
        return "indices", play_name(spot)
    return "strategy", item_for(kind, view, right)
