"""A learner's progress as a page."""

from collections import Counter
from collections.abc import Mapping

from upcard_client.output.report import Report
from upcard_client.study.coach.chart import LETTERS, ROWS, UP_CARDS, Kind, rank_of
from upcard_client.study.plans.drawing import LABEL_WIDTH, grid_lines, side_by_side
from upcard_client.study.trainer.flashcards import Flashcard
from upcard_client.study.trainer.progress import ROUNDS_AN_HOUR, LearnerProgress
from upcard_client.study.trainer.schedule import Mastery
from upcard_protocol.text import counted

_MARKS: dict[Mastery, tuple[str, str, str]] = {
    "known": ("+", "double", "known"),
    "shaky": ("~", "stand", "slow or shaky"),
    "missed": ("!", "surrender", "missed"),
    "new": (".", "quiet", "not yet asked"),
}
"""Each level's sign, its style (the chart's green, yellow and red), and its name."""
_MOVES = ", ".join(f"{letter} {move}" for move, letter in LETTERS.items())
_DAYS_SHOWN, _WEAKEST_SHOWN = 14, 5


def progress_page(
    page: Report, found: LearnerProgress, cards: Mapping[str, Flashcard]
) -> list[str]:
    return [
        *_days(page, found),
        "",
        *_chart(page, found, cards),
        *page.paragraph(
            f"Your hand is at the side, and the dealer's card on top. {_MOVES}.", "quiet"
        ),
        "",
        *_costs(page, found),
        "",
        *page.paragraph(f"Next: {found.next}  ({found.next_reason})", "strong"),
    ]


def _days(page: Report, found: LearnerProgress) -> list[str]:
    rows = [
        (
            day.date.isoformat(),
            page.paint(day.drill),
            str(day.questions),
            f"{100 * day.right // day.questions}%",
            "" if day.seconds is None else f"{day.seconds:.1f} s",
        )
        for day in found.days[-_DAYS_SHOWN:]
    ]
    return page.table(("Day", "drill", "answers", "right", "speed"), rows, left=(0, 1))


def _chart(page: Report, found: LearnerProgress, cards: Mapping[str, Flashcard]) -> list[str]:
    # A cell with a fallback has two flash cards. That of the fewest cards comes first.
    in_cell: dict[str, list[str]] = {}
    for item, card in cards.items():
        in_cell.setdefault(card.name, []).append(item)

    def grid(kind: Kind, title: str) -> list[str]:
        rows = {}
        for row in ROWS[kind]:
            cells = [in_cell.get(f"{row.name} v {rank_of(up)}", []) for up in UP_CARDS]
            if all(cells):
                rows[row.label] = list(map(cell, cells))
        return grid_lines(page, title, rows) if rows else []

    def cell(items: list[str]) -> str:
        levels = [found.cells[item] for item in items]
        sign, style, _ = _MARKS["missed" if "missed" in levels else levels[0]]
        return page.paint(f" {LETTERS[cards[items[0]].right]}{sign}", style)

    counts = Counter(found.cells.values())
    legend = [
        f"{'':{LABEL_WIDTH}}{page.paint(f' {sign} ', style)} {name}: {counts[level]}"
        for level, (sign, style, name) in _MARKS.items()
    ]
    left = [*grid("hard", "Hard"), "", *legend]
    right = [*grid("soft", "Soft"), "", *grid("pair", "Pairs")]
    return side_by_side(page, left, right) or [*right, "", *left]


def _costs(page: Report, found: LearnerProgress) -> list[str]:
    if not found.weakest:
        return page.paragraph("You have no present mistakes in the hands that you have been asked.")
    rows = [
        (one.hand, one.correct, _MARKS[one.mastery][2], f"{one.cost_per_hour:.2f}")
        for one in found.weakest[:_WEAKEST_SHOWN]
    ]
    return [
        *page.table(("Weakest", "play", "", "chips an hour"), rows, left=(0, 1, 2)),
        *page.paragraph(
            f"Your present mistakes would cost {found.cost_per_hour:.2f} chips an hour, "
            f"at {ROUNDS_AN_HOUR} rounds of {counted(found.bet, 'chip')}."
        ),
    ]
