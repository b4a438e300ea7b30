"""Choosing ahead: private, open to change, and played in turn."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.budgets import examples
from tests.server.table.room import Room
from upcard_protocol.commands import Answer, SetMatch, SetRules, SitOut, TakeBackChoice
from upcard_protocol.events import Answered
from upcard_protocol.refusals import Code

THREE_HANDS = "T T 8 9 7 2 8 9 5 4"
"""17, 12 and a pair of eights, against 18. Then a 5 and a 4."""


def choose(room, name, choice):
    room.send(name, Answer(room.seat(name).ahead.id, choice))


def dealt(**options):
    room = Room("ada bob cy", THREE_HANDS, **options)
    room.bet()
    room.wait(2)
    return room


def at_result(**options):
    room = Room("ada bob", "T T 9 T T 9", pace="normal", **options)
    room.play()
    return room


def test_later_seats_are_shown_their_first_moves_and_asked_under_the_same_id():
    room = dealt()
    ada, bob, cy = room.view.seats
    assert (ada.ahead, "split" in bob.ahead.options, "split" in cy.ahead.options) == (
        None,
        False,
        True,
    )
    room.wait(27)
    room.answer("ada", "stand")
    assert (room.seat("bob").question, room.seat("bob").ahead) == (bob.ahead, None)
    assert room.seconds_left("bob") == 30


def test_nothing_is_offered_until_the_peek_is_over():
    room = Room("ada bob", "T T A 7 7 5")
    room.bet()
    room.answer("ada", "no")
    assert room.seat("bob").ahead is None
    room.answer("bob", "no")
    assert room.seat("bob").ahead.kind == "move"


def test_the_last_choice_is_played_in_turn_and_only_the_first_move():
    room = dealt()
    question = room.seat("bob").ahead.id
    choose(room, "bob", "stand")
    choose(room, "bob", "hit")
    assert (room.seat("bob").decided, room.cards("bob")) == (True, ["T 2"])
    room.answer("ada", "stand")
    assert (room.cards("bob"), room.asked, room.seat("bob").decided) == (
        ["T 2 5"],
        {"bob": "move"},
        False,
    )
    assert room.refusal("bob", Answer(question, "hit")) == Code.STALE


def test_frames_are_the_same_whichever_move_was_chosen():
    def frame(choice):
        room = dealt()
        choose(room, "cy", choice)
        return room.view, room.told(object), room.table.snapshot()

    assert frame("split") == frame("double") == frame("surrender")


def test_a_choice_that_is_withdrawn_is_asked_for():
    room = dealt()
    choose(room, "bob", "hit")
    room.send("bob", TakeBackChoice(room.seat("bob").ahead.id))
    assert not room.seat("bob").decided
    room.answer("ada", "stand")
    assert (room.cards("bob"), room.asked) == (["T 2"], {"bob": "move"})


def test_a_choice_that_is_not_on_offer_is_refused_at_once():
    room = dealt()
    assert room.refusal("bob", Answer(room.seat("bob").ahead.id, "split")) == Code.NOT_ON_OFFER
    room = at_result()
    assert room.refusal("bob", Answer(room.seat("bob").ahead.id, 501)) == Code.BAD_BET


def test_each_seat_that_chose_ahead_gets_a_frame_of_its_own():
    room = dealt(pace="normal")
    choose(room, "bob", "double")
    choose(room, "cy", "stand")
    room.answer("ada", "stand")
    moves = []
    for _ in range(3):
        moves.append([event.name for event in room.told(Answered) if event.kind == "move"])
        room.wait(room.table.deadline() - room.now)
    assert moves == [["ada"], ["ada", "bob"], ["ada", "bob", "cy"]]


def test_the_next_bet_is_secret_while_the_result_is_on_show():
    room = at_result()
    before = room.seat("ada")
    choose(room, "ada", 300)
    assert (room.view.phase, room.seat("ada")) == ("result", replace(before, decided=True))
    assert room.table.waiting_choice(room.ids["ada"]) == 300
    room.wait(3)
    assert (room.seat("ada").bet, room.asked) == (300, {"bob": "bet"})


def test_no_bet_is_offered_ahead_of_a_shuffle():
    assert at_result(shuffle_every=1).seat("ada").ahead is None


@pytest.mark.parametrize("change", ["rules", "match", "sitting out"])
def test_a_bet_chosen_ahead_lapses_if_the_round_is_not_the_one_that_it_was_for(change):
    room = at_result()
    choose(room, "ada", 300)
    if change == "sitting out":
        room.send("ada", SitOut(True))
        room.send("ada", SitOut(False))
    else:
        room.control(SetMatch(2) if change == "match" else SetRules(replace(room.rules, decks=2)))
    room.wait(5)
    assert (room.seat("ada").bet, room.asked["ada"]) == (0, "bet")


@settings(max_examples=examples(40))
@given(st.integers(0, 10**6), st.integers(2, 7), st.randoms(use_true_random=True))
def test_the_records_are_the_same_for_any_choices_made_ahead_at_any_time(seed, people, chance):
    names = " ".join(f"p{number}" for number in range(people))
    options = {"seed": seed, "decks": 1, "turn_seconds": 0, "bet_seconds": 0, "pace": "normal"}
    wishes = {}

    def wish(room, seat, question):
        """What this player wants to do here, whenever they come to be asked."""
        number = room.view.round + (room.view.phase == "result")
        cards = question.is_turn and tuple(hand.cards for hand in seat.hands)
        key = (number, seat.name, question.kind, question.hand, cards)
        return wishes.setdefault(key, anything(question))

    def anything(question):
        choices = ("yes",) if question.kind == "rebuy" else question.options
        return chance.choice(choices or range(question.least, question.most + 1))

    def play(chooses_ahead):
        room = Room(names, **options)
        while len(room.records) < 3:
            seat = chance.choice(room.view.seats)
            if seat.question:
                room.answer(seat.name, wish(room, seat, seat.question))
            elif seat.ahead and chooses_ahead:
                choose(room, seat.name, anything(seat.ahead))
                if chance.random() < 0.2:
                    room.send(seat.name, TakeBackChoice(seat.ahead.id))
                else:
                    choose(room, seat.name, wish(room, seat, seat.ahead))
            room.wait(chance.random() / 2)
        return room.records

    assert play(chooses_ahead=False) == play(chooses_ahead=True)
