"""What a strategy is shown."""

from upcard_protocol.cards import RANKS
from upcard_protocol.hands import Hand, hand_of
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import Rival, Tournament, View, view_for
from upcard_protocol.tournament import Contender, RaceView, TournamentView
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


def test_a_rival_who_is_still_in_shows_this_bet_and_the_last_without_its_double():
    doubled = Hand(("5S", "6D", "TD"), 21, bet=100, doubled=True)
    seats = (
        SeatView(1, "ada", 900),
        SeatView(2, "bo", 1070, bet=30, hands=(doubled,)),
        SeatView(3, "cy", 0, hands=(doubled,)),
    )
    contenders = Contender("bo", 2, 1100), Contender("ada", 1, 900), Contender("cy", 3, 0, True)
    tournament = TournamentView(5, race=RaceView("table", 4, 1, 2, contenders))
    table = TableView("table", Rules(), "betting", 2, Hand(), seats, tournament=tournament)
    rivals = (Rival("bo", 1100, bet=30, last_bet=50),)
    assert view_for(table, seats[0]).tournament == Tournament(4, 1, False, rivals)
