"""What a strategy is shown."""

from upcard_protocol.cards import RANKS
from upcard_protocol.hands import hand_of
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View, view_for
from upcard_protocol.view import Question, SeatView, TableView

HANDS = (hand_of(["8S", "TD"], from_split=True), hand_of(["8D", "AH"], from_split=True))


def having_seen(decks, counts):
    return View(Rules(decks=decks), 0, tuple(counts.get(rank, 0) for rank in RANKS))


def shown(phase, question):
    seat = SeatView(1, "ada", 90, hands=HANDS, question=question)
    return view_for(TableView("table", Rules(), phase, 1, hand_of(["AS"]), (seat,)), seat)


def test_a_running_count_of_4_with_52_cards_unseen_is_a_true_count_of_exactly_4():
    view = having_seen(2, {"2": 8, "6": 8, "7": 8, "8": 8, "9": 8, "K": 8, "A": 4})
    assert (view.running_count, view.unseen, view.true_count) == (4, 52, 4.0)


def test_the_true_count_survives_the_last_card_and_an_empty_shoe():
    everything = dict.fromkeys(RANKS, 4)
    assert having_seen(1, everything | {"K": 3}).true_count == 52
    assert having_seen(1, everything).true_count == 0


def test_a_move_is_shown_the_hand_that_is_being_asked_about():
    view = shown("playing", Question(7, "move", ("hit", "stand"), hand=1))
    assert (view.cards, view.total, view.soft, view.upcard) == (("8D", "AH"), 19, True, 11)
    assert (view.moves, view.hands_held, view.chips) == (("hit", "stand"), 2, 90)


def test_a_bet_is_not_shown_the_last_rounds_cards():
    view = shown("betting", Question(8, "bet"))
    assert (view.cards, view.upcard, view.chips) == ((), 0, 90)
