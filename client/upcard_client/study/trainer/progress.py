"""How a learner is doing: by day, by cell of the chart, in chips, and what to practise next."""

import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date

from upcard_client.storage.attempts import PracticeAttempt
from upcard_client.study.trainer import KINDS
from upcard_client.study.trainer.flashcards import Flashcard
from upcard_client.study.trainer.schedule import Mastery, Schedule
from upcard_protocol.text import counted
from upcard_protocol.wire import Value

ROUNDS_AN_HOUR = 100
_WEAKEST_KEPT = 10
_KNOWN_WELL_ENOUGH = 0.9
_RECENT_ANSWERS = 20


class Day(Value, frozen=True):
    """A day's answers in one drill, or at tables."""

    date: date
    drill: str
    questions: int
    right: int
    accuracy: float
    seconds: float | None
    """The median time to answer."""


class WeakCell(Value, frozen=True):
    """A flash card that was lately missed, or is not yet secure."""

    hand: str
    correct: str
    mastery: Mastery
    cost_per_hour: float
    """In chips."""


class LearnerProgress(Value, frozen=True):
    """All that `blackjack progress` shows."""

    days: list[Day]
    cells: dict[str, Mastery]
    """By flash card."""
    weakest: list[WeakCell]
    bet: int
    cost_per_hour: float
    """What the present mistakes would lose, in chips, at that bet in every round."""
    next: str
    """The command to run."""
    next_reason: str


def progress_of(
    attempts: Sequence[PracticeAttempt], cards: Mapping[str, Flashcard], bet: int, now: float
) -> LearnerProgress:
    schedule = Schedule(attempt for attempt in attempts if attempt.drill == "strategy")
    cells = {item: schedule.mastery(item, now) for item in cards}
    costs = {}
    for item, card in cards.items():
        loss = sum(share * card.loss(one) for one, share in schedule.present_mistakes(item).items())
        costs[item] = ROUNDS_AN_HOUR * bet * card.frequency * loss
    weak = [item for item in cards if cells[item] in ("missed", "shaky")]
    weak.sort(key=lambda item: (-costs[item], -cards[item].weight))
    due = sum(schedule.is_due(item, now) for item in cards)
    command, reason = _next_step(attempts, cells, weak, due)
    return LearnerProgress(
        days=_days(attempts),
        cells=cells,
        weakest=[
            WeakCell(cards[item].name, cards[item].right, cells[item], costs[item])
            for item in weak[:_WEAKEST_KEPT]
        ],
        bet=bet,
        cost_per_hour=sum(costs.values()),
        next=f"blackjack drill {command}".strip(),
        next_reason=reason,
    )


def _days(attempts: Sequence[PracticeAttempt]) -> list[Day]:
    groups: defaultdict[tuple[date, str], list[PracticeAttempt]] = defaultdict(list)
    for attempt in attempts:
        where = "table" if attempt.seconds is None else attempt.drill
        groups[date.fromtimestamp(attempt.time), where].append(attempt)
    days = []
    for (day, drill), group in sorted(groups.items()):
        right = sum(attempt.right for attempt in group)
        times = [attempt.seconds for attempt in group if attempt.seconds is not None]
        seconds = round(statistics.median(times), 3) if times else None
        days.append(Day(day, drill, len(group), right, right / len(group), seconds))
    return days


def _next_step(
    attempts: Sequence[PracticeAttempt], cells: Mapping[str, Mastery], weak: list[str], due: int
) -> tuple[str, str]:
    """The chart comes first, and then the counter's drills in the order in which they are used."""
    missed = [item for item in weak if cells[item] == "missed"]
    if missed:
        family = missed[0].split()[0]
        only = {"pair": "pairs", "early": "surrender"}.get(family, family)
        return f"--only {only}", f"{counted(len(missed), 'hand')} to put right, the costliest first"
    new = sum(mastery == "new" for mastery in cells.values())
    if due:
        return "", f"{counted(due, 'hand')} due for another look"
    if new > (1 - _KNOWN_WELL_ENOUGH) * len(cells):
        return "", f"{counted(new, 'hand')} not yet asked"
    for kind in list(KINDS)[1:]:
        marks = [one.right for one in attempts if one.drill == kind and one.seconds is not None]
        if sum(marks[-_RECENT_ANSWERS:]) < 0.7 * _RECENT_ANSWERS:
            return kind, f"the chart is in hand; next, {KINDS[kind]}"
    return "count", "all is in hand, and the count can always be quicker"
