"""Decisions made at tables, as attempts, so that a mistake there comes back in a drill."""

from collections.abc import Iterable, Iterator

from upcard_client.storage.attempts import AttemptLog, PracticeAttempt
from upcard_client.study.plans.plan import Plan, play_name
from upcard_client.study.review.replay import PastChoice
from upcard_client.study.review.standards import Judgement, Standard
from upcard_client.study.review.summary import judged_choices
from upcard_client.study.trainer.count_drills import bet_item
from upcard_client.study.trainer.flashcards import item_for
from upcard_client.study.trainer.hand_drills import INSURANCE
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules

MAX_ROUNDS = 2000
"""Of the rounds not yet taken in, only the latest say much about the learner of today."""

PlayedRound = tuple[float, RoundRecord, Rules, str]
"""When a round ended, its record and rules, and the learner's name in it."""


def taken_up_to(log: AttemptLog) -> float:
    """The time of the last round that was taken in."""
    return max((one.time for one in log.attempts if one.seconds is None), default=-1.0)


def take_in(log: AttemptLog, rounds: Iterable[PlayedRound], plan: Plan | None) -> None:
    """Add the decisions of these rounds, judged by a plan or else by the chart."""
    standard = Standard(plan=plan or Plan())
    log.add(attempt for played in rounds for attempt in _attempts(played, standard))


def _attempts(played: PlayedRound, standard: Standard) -> Iterator[PracticeAttempt]:
    time, record, rules, name = played
    # What a mistake cost does not matter here, so nothing need be solved.
    judged = judged_choices(
        record, rules, name, standard, lambda _, view: dict.fromkeys(view.moves, 0.0)
    )
    for choice, judgement in judged or ():
        drill, item = _place_of(choice, judgement, standard)
        right = choice.chosen == judgement.right
        yield PracticeAttempt(time, drill, item, answer=choice.chosen, right=right, seconds=None)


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
