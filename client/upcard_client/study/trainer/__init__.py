"""Drills, the schedule that picks their questions, and progress."""

KINDS = {
    "strategy": "flash cards for the chart",
    "count": "keep the count as the cards speed up",
    "true-count": "turn a running count into a true count",
    "decks": "judge the decks left from the discards",
    "indices": "index plays",
    "bets": "the right bet for a count",
}
"""Each drill, and what it practises."""
