"""The draw that turns a secret into a shoe."""

from collections import Counter

import pytest

from tests.simulation import reference
from upcard_protocol.cards import DECK
from upcard_protocol.shuffle import Shuffle, commitment_to

SECRET = bytes(range(32))


def order(secret, decks, top=()):
    shuffle = Shuffle(secret, decks, top)
    return [shuffle.draw() for _ in range(52 * decks)]


def test_the_documented_secret_gives_the_documented_commitment_and_cards():
    commitment = "d85adb8af51a4ff9f134aaea7b5e63dd4e8e6b24d11d71a64bc559615c8c4460"
    one, six = (" ".join(order(SECRET, decks)) for decks in (1, 6))
    assert commitment_to(SECRET) == commitment
    assert one.startswith("7S KH 5S 7H 5C 6H JS 9D AD 4H") and one.endswith("9S 3S 6C JD")
    assert six.startswith("7S AS 2H JD QS 4S TH 7S 4C 5S") and six.endswith("KC 9H 2D JH")


@pytest.mark.parametrize("decks", range(1, 9))
def test_a_shoe_is_a_permutation_of_its_decks_in_the_specified_order(decks):
    # Eight decks reject a word in about half of all shoes, so that step is covered too.
    for number in range(6):
        secret = bytes([number]) * 32
        cards = order(secret, decks)
        assert Counter(cards) == Counter(DECK * decks)
        assert cards == reference.shoe_order(secret, decks)


def test_every_card_is_as_likely_in_every_place():
    shoes = 2600
    counts = Counter()
    for number in range(shoes):
        counts.update(enumerate(order(number.to_bytes(32, "big"), 1)))
    expected, freedom = shoes / 52, 51 * 51
    chi_squared = sum((count - expected) ** 2 / expected for count in counts.values())
    assert len(counts) == 52 * 52
    assert abs(chi_squared - freedom) < 4 * (2 * freedom) ** 0.5


def test_stacked_cards_are_moved_to_the_top_not_added():
    cards = order(SECRET, 2, ("AS", "7D", "AS"))
    assert cards[:3] == ["AS", "7D", "AS"]
    assert Counter(cards) == Counter(DECK * 2)


def test_an_empty_pile_becomes_the_earlier_rounds_cards_and_then_a_new_deck():
    shuffle = Shuffle(SECRET, 1)
    discards = [shuffle.draw() for _ in range(10)]
    shuffle.begin_round()
    cards = [shuffle.draw() for _ in range(42 + 10 + 52)]
    assert sorted(cards[42:52]) == sorted(discards)
    assert sorted(cards[52:]) == sorted(DECK)
