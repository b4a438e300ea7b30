"""Views of a hand, for asking a plan what it would do."""

from upcard_protocol.cards import RANKS
from upcard_protocol.hands import hand_of, moves_on_offer
from upcard_protocol.rules import PRESETS
from upcard_protocol.strategy import View

CASINO = PRESETS["casino"]


def seen(ranks):
    return tuple(ranks.count(rank) for rank in RANKS)


def facing(cards, up, rules=CASINO, *, shown="", hands_held=1):
    """`facing("T6", "9")`. Only the ranks in `shown` are counted as seen."""
    hand = hand_of([rank + "S" for rank in cards], bet=5, from_split=hands_held > 1)
    moves = moves_on_offer(rules, hand, hands_held)
    return View(rules, 1000, seen(shown), hand, hand_of([up + "H"]), moves, hands_held)
