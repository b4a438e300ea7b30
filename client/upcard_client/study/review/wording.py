"""Mistakes, habits and scores in words."""

import math
import re
import unicodedata

from upcard_client.output.wording import ranks_of
from upcard_client.study.coach.chart import ROW_NAMES, UP_CARDS
from upcard_client.study.plans.counts import CountingSystem
from upcard_client.study.plans.drawing import value_name
from upcard_client.study.review.standards import Judgement, Standard
from upcard_client.study.review.summary import Mistake, Pattern, Review
from upcard_protocol.strategy import View
from upcard_protocol.text import counted, either

NOTICEABLE = 0.005
"""A smaller loss would read as 0.00 of a bet."""
CLOSE = 0.02
"""Answers whose values are within this share of a bet are called close."""

_ANSWER_NAMES = {
    "insurance": {"yes": "insure", "no": "no insurance"},
    "surrender": {"yes": "surrender", "no": "play on"},
}
_VERBS = {
    ("move", "hit"): ("hit", "hitting"),
    ("move", "stand"): ("stood on", "standing"),
    ("move", "double"): ("doubled", "doubling"),
    ("move", "split"): ("split", "splitting"),
    ("move", "surrender"): ("surrendered", "surrendering"),
    ("insurance", "yes"): ("insured", "insuring"),
    ("insurance", "no"): ("did not insure", "declining"),
    ("surrender", "yes"): ("gave up", "surrendering early"),
    ("surrender", "no"): ("played on with", "playing on"),
}
"""Each answer in the past tense, and as a gerund."""


def tags_of(system: CountingSystem) -> str:
    """`Count +1 for 2 3 4 5 6; -1 for 10 J Q K A.`"""
    ranks = {up: "10 J Q K" if up == 10 else value_name(up) for up in UP_CARDS}
    groups = (
        f"{tag:+g} for " + " ".join(ranks[up] for up in UP_CARDS if system.tags[up - 1] == tag)
        for tag in sorted(set(system.tags) - {0}, reverse=True)
    )
    return f"Count {'; '.join(groups)}."


def typed_count(typed: str) -> float | None:
    """A count as somebody typed it, such as `+3` or `-1,5`; None if it is no number."""
    text = unicodedata.normalize("NFKC", typed).translate(str.maketrans(",−", ".-", " "))
    return float(text) if re.fullmatch(r"[-+]?(\d{1,12}\.?\d{0,3}|\.\d{1,3})", text) else None


def answer_name(kind: str, answer: str) -> str:
    """An answer in words that are clear without the question: `hit`, `no insurance`, `play on`."""
    return _ANSWER_NAMES.get(kind, {}).get(answer, answer)


def gerund_of(kind: str, answer: str) -> str:
    """An answer as a gerund: `standing`, `playing on`."""
    return _VERBS[kind, answer][1]


def share_of_bet(loss: float) -> str:
    """`0.8 of a bet`, `0.03 of a bet`, `1.2 bets`."""
    return f"{loss:.1f} bets" if loss >= 0.95 else f"{loss:.{1 if loss >= 0.095 else 2}f} of a bet"


def mistake_sentence(kind: str, view: View, chosen: str, judged: Judgement, by: Standard) -> str:
    """`You stood on 8 8 against 7; splitting is better by 0.8 of a bet.`"""
    if kind == "bet":
        wanted = f"bets {judged.right}" if int(judged.right) else "sits out"
        return f"You bet {chosen}; {by.name} {wanted}."
    done = _done(kind, chosen, ranks_of(view.cards), ranks_of(view.dealer.cards))
    better = gerund_of(kind, judged.right)
    if judged.loss >= NOTICEABLE:
        return f"{done}; {better} is better by {share_of_bet(judged.loss)}."
    if judged.loss > 0:
        return f"{done}; {better} is very slightly better."
    close = ", though it is close" if judged.loss > -CLOSE else ""
    return f"{done}; {by.name} calls for {better}{close}."


def past_mistake(mistake: Mistake) -> str:
    """`You doubled 10 9 against 6; standing is better.`"""
    hand, up = ranks_of(mistake.cards), ranks_of([mistake.dealer])
    better = gerund_of(mistake.kind, mistake.best)
    return f"{_done(mistake.kind, mistake.chosen, hand, up)}; {better} is better."


def pattern_sentence(pattern: Pattern, review: Review) -> str:
    """`You stood on hard 15 or 16 against 7 or 10 instead of hitting: 3 times in 9.`"""
    often = f"{counted(pattern.times, 'time')} in {review.chances_for(pattern)}"
    if pattern.kind == "bet":
        return f"You bet {pattern.chosen} than {review.standard.name} does: {often}."
    if pattern.kind == "insurance":
        done = "took insurance" if pattern.chosen == "yes" else "missed insurance"
        return f"You {done}: {often}."
    ups = either([value_name(up) for up in UP_CARDS if up in pattern.up_cards])
    done = _done(pattern.kind, pattern.chosen, _hands(pattern.rows), ups)
    return f"{done} instead of {gerund_of(pattern.kind, pattern.right)}: {often}."


def score_line(review: Review) -> str:
    """`You followed the chart in 40 of 45 decisions (88.8%).` The share is rounded down."""
    share = math.floor(1000 * review.best_moves / review.decisions) / 10
    made = counted(review.decisions, "decision")
    return f"You followed {review.standard.name} in {review.best_moves} of {made} ({share:g}%)."


def short_review(review: Review) -> list[str]:
    """A session's review, with its three costliest habits."""
    return [
        score_line(review),
        *(f"  {pattern_sentence(one, review)}" for one in review.patterns()[:3]),
        f"Luck {review.luck:+z.1f}, mistakes {-review.cost:+z.1f} and house edge "
        f"{review.expected:+z.1f} make {review.net:+z.1f} {review.units}.",
    ]


def _done(kind: str, chosen: str, hand: str, up: str) -> str:
    return f"You {_VERBS[kind, chosen][0]} {hand} against {up}"


def _hands(rows: set[str]) -> str:
    """`hard 15 or 16`, `8,8 or A,A`."""
    names, last_family = [], ""
    for family, number in (row.split() for row in ROW_NAMES if row in rows):
        if family == "pair":
            names.append(f"{number},{number}".replace("T", "10"))
        else:
            names.append(number if family == last_family else f"{family} {number}")
        last_family = family
    return either(names)
