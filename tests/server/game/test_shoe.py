"""When a shuffle falls due, and what happens when the shoe runs dry."""

from collections import Counter

import pytest

from tests.server.game.dealing import entries, house, new_game
from upcard_protocol.cards import DECK, RANKS
from upcard_protocol.events import Refilled
from upcard_server.game.catalogue import open_game
from upcard_server.game.chance import Chance, seeded_secrets
from upcard_server.game.round import SavedShoe

SEVEN = range(1, 8)


def used_shoe(rules, position=0, rounds=0, events=None):
    saved = SavedShoe(bytes(32), position, rounds)
    return open_game(rules, saved, Chance(seeded_secrets(0)), [] if events is None else events)


def play_greedily(game, seats):
    playing = game.deal(entries(seats))
    while playing.run():
        seat = min(playing.asks)
        options = playing.asks[seat].options
        playing.answer(seat, next(move for move in ("split", "hit", *options) if move in options))
    return playing.record("table", 1, False)


def cards_in(record):
    hands = [hand for seat in record.seats for hand in seat.hands]
    return [card for hand in (*hands, record.dealer) for card in hand.cards]


@pytest.mark.parametrize(
    ("rules", "position", "rounds", "seats", "reason"),
    [
        (house("classic"), 30, 5, 1, None),
        (house("classic"), 30, 6, 1, "rounds"),
        (house("casino"), 30, 900, 1, None),
        (house("casino"), 233, 1, 7, None),
        (house("casino"), 234, 1, 7, "penetration"),
        (house("chips"), 36, 1, 1, None),
        (house("chips"), 37, 1, 1, "penetration"),
        (house("chips", decks=5), 181, 1, 1, None),
        (house("chips", decks=5), 182, 1, 1, "penetration"),
        (house("classic"), 44, 1, 1, None),
        (house("classic"), 45, 1, 1, "low"),
        (house("classic"), 20, 1, 7, None),
        (house("classic"), 21, 1, 7, "low"),
        (house(decks=1, penetration=0.1, shuffle_every=1), 0, 0, 7, None),
    ],
)
def test_a_shuffle_falls_due_on_the_exact_round_or_card(rules, position, rounds, seats, reason):
    assert used_shoe(rules, position, rounds).shuffle_due(seats) == reason


def test_a_saved_shoe_goes_on_with_the_same_cards_and_the_same_count():
    game = used_shoe(house())
    play_greedily(game, SEVEN)
    reopened = open_game(house(), game.save(), Chance(seeded_secrets(1)), [])
    assert reopened.view() == game.view()
    assert play_greedily(reopened, SEVEN) == play_greedily(game, SEVEN)


def test_an_empty_shoe_takes_back_the_discards_but_no_card_on_the_table():
    events = []
    game = used_shoe(house("classic"), position=35, events=events)
    record = play_greedily(game, SEVEN)
    cards = cards_in(record)
    assert [event for event in events if isinstance(event, Refilled)] == [Refilled(False)]
    assert len(cards) == len(set(cards)) > 52 - 35
    assert (record.shuffled, record.seen, game.shuffle_due(1)) == (True, None, "emptied")


def test_after_a_refill_only_the_cards_on_the_table_count_as_seen():
    game = used_shoe(house("classic"), position=35)
    on_table = Counter(card[0] for card in cards_in(play_greedily(game, SEVEN)))
    assert game.view().seen == tuple(on_table[rank] for rank in RANKS)
    assert game.view().left == 52 - on_table.total()


def test_with_no_discards_either_a_new_deck_is_opened():
    events = []
    pairs = "2 3 4 5 6 7 8 9 " * 2 + "2 2 T T J J Q Q K K 3 3"
    game = new_game(house(decks=1), pairs, events)
    cards = cards_in(play_greedily(game, SEVEN))
    assert [event for event in events if isinstance(event, Refilled)] == [Refilled(True)]
    assert set(cards) == set(DECK) and max(Counter(cards).values()) == 2
    assert game.shuffle_due(1) == "emptied"


def test_one_round_may_use_up_the_discards_and_then_open_a_deck():
    events = []
    rules = house(decks=1)
    game = new_game(rules, "A 9 K 9 " + "2 3 4 5 6 7 8 9 " * 2 + "2 2 T T J J Q Q K K 3 3", events)
    play_greedily(game, [1])
    cards = cards_in(play_greedily(game, SEVEN))
    refills = [event for event in events if isinstance(event, Refilled)]
    assert refills == [Refilled(False), Refilled(True)]
    assert set(cards) == set(DECK) and max(Counter(cards).values()) == 2


def test_a_shoe_that_was_saved_after_running_dry_is_still_due_a_shuffle():
    game = used_shoe(house("classic"), position=35)
    play_greedily(game, SEVEN)
    assert used_shoe(house("classic"), game.save().position).shuffle_due(1) == "emptied"
