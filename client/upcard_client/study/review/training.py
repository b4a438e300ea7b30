"""The coach in training: what it says after a mistake, and about the count."""

from upcard_client.study.coach.reasons import reason_to
from upcard_client.study.plans.counts import SYSTEMS, CountingSystem, signed_count
from upcard_client.study.review.standards import Judgement, Standard
from upcard_client.study.review.wording import mistake_sentence, tags_of, typed_count
from upcard_protocol.cards import DECK
from upcard_protocol.strategy import View
from upcard_protocol.text import counted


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
    """Mark an answer to the question of the running count. To give none is to pass."""
    if not typed:
        return count_line(system, view)
    if typed_count(typed) == system.running(view):
        return f"Right! {count_line(system, view)}"
    return f"Not quite. {count_line(system, view)} {tags_of(system)}"
