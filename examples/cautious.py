"""A first strategy. Try it: blackjack simulate --strategy examples/cautious.py"""


def move(view):
    if "double" in view.moves and view.total == 11:
        return "double"
    stand_on = 18 if view.soft else 12 if view.upcard <= 6 else 17
    if view.total < stand_on and "hit" in view.moves:
        return "hit"
    return "stand"
