"""A review in words: how well somebody played, and how much of their result was luck."""

from upcard_client.coach.review import Mistake, Review
from upcard_client.wording import rank_and_suit
from upcard_protocol.text import counted


def choice_name(kind: str, choice: str) -> str:
    """A decision as a sentence would name it."""
    if kind == "insurance":
        return "insuring" if choice == "yes" else "declining insurance"
    return choice


def review_lines(review: Review, most_mistakes: int) -> list[str]:
    """The review, a line at a time."""
    lines = [
        f"Best moves: {review.best_moves} of {review.decisions} ({review.best_share:.0%}). "
        f"Mistakes cost {review.cost:.2f} {review.units}.",
        f"Result {review.net:+z.1f} = house edge {review.expected:+z.1f}, "
        f"mistakes {-review.cost:+z.1f}, luck {review.luck:+z.1f}, "
        f"over {counted(review.rounds, 'round')}.",
    ]
    if review.worst:
        lines += ["The costliest:", *map(_mistake_line, review.worst[:most_mistakes])]
    return lines


def mistake_parts(mistake: Mistake) -> tuple[str, str, str]:
    """Where it was, the hand, and the better move: `casino round 3`, `10 6 against 7`, ..."""
    cards = " ".join(rank_and_suit(card)[0] for card in mistake.cards)
    chosen, best = (choice_name(mistake.kind, c) for c in (mistake.chosen, mistake.best))
    return (
        f"{mistake.table} round {mistake.round}",
        f"{cards} against {rank_and_suit(mistake.dealer)[0]}",
        f"{best}, not {chosen}",
    )


def _mistake_line(mistake: Mistake) -> str:
    return f"  {': '.join(mistake_parts(mistake))} ({mistake.cost:.2f})"
