"""Cards as people type them, and what hands are worth."""

import itertools
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.simulation import reference
from upcard_protocol.cards import DECK, CardsError, parse_cards
from upcard_protocol.hands import hand_of


@pytest.mark.parametrize("text", ["AS TD 7H", "as,10d,7h", " As ,\ttd\n7H, "])
def test_cards_may_be_in_any_case_with_spaces_or_commas(text):
    assert parse_cards(text, 1) == ("AS", "TD", "7H")


def test_a_card_with_no_suit_is_a_copy_that_is_not_named_even_later_on():
    assert parse_cards("7 7S 7H 7C", 1) == ("7D", "7S", "7H", "7C")


@pytest.mark.parametrize("word", ["1", "11", "0", "AX", "S", "A2", "ASS", "10SS", "A♠"])
def test_a_misspelt_card_is_refused_by_name(word):
    with pytest.raises(CardsError, match=f"'{word}' is not a card"):
        parse_cards(f"AS {word}", 1)


@pytest.mark.parametrize(
    ("text", "card"), [("AS AS", "AS"), ("A A A A A", "A"), ("K K K K KS", "K")]
)
def test_more_copies_than_the_shoe_holds_are_refused(text, card):
    with pytest.raises(CardsError, match=f"Too many of {card}: 1 deck holds"):
        parse_cards(text, 1)
    assert len(parse_cards(text, 2)) == len(text.split())


@pytest.mark.parametrize(
    ("cards", "total", "soft"),
    [
        ("J Q", 20, False),
        ("A 6", 17, True),
        ("A A", 12, True),
        ("A A A 6", 19, True),
        ("K A A", 12, False),
        ("A 6 T", 17, False),
        ("A 5 5 A", 12, False),
        ("K Q 2", 22, False),
    ],
)
def test_an_ace_counts_11_unless_that_would_bust_the_hand(cards, total, soft):
    hand = hand_of(parse_cards(cards, 1))
    assert (hand.total, hand.soft) == (total, soft)


def test_every_order_of_five_cards_has_the_right_total():
    for cards in itertools.product(["AS", "2S", "5S", "9S", "KS"], repeat=5):
        assert hand_of(cards).total == reference.total(cards)


def test_a_natural_is_21_on_two_cards_of_an_unsplit_hand():
    assert hand_of(["AS", "KD"]).natural
    assert not hand_of(["AS", "KD"], from_split=True).natural
    assert not hand_of(["7S", "7D", "7H"]).natural


@given(
    st.text("AaKkTt0129SsHd ,\t\u00df\u017f\u0660\u2660", max_size=30) | st.text(),
    st.integers(1, 8),
)
def test_any_text_is_refused_in_a_safe_line_or_gives_cards_that_the_shoe_holds(text, decks):
    try:
        cards = parse_cards(text, decks)
    except CardsError as error:
        assert str(error).isprintable()
    else:
        assert Counter(cards) <= Counter(DECK * decks)
        assert parse_cards(" ".join(cards), decks) == cards
