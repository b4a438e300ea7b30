"""Which tables and questions the coach has advice for, and its names for the answers."""

from upcard_protocol.rules import Rules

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
