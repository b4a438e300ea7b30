"""A position to evaluate, from cards as people type them."""

from upcard_client.study.coach.shoe import (
    ACE,
    TEN,
    OddsError,
    blackjack_rules,
    must_have_natural,
    ranks_with,
    unseen,
    up_value,
)
from upcard_protocol.cards import DECK, NO_CARDS, VALUE, Card, CardsError, parse_cards
from upcard_protocol.hands import hand_of, moves_on_offer
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View

_ANY_TEN = ("T", "10")


def position(rules: Rules, hand: str, dealer: str, seen: str = "") -> View:
    """The view of an unsplit hand. A `T` with no suit may be any ten-value card.

    Raises `OddsError` or `CardsError` if the position could not arise.
    """
    rules = blackjack_rules(rules)
    held, shown, gone = (text.replace(",", " ").split() for text in (hand, dealer, seen))
    cards = _read(held + shown + gone, rules.decks)
    if len(held) < 2:
        raise OddsError('A hand has at least two cards. Name them all, such as "T 6".')
    if len(shown) != 1:
        raise OddsError("The dealer shows exactly one card. Name just that one, such as T.")
    mine, up_card = hand_of(cards[: len(held)]), cards[len(held)]
    if mine.total > 21:
        raise OddsError(f"That hand is bust, with {mine.total}. Name a hand of 21 or less.")
    if 0 < rules.charlie < len(held):
        raise OddsError(f"A hand wins with {rules.charlie} cards here, so none holds more.")
    view = View(
        rules,
        chips=0,
        seen=ranks_with(NO_CARDS, cards),
        hand=mine,
        dealer=hand_of([up_card]),
        moves=moves_on_offer(rules, mine, up=VALUE[up_card]) or ("stand",),
        hands_held=1,
    )
    if must_have_natural(rules, unseen(view), VALUE[up_card]):
        raise OddsError(
            "Every unseen card gives the dealer a natural, so this hand would never be played. "
            "Name fewer cards as seen."
        )
    return view


def asked_first(view: View) -> list[str]:
    """The kinds of question that come before the turn of a position's hand, in order."""
    rules, up = view.rules, up_value(view)
    offered = {
        "surrender": rules.surrenders_early(up) and not view.hand.natural,
        "insurance": rules.offers_insurance and up == ACE,
    }
    return [kind for kind, asked in offered.items() if asked and len(view.cards) == 2]


def _read(words: list[str], decks: int) -> list[Card]:
    """One card for each word. A ten with no suit is any ten-value card that was not named."""
    named = parse_cards(" ".join(word for word in words if word.upper() not in _ANY_TEN), decks)
    tens = [card for card in DECK * decks if VALUE[card] == TEN]
    most = len(tens)
    for card in named:
        if VALUE[card] == TEN:
            tens.remove(card)
    if len(words) - len(named) > len(tens):
        raise CardsError(
            f"Too many ten-value cards: the shoe holds {most}. Name fewer, or add decks."
        )
    tens.sort(key=lambda card: card[0] != "T")
    spare, exact = iter(tens), iter(named)
    return [next(spare if word.upper() in _ANY_TEN else exact) for word in words]
