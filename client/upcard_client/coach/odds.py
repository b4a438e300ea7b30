"""The value of each move in a position, for the cards that are really left."""

from msgspec.structs import replace

from upcard_client.coach.positions import position
from upcard_client.coach.shoe import (
    ACE,
    TEN,
    Composition,
    OddsError,
    by_value,
    full_shoe,
    must_have_natural,
    natural_chance,
    pips,
    require_blackjack,
    unseen,
    values_of,
    without,
)
from upcard_client.coach.short_shoe import ShortShoe
from upcard_client.coach.solver import Solution, number_of
from upcard_client.coach.splits import most_hands, split_value
from upcard_protocol.cards import VALUE
from upcard_protocol.hands import Move
from upcard_protocol.rules import NATURAL_PAYS_TENTHS
from upcard_protocol.strategy import View
from upcard_protocol.wire import Value

__all__ = ["Odds", "OddsError", "evaluate", "insurance_value", "position"]

MOVES: tuple[Move, ...] = ("stand", "hit", "double", "split", "surrender")
TIE = 1e-12
"""Values that are closer than this differ only by rounding."""


class Odds(Value, frozen=True):
    """What a position is worth. Where the dealer peeks, all of it is given that none was found."""

    ev: dict[Move, float]
    """The expected net gain of each move on offer, per unit of the first bet."""
    best: Move
    bust: float
    """The chance that one more card busts the hand."""
    may_run_out: bool
    """The shoe might empty before the hand is settled, so the values are estimates."""


def evaluate(view: View) -> Odds:
    """The odds of the hand in this view. A hand that has no move on offer can only stand.

    If the shoe runs out, later cards are taken to come in the proportions of those already seen.
    """
    rules = view.rules
    require_blackjack(rules)
    if len(view.cards) < 2 or not view.dealer.cards or view.total > 21:
        raise OddsError("There is no hand to play. Ask again when it is your turn.")
    up, shoe = VALUE[view.dealer.cards[0]], unseen(view)
    if must_have_natural(rules, shoe, up):
        # The peek found none, so the hole card was not one of these: the shoe has been refilled.
        shoe = full_shoe(0)
    natural = natural_chance(shoe if any(shoe) else _discards(view), up)
    if view.hand.natural:
        payout = NATURAL_PAYS_TENTHS[rules.blackjack_pays] / 10
        value = payout if rules.hole_card else payout * (1 - natural)
        return Odds({"stand": value}, "stand", 0.0, may_run_out=not any(shoe))

    moves = [move for move in MOVES if move in view.moves and view.total < 21] or ["stand"]
    hands = _hands_within_reach(view, shoe) if "split" in moves else 1
    joint, bust = _joint_values(view, shoe, hands)
    played = 1 - natural if rules.hole_card else 1.0
    ev = {move: -0.5 if move == "surrender" else joint[move] / played for move in moves}
    highest = max(ev.values())
    best = next(move for move in ev if ev[move] >= highest - TIE)
    return Odds(ev, best, min(bust / played, 1.0), _may_run_out(view, shoe, hands))


def insurance_value(view: View) -> float:
    """The expected gain from insuring against an ace, per unit of the first bet."""
    require_blackjack(view.rules)
    shoe = unseen(view)
    natural = natural_chance(shoe if any(shoe) else _discards(view), ACE)
    # Half the bet is staked, at 2:1.
    return natural - (1 - natural) / 2


def _joint_values(view: View, shoe: Composition, hands: int) -> tuple[dict[str, float], float]:
    """Move values and the chance of busting, joint with a peek finding nothing."""
    rules, up, cards = view.rules, VALUE[view.dealer.cards[0]], values_of(view.cards)
    pair = cards[0]
    if hands > 1 and _spare_bets(view) < 2:
        rules = replace(rules, double_after_split=False)
    one_hand = _most_pips(up, pair if hands > 1 else sum(cards))
    if pips(shoe) <= one_hand:
        short = ShortShoe(rules, up, _discards(view))
        values = short.values(shoe, *cards)
        if hands > 1:
            values["split"] = short.split(shoe, pair)
        return values, short.bust(shoe, sum(cards))

    before_deal = tuple(count + cards.count(value) for value, count in enumerate(shoe, ACE))
    solution = Solution(rules, up, before_deal, cards)
    values = solution.values(*cards)
    if hands > 1:
        # A resplit is valued with up to two more pair cards gone, which must leave enough.
        while pips(shoe) - pair * min(2 * (hands - 2), shoe[pair - 1]) <= one_hand:
            hands -= 1
        values["split"] = split_value(rules, up, before_deal, pair, hands)
    return values, float(solution.bust[number_of(*cards)])


def _discards(view: View) -> Composition:
    """What would refill the shoe. A view cannot tell other seats' cards from discards."""
    return without(by_value(view.seen), *values_of((*view.cards, *view.dealer.cards)))


def _spare_bets(view: View) -> float:
    """How many more bets the player can pay for. A hand with no bet on it sets no limit."""
    return view.chips // view.hand.bet if view.hand.bet else float("inf")


def _hands_within_reach(view: View, shoe: Composition) -> int:
    """How many hands this pair can become, by the rules, the player's chips and the shoe."""
    pair = VALUE[view.cards[0]]
    allowed = most_hands(view.rules, pair) - max(view.hands_held - 1, 0)
    return max(2, int(min(allowed, 1 + _spare_bets(view), 2 + shoe[pair - 1])))


def _most_pips(up: int, hard: int) -> int:
    """The most that a hand and the dealer can take from the shoe and still need another card."""
    # The dealer draws on up to 16, and may hold any one card face down while the player draws.
    return 21 - hard + max(16 - up, TEN)


def _may_run_out(view: View, shoe: Composition, hands: int) -> bool:
    up, cards = VALUE[view.dealer.cards[0]], values_of(view.cards)
    if hands == 1:
        return pips(shoe) <= _most_pips(up, sum(cards))
    # Each further hand can take a ten on 20, or on its ace, and all but one start from the shoe.
    further = (hands - 1) * (ACE + TEN if cards[0] == ACE else 20 + TEN) - cards[0]
    return pips(shoe) <= _most_pips(up, cards[0]) + further
