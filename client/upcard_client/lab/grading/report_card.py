"""One student's grade in words and tables: what its mistakes cost, and its chart."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from upcard_client.lab.grading.grader import ANY_HAND, CellMove, Grade
from upcard_client.output.report import Report, padded
from upcard_client.study.coach.chart import LETTERS, ROW_NAMES, UP_CARDS, rank_of

_MAX_HABITS, _MAX_MISTAKES = 6, 10
_DEALER = list(map(rank_of, UP_CARDS))
_ROWS = [name for name in ROW_NAMES if not name.endswith("21")]
_LABEL_WIDTH, _GRID_WIDTH = 8, 33

_KINDS = {"hard": "hard totals", "soft": "soft totals", "pair": "pairs"}
_DOES = {"insure": "takes insurance", "early surrender": "surrenders early", "play on": "plays on"}
_LEGEND = (
    "H hit, S stand, D double, P split, R surrender. A small letter is the move on three cards or "
    "more, where that differs. A star marks a mistake, and a dot a hand that never came up."
)


def percent(cost: float) -> str:
    """A loss of edge, with enough places for small ones."""
    return f"{cost:.3%}" if cost >= 0.000005 or not cost else "<0.001%"


def costs_by(grade: Grade, key: Callable[[CellMove], str]) -> dict[str, float]:
    """The mistakes' costs, added up by something that they share, dearest first."""
    sums: dict[str, float] = defaultdict(float)
    for choice, cost in grade.mistakes.items():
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
    lines = page.paragraph(_verdict(grade, incomplete))
    if grade.mistakes:
        kinds = costs_by(grade, lambda choice: _KINDS.get(choice.kind, choice.kind))
        habits = dict(itertools.islice(costs_by(grade, habit_of).items(), _MAX_HABITS))
        for heading, costs in (("Kind of hand", kinds), ("Dearest habits", habits)):
            rows = [(name, percent(cost)) for name, cost in costs.items()]
            lines += ["", *page.table((heading, "edge lost"), rows)]
        dearest = [
            (cell_of(choice), choice.chose, choice.best, percent(cost))
            for choice, cost in itertools.islice(grade.mistakes.items(), _MAX_MISTAKES)
        ]
        headings = ("Dearest mistakes", "it chose", "better", "edge lost")
        lines += ["", *page.table(headings, dearest, left=(0, 1, 2))]
    return [*lines, "", *_charts(page, grade), "", *page.paragraph(_LEGEND, "quiet")]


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
    heading = page.paint("".join(f" {dealer:2}" for dealer in _DEALER), "strong")
    rows = [("", "Its chart", "Basic strategy")]
    for _, names in itertools.groupby(_ROWS, lambda name: name.split()[0]):
        rows.append(("", heading, heading))
        for name in names:
            own = basic = ""
            for cell in ((name, dealer) for dealer in _DEALER):
                choices = [found[cell] for found in (first, later) if cell in found]
                own += _cell(page, [choice.chose for choice in choices], star=cell in wrong)
                basic += _cell(page, [choice.best for choice in choices], star=False)
            rows.append((name, own, basic))
    rows = [(label.ljust(_LABEL_WIDTH), own, basic) for label, own, basic in rows]
    if page.width >= _LABEL_WIDTH + 2 * _GRID_WIDTH:
        return [label + padded(own, _GRID_WIDTH) + basic for label, own, basic in rows]
    above = [label + own for label, own, _ in rows]
    return [*above, "", *(label + basic for label, _, basic in rows)]


def _commonest(moves: Mapping[CellMove, float]) -> dict[tuple[str, str], CellMove]:
    return {(choice.hand, choice.dealer): choice for choice in sorted(moves, key=moves.__getitem__)}


def _cell(page: Report, moves: Sequence[str], star: bool) -> str:
    if not moves:
        return " . "
    letters = "".join(LETTERS[move] for move in dict.fromkeys(moves)).capitalize()
    return page.paint(f"{'*' if star else ' '}{letters:2}", moves[0])
