"""Cards counted by value, which is all that the odds depend on."""

from collections.abc import Iterable, Sequence
from math import comb, prod

from msgspec.structs import replace

from upcard_protocol.cards import DECK, RANK_INDEX, RANKS, SUITS, VALUE, Card, RankCounts
from upcard_protocol.hands import Move
from upcard_protocol.rule_checks import checked_rules
from upcard_protocol.rules import INSURANCE_PAYS, Rules
from upcard_protocol.strategy import View

Composition = tuple[int, ...]
"""How many cards there are of each value: aces at index 0, ten-value cards at index 9."""

ACE, TEN = 1, 10
VALUES = range(ACE, TEN + 1)
MOVES: tuple[Move, ...] = ("stand", "hit", "double", "split", "surrender")
"""Of two moves with the same value, the earlier is chosen."""

SURRENDERED = -0.5
"""The value of giving a hand up."""

TIE = 1e-12
"""Values that are closer than this differ only by rounding."""

COMPLETES_NATURAL = {ACE: TEN, TEN: ACE}
"""For an up card, the value that would give the dealer a natural."""


class OddsError(ValueError):
    """There are no odds for this position. The message says what to change."""


def full_shoe(decks: int) -> Composition:
    return by_value((decks * len(SUITS),) * len(RANKS))


def by_value(ranks: RankCounts) -> Composition:
    """Counts by rank, with tens, jacks, queens and kings taken together."""
    return (*ranks[:9], sum(ranks[9:]))


def unseen(view: View) -> Composition:
    """The cards that this view has not been shown, a hole card among them."""
    # More can have been seen than the shoe held, once a new deck has been opened.
    counts = zip(full_shoe(view.rules.decks), by_value(view.seen), strict=True)
    return tuple(max(held - seen, 0) for held, seen in counts)


def ranks_with(seen: RankCounts, cards: Iterable[Card]) -> RankCounts:
    """Counts by rank, with these cards seen too."""
    counts = list(seen)
    for card in cards:
        counts[RANK_INDEX[card]] += 1
    return tuple(counts)


def values_of(cards: Iterable[Card]) -> tuple[int, ...]:
    """What each card counts, with an ace as 1."""
    return tuple(VALUE[card] for card in cards)


def card_of(value: int) -> Card:
    """A card of this value, for where its suit does not matter."""
    return DECK[value - 1]


def up_value(view: View) -> int:
    """What the dealer's up card counts. An ace is 1 here, and 11 in `view.upcard`."""
    return VALUE[view.dealer.cards[0]]


def without(shoe: Composition, *values: int) -> Composition:
    """The shoe less one card for each value given."""
    return tuple(count - values.count(value) for value, count in enumerate(shoe, ACE))


def pips(shoe: Composition) -> int:
    """What all the cards add up to, with aces as 1."""
    return sum(value * count for value, count in enumerate(shoe, ACE))


def natural_chance(shoe: Composition, up: int) -> float:
    """The chance that a card from this shoe, which is not empty, makes the dealer a natural."""
    return shoe[COMPLETES_NATURAL[up] - 1] / sum(shoe) if up in COMPLETES_NATURAL else 0.0


def insurance_gain(natural: float) -> float:
    """What insuring is worth at this chance of a natural, in first bets."""
    return (INSURANCE_PAYS * natural - (1 - natural)) / 2


def must_have_natural(rules: Rules, shoe: Composition, up: int) -> bool:
    return rules.hole_card and any(shoe) and natural_chance(shoe, up) == 1


def as_if_peeking(rules: Rules) -> Rules:
    """Turn `original_bets_only` into a peek, which is simpler to solve.

    Either way, the dealer's natural costs the player just the first bet.
    """
    return replace(rules, hole_card=True) if rules.original_bets_only else rules


def best_total(hard: int, has_ace: bool) -> int:
    """The total of a hand that adds up to `hard` with its aces as 1."""
    return hard + 10 if has_ace and hard <= 11 else hard


def why_no_coach(rules: Rules) -> str | None:
    if rules.game != "blackjack":
        return "The coach knows only blackjack."
    if not rules.known:
        return "This table has rules that the coach does not know. A later Upcard may know them."
    return None if rules.coach else "The coach is turned off at this table."


def blackjack_rules(rules: Rules) -> Rules:
    """The rules, checked. Raises `OddsError` for the duel, which is not dealt from a shoe."""
    rules = checked_rules(rules)
    if rules.game != "blackjack":
        raise OddsError(
            "The duel has no deck, so it has no odds or chart. "
            "Choose blackjack rules, such as casino."
        )
    return rules


def deal_chance(shoe: Composition, cards: Sequence[int]) -> float:
    """The chance that a hand of this many cards holds these values, in any order."""
    return prod(map(comb, shoe, map(cards.count, VALUES))) / comb(sum(shoe), len(cards))
