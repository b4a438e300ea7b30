"""Counts cards, and bets more when the shoe is rich in tens and aces."""

from upcard_client.bots import basic_move


def bet(view):
    units = 8 if view.true_count >= 3 else 4 if view.true_count >= 2 else 1
    return min(units * view.rules.min_bet, view.rules.most_bet(view.chips))


def insure(view):
    return view.true_count >= 3


def move(view):
    if view.total == 16 and not view.soft and view.upcard == 10 and view.true_count > 0:
        return "stand" if basic_move(view) == "hit" else basic_move(view)
    return basic_move(view)
