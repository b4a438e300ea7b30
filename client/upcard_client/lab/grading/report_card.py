"""One student's grade in words and tables: what its mistakes cost, and its chart."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from upcard_client.lab.grading.grader import ANY_HAND, CellMove, Grade
from upcard_client.output.report import Report, padded
from upcard_client.study.coach.chart import LETTERS, ROW_NAMES, UP_CARDS
from upcard_protocol.cards import RANKS

_Key = TypeVar("_Key")

_MAX_HABITS, _MAX_MISTAKES = 6, 10
_DEALER = [RANKS[value - 1] for value in UP_CARDS]
_ROWS = [name for name in ROW_NAMES if not name.endswith("21")]
_LABEL_WIDTH, _GRID_WIDTH = 8, 33

_KINDS = {"hard": "hard totals", "soft": "soft totals", "pair": "pairs"}
_DOES = {
    "insure": "takes insurance",
    "early surrender": "surrenders early",
    "play on": "plays on",
}
_LEGEND = (
    "H hit, S stand, D double, P split, R surrender. A small letter is the move on three cards or "
    "more, where that differs. A star marks a mistake, and a dot a hand that never came up."
)


def percent(cost: float) -> str:
    """A loss of edge, with enough places for small ones."""
    return f"{cost:.3%}" if cost >= 0.000005 or not cost else "<0.001%"


def costs_by(
    mistakes: Mapping[CellMove, float], key: Callable[[CellMove], _Key]
) -> dict[_Key, float]:
    """The mistakes' costs, added up by something that they share, dearest first."""
    sums: dict[_Key, float] = defaultdict(float)
    for choice, cost in mistakes.items():
        sums[key(choice)] += cost
    return dict(sorted(sums.items(), key=lambda item: -item[1]))


def habit_of(choice: CellMove) -> str:
    """Such as `stands on hard totals that should hit`."""
    does = _DOES.get(choice.chose, f"{choice.chose}s")
    if choice.hand == ANY_HAND:
        return does
    if choice.kind not in _KINDS:
        return f"{does} where it should {choice.best.replace('early surrender', 'give up early')}"
    on = " on" if choice.chose == "stand" else ""
    return f"{does}{on} {_KINDS[choice.kind]} that should {choice.best}"


def cell_of(choice: CellMove) -> str:
    """Such as `hard 16 against T`."""
    return f"{choice.hand} against {choice.dealer}"


def grade_lines(page: Report, grade: Grade, incomplete: bool) -> list[str]:
    """The whole card, painted."""
    lines = page.paragraph(_verdict(grade, incomplete))
    if grade.mistakes:
        kinds = costs_by(grade.mistakes, lambda choice: _KINDS.get(choice.kind, choice.kind))
        habits = list(costs_by(grade.mistakes, habit_of).items())[:_MAX_HABITS]
        dearest = list(grade.mistakes.items())[:_MAX_MISTAKES]
        lines += [
            "",
            *page.table(("Kind of hand", "edge lost"), _with_costs(kinds.items())),
            "",
            *page.table(("Dearest habits", "edge lost"), _with_costs(habits)),
            "",
            *page.table(
                ("Dearest mistakes", "it chose", "better", "edge lost"),
                [(cell_of(each), each.chose, each.best, percent(cost)) for each, cost in dearest],
                left=(0, 1, 2),
            ),
        ]
    return [*lines, "", *_charts(page, grade), "", *page.paragraph(_LEGEND, "quiet")]


def _with_costs(rows: Iterable[tuple[str, float]]) -> list[tuple[str, str]]:
    return [(name, percent(cost)) for name, cost in rows]


def _verdict(grade: Grade, incomplete: bool) -> str:
    edge = f"At flat bets from a fresh shoe, its edge is {grade.edge:+.2%}."
    if not grade.mistakes and incomplete:
        return f"{edge} The rows that it has are right."
    if not grade.mistakes:
        return f"{edge} It makes no mistakes: basic strategy does no better."
    return (
        f"{edge} Its mistakes cost {percent(grade.cost)}: for every 10,000 chips bet, it loses "
        f"{grade.cost * 10_000:,.1f} that basic strategy would keep."
    )


def _charts(page: Report, grade: Grade) -> list[str]:
    """Its chart and basic strategy's, both for the hands that it met."""
    wrong = {(choice.hand, choice.dealer) for choice in grade.mistakes if choice.kind in _KINDS}
    first, later = _commonest(grade.first_moves), _commonest(grade.later_moves)

    def row(name: str, move_of: Callable[[CellMove], str], marked: bool) -> str:
        cells = []
        for dealer in _DEALER:
            choices = [found[name, dealer] for found in (first, later) if (name, dealer) in found]
            star = marked and (name, dealer) in wrong
            cells.append(_cell(page, list(dict.fromkeys(map(move_of, choices))), star))
        return "".join(cells)

    heading = "".join(f" {dealer:2}" for dealer in _DEALER)
    labels, own, basic = [""], ["Its chart"], ["Basic strategy"]
    for _, names in itertools.groupby(_ROWS, lambda name: name.split()[0]):
        labels.append("")
        own.append(page.paint(heading, "strong"))
        basic.append(page.paint(heading, "strong"))
        for name in names:
            labels.append(name)
            own.append(row(name, lambda choice: choice.chose, marked=True))
            basic.append(row(name, lambda choice: choice.best, marked=False))
    own = [padded(label, _LABEL_WIDTH) + line for label, line in zip(labels, own, strict=True)]
    if page.width < _LABEL_WIDTH + 2 * _GRID_WIDTH:
        below = zip(labels, basic, strict=True)
        return [*own, "", *(padded(label, _LABEL_WIDTH) + line for label, line in below)]
    beside = zip(own, basic, strict=True)
    return [padded(left, _LABEL_WIDTH + _GRID_WIDTH) + right for left, right in beside]


def _commonest(moves: Mapping[CellMove, float]) -> dict[tuple[str, str], CellMove]:
    return {(choice.hand, choice.dealer): choice for choice in sorted(moves, key=moves.__getitem__)}


def _cell(page: Report, moves: Sequence[str], star: bool) -> str:
    if not moves:
        return " . "
    letters = "".join(LETTERS[move] for move in moves).capitalize()
    return page.paint(f"{'*' if star else ' '}{letters:2}", moves[0])
