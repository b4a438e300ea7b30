"""A review as a page, and as JSON."""

from upcard_client.output.report import Report
from upcard_client.study.review.summary import Review
from upcard_client.study.review.wording import past_mistake, pattern_sentence, score_line
from upcard_protocol.text import counted

_MAX_PATTERNS = 6
_MAX_SINGLE_MISTAKES = 3


def review_page(page: Report, name: str, review: Review, drill_command: str) -> list[str]:
    title = page.paragraph(f"Review of {name}: {counted(review.rounds, 'round')}", "strong")
    score = page.paragraph(score_line(review)) if review.decisions else []
    sections = [
        _habits(page, review, drill_command),
        _parts(page, review),
        _worst(page, review),
        _notes(page, review),
    ]
    return [*title, *score, *(line for lines in sections if lines for line in ("", *lines))]


def review_facts(exact: Review, chart: Review, asked: Review) -> dict[str, object]:
    """The same rounds by the exact odds, by the chart, and by the standard that was asked for."""
    skill = ("rounds", "left_out", "decisions", "best_moves", "best_share")
    amounts = ("units", "net", "expected", "cost", "luck", "worst")
    patterns = [
        {
            "topic": one.topic,
            "times": one.times,
            "cost": one.cost,
            "text": pattern_sentence(one, asked),
        }
        for one in asked.patterns()
    ]
    return {field: getattr(exact, field) for field in (*skill, *amounts)} | {
        "chart_mistakes": chart.mistakes,
        "against": {
            "name": asked.standard.name,
            "decisions": asked.decisions,
            "mistakes": asked.mistakes,
            "score": asked.best_share,
            "patterns": patterns,
        },
    }


def _cost(page: Report, cost: float) -> str:
    return page.paint(f"{-cost:.2f}", "bad") if cost >= 0.005 else ""


def _habits(page: Report, review: Review, drill_command: str) -> list[str]:
    patterns = review.patterns()
    if not patterns:
        return []
    rows = [
        (
            page.paint(pattern_sentence(one, review)),
            page.paint(one.topic, "quiet"),
            _cost(page, one.cost),
        )
        for one in patterns[:_MAX_PATTERNS]
    ]
    lines = page.table(("Habits to mend", "kind", review.units), rows, left=(0, 1))
    if rest := sum(one.times for one in patterns[_MAX_PATTERNS:]):
        lines += page.paragraph(f"And {counted(rest, 'other mistake')}.", "quiet")
    return lines + page.paragraph(f"To practise these hands: {drill_command}", "quiet")


def _parts(page: Report, review: Review) -> list[str]:
    if not review.rounds:
        return []
    parts = (
        ("House edge", review.expected, "what the best play returns on average"),
        ("Mistakes", -review.cost, "what other choices gave away on average"),
        ("Luck", review.luck, "how the cards fell"),
        ("Result", review.net, "all three together"),
    )
    rows = [
        (label, page.gain(f"{amount:+z.2f}", amount), page.paint(meaning, "quiet"))
        for label, amount, meaning in parts
    ]
    return page.table(("Luck and skill", review.units, ""), rows, left=(0, 2))


def _worst(page: Report, review: Review) -> list[str]:
    rows = [
        (page.paint(past_mistake(one)), page.paint(f"{one.table} round {one.round}", "quiet"), cost)
        for one in review.worst[:_MAX_SINGLE_MISTAKES]
        if (cost := _cost(page, one.cost))
    ]
    return page.table(("The costliest hands", "where", review.units), rows, (0, 1)) if rows else []


def _notes(page: Report, review: Review) -> list[str]:
    notes = []
    if review.without_bets and review.units == "chips":
        rounds = counted(review.without_bets, "round")
        notes.append(f"In {rounds} without betting, a hand stakes one chip.")
    if review.left_out:
        notes.append(
            f"Left out: {counted(review.left_out, 'round')} that the odds cannot judge "
            "(a tournament, a duel, a shoe that ran dry, or a damaged record)."
        )
    return page.paragraphs(notes, "quiet")
