"""What the coach says at a live table, from the public view. Hints and corrections are slow."""

from collections.abc import Mapping

from upcard_client.study.coach.reasons import reason_to
from upcard_client.study.coach.shoe import TIE, why_no_coach
from upcard_client.study.plans.counts import SYSTEMS, CountingSystem, signed_count
from upcard_client.study.review.solver_cache import solve
from upcard_client.study.review.standards import CHART, Judgement, Standard
from upcard_client.study.review.wording import (
    CLOSE,
    answer_name,
    gerund_of,
    mistake_sentence,
    tags_of,
    typed_count,
)
from upcard_protocol.cards import DECK
from upcard_protocol.strategy import View
from upcard_protocol.text import counted

_MAX_DECIMALS = 4


def hint(kind: str | None, view: View, standard: Standard = CHART) -> tuple[str, ...]:
    """What the standard says to do and why, and then the exact figures.

    Where the unseen cards favour another answer, the hint says so after the standard's.
    """
    if why_not := why_no_coach(view.rules):
        return (why_not,)
    if kind is None or not standard.judges(kind) or (kind == "bet" and view.tournament):
        return ("The coach has advice when you are asked about your cards.",)
    if kind == "bet":
        bet, count = standard.answer(kind, view), signed_count(standard.plan.count.count(view))
        wanted = f"bets {bet}" if int(bet) else "sits this round out"
        return (f"At a count of {count}, {standard.name} {wanted}.",)

    values, notes = _values_and_notes(kind, view)
    best = max(values, key=values.__getitem__)
    taught = best if standard.exact else standard.answer(kind, view)
    name, gap = answer_name(kind, taught), values[best] - values[taught]
    if gap <= TIE:
        sentences = [f"Best: {name}.", reason_to(kind, taught, view)]
    else:
        better = f"{gerund_of(kind, best)} is {'slightly better' if gap < CLOSE else 'better'}"
        # The reason for a yes or a no states the odds, which these cards would contradict.
        reason = [reason_to(kind, taught, view)] if kind == "move" else []
        sentences = [f"By {standard.name}: {name}.", *reason, f"For these very cards, {better}."]
    notes += ["Your place in the race may call for something else."] if view.tournament else []
    return " ".join(sentences + notes), _figures(kind, values, view.hand.bet)


def _values_and_notes(kind: str, view: View) -> tuple[dict[str, float], list[str]]:
    if kind != "move":
        return solve(kind, view), []
    from upcard_client.study.coach.odds import evaluate  # here, so that a count needs no numpy

    odds = evaluate(view)
    notes = [f"A hit busts {odds.bust:.0%} of the time."] if odds.bust else []
    notes += ["The shoe may run out."] if odds.may_run_out else []
    return dict(odds.ev.items()), notes


def _figures(kind: str, values: Mapping[str, float], bet: int) -> str:
    """Each answer's worth, best first, with enough decimals to tell the best two apart."""
    scale, unit = (bet, "Average result, in chips") if bet else (100, "Net wins in 100 such hands")
    ranked = sorted(values, key=lambda answer: -values[answer])
    for decimals in range(1, _MAX_DECIMALS + 1):
        amounts = [f"{values[answer] * scale:+z.{decimals}f}" for answer in ranked]
        if amounts[:1] != amounts[1:2]:
            break
    names = (answer_name(kind, answer) for answer in ranked)
    return f"{unit}: {', '.join(map(' '.join, zip(names, amounts, strict=True)))}"


def correction(standard: Standard, kind: str, view: View, chosen: str) -> tuple[str, ...]:
    """If a decision was a mistake: what was better, which kind of mistake it is, and why."""
    if not standard.judges(kind):
        return ()
    judged = standard.judge(kind, view, chosen)
    if judged.right == chosen:
        return ()
    return (
        mistake_sentence(kind, view, chosen, judged, standard),
        f"Coach ({judged.topic}): {_why(kind, view, judged)}",
    )


def _why(kind: str, view: View, judged: Judgement) -> str:
    if judged.at_count is not None:
        return f"The count was {signed_count(judged.at_count)}."
    if judged.topic == "exact odds":
        return "The chart agrees with you, but these very cards do not."
    return reason_to(kind, judged.right, view)


def count_line(system: CountingSystem, view: View) -> str:
    """The count in a line. A system whose tags do not balance has no true count."""
    running = system.running(view)
    name = "" if system == SYSTEMS["hi-lo"] else f" ({system.name})"
    true = running * len(DECK) / max(view.unseen, 1)
    per_deck = f" true count {true:+z.1f}," if system.balanced else ""
    return f"Running count {running:+g}{name},{per_deck} {counted(view.unseen, 'card')} unseen."


def mark_quiz(system: CountingSystem, typed: str, view: View) -> str:
    """Mark a typed running count. An empty answer only shows the count."""
    if not typed:
        return count_line(system, view)
    if typed_count(typed) == system.running(view):
        return f"Right! {count_line(system, view)}"
    return f"Not quite. {count_line(system, view)} {tags_of(system)}"
