"""The value of each move in a position, for the cards that are really left."""

from msgspec.structs import replace

from upcard_client.study.coach.shoe import (
    ACE,
    MOVES,
    SURRENDERED,
    TEN,
    TIE,
    Composition,
    OddsError,
    as_if_peeking,
    blackjack_rules,
    by_value,
    full_shoe,
    insurance_gain,
    must_have_natural,
    natural_chance,
    pips,
    unseen,
    up_value,
    values_of,
    without,
)
from upcard_client.study.coach.short_shoe import ShortShoe
from upcard_client.study.coach.solver import Solution, number_of
from upcard_client.study.coach.splits import max_hands, split_value
from upcard_protocol.cards import VALUE
from upcard_protocol.hands import Move, is_charlie, moves_on_offer
from upcard_protocol.rules import NATURAL_PAYS_TENTHS
from upcard_protocol.strategy import View
from upcard_protocol.wire import Value


class Odds(Value, frozen=True):
    """What a position is worth. Where the dealer peeks, it assumes that there is no natural."""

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
    rules = blackjack_rules(view.rules)
    view = replace(view, rules=rules)
    if len(view.cards) < 2 or not view.dealer.cards or view.total > 21:
        raise OddsError("There is no hand to play. Ask again when it is your turn.")
    up, shoe = up_value(view), unseen(view)
    if must_have_natural(rules, shoe, up):
        # The peek found none, so the hole card was not one of these: the shoe has been refilled.
        shoe = full_shoe(0)
    natural = natural_chance(shoe if any(shoe) else _discards(view), up)
    if view.hand.natural:
        payout = NATURAL_PAYS_TENTHS[rules.blackjack_pays] / 10
        value = payout if rules.hole_card else payout * (1 - natural)
        return Odds({"stand": value}, "stand", 0.0, may_run_out=not any(shoe))

    playable = view.total < 21 and not is_charlie(rules, len(view.cards), view.total)
    moves = [move for move in MOVES if move in view.moves and playable] or ["stand"]
    hands = _max_split_hands(view, shoe) if "split" in moves else 1
    joint, bust = _joint_values(view, shoe, hands)
    played = 1 - natural if rules.hole_card else 1.0
    ev = {move: SURRENDERED if move == "surrender" else joint[move] / played for move in moves}
    highest = max(ev.values())
    best = next(move for move in ev if ev[move] >= highest - TIE)
    return Odds(ev, best, min(bust / played, 1.0), _may_run_out(view, shoe, hands))


def insurance_value(view: View) -> float:
    """The expected gain from insuring against an ace, per unit of the first bet."""
    return insurance_gain(_dealer_natural_chance(view, ACE))


def _dealer_natural_chance(view: View, up: int) -> float:
    """The chance of a natural from this up card, before any peek."""
    shoe = unseen(replace(view, rules=blackjack_rules(view.rules)))
    return natural_chance(shoe if any(shoe) else _discards(view), up)


def answer_values(kind: str, view: View) -> dict[str, float]:
    """What each answer to a move, insurance or early surrender is worth, in first bets."""
    if kind == "insurance":
        return {"no": 0.0, "yes": insurance_value(view)}
    if kind == "surrender":
        return {"no": _value_of_playing_on(view), "yes": SURRENDERED}
    return dict(evaluate(view).ev.items())


def _value_of_playing_on(view: View) -> float:
    """What a hand is worth before the peek, with the best use of insurance and of its turn."""
    rules, up, spare_bets = view.rules, up_value(view), _spare_bets(view)
    moves = moves_on_offer(rules, view.hand, can_pay=spare_bets >= 1, up=up)
    value = max(evaluate(replace(view, moves=moves)).ev.values())
    if rules.hole_card:
        natural = _dealer_natural_chance(view, up)
        value = (1 - natural) * value - natural
    if up == ACE and rules.insurance and 2 * view.chips >= view.hand.bet:
        value += max(insurance_value(view), 0.0)
    return value


def _joint_values(view: View, shoe: Composition, hands: int) -> tuple[dict[str, float], float]:
    """Move values and the chance of busting, joint with a peek finding nothing."""
    rules, up, cards = view.rules, up_value(view), values_of(view.cards)
    pair = cards[0]
    if hands > 1 and _spare_bets(view) < 2:
        rules = replace(rules, double_after_split=False)
    one_hand = _max_pips(up, pair if hands > 1 else sum(cards))
    if pips(shoe) <= one_hand:
        short = ShortShoe(rules, up, _discards(view))
        values = short.values(shoe, *cards)
        if hands > 1:
            values["split"] = short.split(shoe, pair)
        return values, short.bust(shoe, sum(cards))

    before_deal = tuple(count + cards.count(value) for value, count in enumerate(shoe, ACE))
    solved = as_if_peeking(rules)
    solution = Solution(solved, up, before_deal, cards)
    values = solution.values(*cards)
    if hands > 1:
        # A resplit is valued with up to two more pair cards gone, which must leave enough.
        while pips(shoe) - pair * min(2 * (hands - 2), shoe[pair - 1]) <= one_hand:
            hands -= 1
        values["split"] = split_value(solved, up, before_deal, pair, hands)
    if solved.hole_card == rules.hole_card:
        return values, float(solution.bust[number_of(*cards)])
    # The hands of a split share the one bet that a natural takes.
    lost = natural_chance(shoe, up) / max(view.hands_held, 1)
    bust = sum(shoe[21 - sum(cards) :]) / sum(shoe)
    return {move: value - lost for move, value in values.items()}, bust


def _discards(view: View) -> Composition:
    """The cards that would refill the shoe. Other seats' cards are counted among them."""
    return without(by_value(view.seen), *values_of((*view.cards, *view.dealer.cards)))


def _spare_bets(view: View) -> float:
    """How many more bets the player can pay for. A hand with no bet on it sets no limit."""
    return view.chips // view.hand.bet if view.hand.bet else float("inf")


def _max_split_hands(view: View, shoe: Composition) -> int:
    """How many hands this pair can become, by the rules, the player's chips and the shoe."""
    pair = VALUE[view.cards[0]]
    allowed = max_hands(view.rules, pair) - max(view.hands_held - 1, 0)
    return max(2, int(min(allowed, 1 + _spare_bets(view), 2 + shoe[pair - 1])))


def _max_pips(up: int, hard: int) -> int:
    """The most that a hand and the dealer can take from the shoe and still need another card."""
    # The dealer draws on up to 16, and may hold any one card face down while the player draws.
    return 21 - hard + max(16 - up, TEN)


def _may_run_out(view: View, shoe: Composition, hands: int) -> bool:
    up, cards = up_value(view), values_of(view.cards)
    # Burned cards are unseen, but cannot be drawn. They may all be tens.
    left = pips(shoe) - TEN * view.rules.burn
    if hands == 1:
        return left <= _max_pips(up, sum(cards))
    # Each further hand can take a ten on 20, or on its ace, and all but one start from the shoe.
    further = (hands - 1) * (ACE + TEN if cards[0] == ACE else 20 + TEN) - cards[0]
    return left <= _max_pips(up, cards[0]) + further
