"""Why an answer is the right one, in a few plain words.

A move's reason fits one line of a narrow drill, and argues against the likeliest wrong move.
"""

from upcard_client.study.coach.shoe import ACE, TEN, as_if_peeking, up_value
from upcard_protocol.cards import VALUE
from upcard_protocol.strategy import View

_TOO_BAD = "Playing on loses over half a bet."
_YES_OR_NO = {
    ("insurance", "yes"): "Over a third of the cards left are tens.",
    ("insurance", "no"): "It pays only if over a third of the cards left are tens.",
    ("surrender", "yes"): _TOO_BAD,
    ("surrender", "no"): "Playing on loses under half a bet.",
}
_WEAK = range(2, 7)
_UP_CARD_NAMES = {ACE: "an ace", 8: "an 8", TEN: "a ten"}


def reason_to(kind: str, answer: str, view: View) -> str:
    if kind != "move":
        return _YES_OR_NO[kind, answer]
    if answer == "surrender":
        return _TOO_BAD
    reasons = {"hit": _to_hit, "stand": _to_stand, "double": _to_double, "split": _to_split}
    return reasons[answer](view)


def _up_card(view: View) -> str:
    return _UP_CARD_NAMES.get(up_value(view), f"a {up_value(view)}")


def _pair(view: View) -> int | None:
    """The value of each card, if the hand may be split."""
    return VALUE[view.cards[0]] if "split" in view.moves else None


def _to_hit(view: View) -> str:
    cards_to_charlie = view.rules.charlie - len(view.cards)
    if cards_to_charlie == 1:
        return "One more safe card wins as a Charlie."
    if cards_to_charlie == 2 and view.soft:
        return "You cannot bust; a Charlie is near."
    if reason := _why_not_double_or_split(view):
        return reason
    if view.soft and view.total >= 18 and up_value(view) in (9, TEN, ACE):
        return f"{view.total} trails {_up_card(view)}, and you cannot bust."
    if view.soft:
        return f"Soft {view.total} can improve, and cannot bust."
    if view.total <= 11:
        return "Any card helps, and none can bust you."
    if up_value(view) in _WEAK:
        return f"{_up_card(view).capitalize()} busts too seldom to stand on {view.total}."
    return f"The dealer will likely beat {view.total}."


def _why_not_double_or_split(view: View) -> str | None:
    """Why a hand that is often doubled or split only hits here, if it is such a hand."""
    may_double = "double" in view.moves and view.total in (9, 10, 11)
    natural_comes_last = up_value(view) in (TEN, ACE) and not as_if_peeking(view.rules).hole_card
    if natural_comes_last and (_pair(view) in (ACE, 8) or (may_double and view.total == 11)):
        return "A dealer's blackjack takes both bets."
    if may_double:
        return f"{_up_card(view).capitalize()} is too strong to double on {view.total}."
    if _pair(view) not in (None, ACE):
        return "A split would make two weak hands."
    return None


def _to_stand(view: View) -> str:
    if view.total < 17:
        if up_value(view) in _WEAK:
            return "Let the weak dealer risk the bust."
        return "A bust loses even if the dealer busts."
    if _pair(view) == TEN:
        return "20 wins too often to break up."
    if _pair(view) == 9 and up_value(view) == 7:
        return "18 already beats a 7's likely 17."
    if _pair(view):
        return f"Two hands lose more against {_up_card(view)}."
    if view.soft:
        return f"More cards spoil soft {view.total} than help it."
    return f"Most cards would bust {view.total}."


def _to_double(view: View) -> str:
    if view.soft and up_value(view) in _WEAK:
        return f"Bet more: {_up_card(view)} often busts; you cannot."
    return f"{view.total} is ahead of {_up_card(view)}, so bet more."


def _to_split(view: View) -> str:
    value = VALUE[view.cards[0]]
    if value == ACE:
        return "Two hands of 11 beat one soft 12."
    if value == 8:
        return "Two eights do better than one 16."
    if up_value(view) in _WEAK:
        return f"It puts two bets against a weak {up_value(view)}."
    if value == 9:
        return f"Try two 19s: 18 may not beat {_up_card(view)}."
    return f"Each {value} is a better start than {view.total}."
