"""Hints at a live table. They use only the public view, and are slow enough for a thread."""

from collections.abc import Mapping

from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View

_NAMES: dict[str, dict[str, str]] = {
    "move": {},
    "insurance": {"yes": "insure", "no": "no insurance"},
    "surrender": {"yes": "surrender", "no": "play on"},
}
KINDS = tuple(_NAMES)
"""The kinds of question that the coach can answer."""


def why_no_coach(rules: Rules) -> str | None:
    """Why there is no coaching at a table with these rules, if there is none."""
    if rules.game != "blackjack":
        return "The coach knows only blackjack."
    if not rules.known:
        return "This table has rules that the coach does not know. A later Upcard may know them."
    return None if rules.coach else "The coach is turned off at this table."


def answer_name(kind: str, answer: str) -> str:
    """An answer in words that need no question: `hit`, `no insurance`, `play on`."""
    return _NAMES.get(kind, {}).get(answer, answer)


def hint(kind: str | None, view: View) -> tuple[str, ...]:
    """The advice for a question: what to do and why, and then the figures behind it."""
    if why_not := why_no_coach(view.rules):
        return (why_not,)
    if kind not in KINDS:
        return ("The coach has advice when you are asked about your cards.",)
    from upcard_client.study.coach.odds import answer_values, evaluate
    from upcard_client.study.coach.reasons import reason_to

    values: Mapping[str, float]
    if kind == "move":
        odds = evaluate(view)
        values, best = dict(odds.ev.items()), str(odds.best)
        notes = [f"A hit busts {odds.bust:.0%} of the time."] if odds.bust else []
        notes += ["The shoe may run out."] if odds.may_run_out else []
    else:
        values, notes = answer_values(kind, view), []
        best = max(values, key=values.__getitem__)
    words = " ".join([f"Best: {answer_name(kind, best)}.", reason_to(kind, best, view), *notes])
    return words, _figures(kind, values, view.hand.bet)


def _figures(kind: str, values: Mapping[str, float], bet: int) -> str:
    ranked = sorted(values, key=lambda answer: -values[answer])
    scale, unit = (bet, "Average result, in chips") if bet else (100, "Net wins in 100 such hands")
    amounts = (f"{answer_name(kind, one)} {values[one] * scale:+z.1f}" for one in ranked)
    return f"{unit}: {', '.join(amounts)}"
