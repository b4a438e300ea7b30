"""The client's state machine, with no sockets and no clock."""

import pytest
from msgspec.structs import replace

from tests.client.session.scripted import BET, GREETING, MOVE, Scripted, record_of, view_of
from upcard_client import LinkChanged, Refusal, Rules, TableError
from upcard_client.session.journal_hooks import JournalHooks
from upcard_protocol.commands import Answer, Hello, Join, Say, SitOut
from upcard_protocol.events import MatchEnded, Renamed, RoundEnded, Said
from upcard_protocol.messages import Goodbye, Refused, State, Welcome
from upcard_protocol.view import Ending, Question, Standing

TOKEN = "t" * 16


def test_a_question_is_open_until_it_is_answered_and_only_at_its_own_table():
    table = Scripted().admit(view_of(MOVE))
    table.client.answer("hit")
    table.show(view_of(MOVE))
    assert (table.sent[-1], table.client.question) == (Answer(MOVE.id, "hit"), None)
    table.show(view_of(MOVE, name="another"))
    assert table.client.question == MOVE


@pytest.mark.parametrize(
    ("code", "reopens"), [("paused", True), ("bad_bet", True), ("stale", False)]
)
def test_a_refused_answer_opens_its_question_again_unless_it_came_too_late(code, reopens):
    table = Scripted().admit(view_of(BET))
    table.client.answer(10)
    table.say(Refused(code, "No.", BET.id + 1))
    assert table.client.question is None
    table.say(Refused(code, "No.", BET.id))
    assert (table.client.question == BET) is reopens


def test_a_pause_that_arrives_just_before_an_answer_leaves_the_question_alive():
    table = Scripted().admit(view_of(MOVE))
    table.show(view_of(MOVE, paused=True))
    with pytest.raises(Refusal):
        table.client.answer("hit")
    table.show(view_of(MOVE))
    table.client.answer("hit")
    assert table.sent.count(Answer(MOVE.id, "hit")) == 1


@pytest.mark.parametrize(("asked_again", "resent"), [(MOVE, 1), (replace(MOVE, id=3), 0)])
def test_an_answer_given_while_the_link_is_down_waits_for_its_own_question(asked_again, resent):
    table = Scripted().admit(view_of(MOVE))
    table.cut()
    table.client.answer("stand")
    table.client.say("kept")
    table.client.send(SitOut(True))
    table.admit(view_of(asked_again))
    way_back = [Hello("ada", TOKEN), Join("casino", since=0)]
    assert table.sent == way_back + [Answer(MOVE.id, "stand")] * resent + [Say("kept")]


def test_rounds_missed_in_an_outage_are_told_once_and_count_towards_those_asked_for():
    table = Scripted(join=Join(rounds=3)).admit(view_of(BET))
    table.show(view_of(round=2), RoundEnded(record_of(1)))
    table.cut()
    recent = tuple(map(record_of, (1, 2, 3, 4)))
    table.admit(view_of(BET, round=5), events=[RoundEnded(recent[3])], recent=recent)
    assert table.sent[1] == Join("casino", rounds=2, since=1)
    assert [record.round for record in table.client.moment.records] == [2, 3]
    assert table.client.finished and table.client.question is None


def test_the_properties_wait_for_the_update_to_be_handed_out():
    client = Scripted().admit(view_of(BET)).client
    client.receive(State(2, 100.0, view_of(MOVE)), now=40.0)
    assert (client.question, client.clock_ahead) == (BET, 60)
    client.next_update()
    assert client.question == MOVE


@pytest.mark.parametrize(("waits", "patience"), [(False, 120), (True, 3600)])
def test_retries_slow_down_and_then_stop(waits, patience):
    table, delays = Scripted(join=Join(waits=waits)).admit(view_of()), []
    with pytest.raises(TableError, match="Join again"):
        while True:
            delays.append(table.cut())
            table.now += delays[-1]
    assert delays[0] <= 0.25 and 1.5 <= delays[-1] == max(delays) <= 3
    assert patience < table.now <= patience + 3
    assert table.updates.count(LinkChanged(up=False)) == 1


def test_a_first_attempt_is_not_retried():
    with pytest.raises(TableError):
        Scripted().cut()


@pytest.mark.parametrize(("waits", "returns"), [(True, False), (False, True)])
def test_a_goodbye_is_final_for_a_script_and_when_the_table_has_closed(waits, returns):
    table, ending = Scripted(join=Join(waits=waits)).admit(view_of()), Ending(())
    with pytest.raises(TableError) as goodbye:
        table.say(Goodbye("closed", "Bye.", returns=returns, ending=ending))
    with pytest.raises(TableError):
        table.cut(goodbye.value)
    assert (goodbye.value.code, goodbye.value.ending) == ("closed", ending)


def test_a_person_waits_for_a_server_that_will_return():
    table = Scripted(join=Join(waits=True)).admit(view_of())
    with pytest.raises(TableError) as goodbye:
        table.say(Goodbye("closed", "Bye.", returns=True))
    table.cut(goodbye.value)
    assert table.updates[-1] == LinkChanged(up=False, server_stopped=True)
    assert table.admit(view_of(BET)).client.question == BET


def test_a_new_name_keeps_the_seat_and_the_round_that_ends_as_it_changes():
    table = Scripted().admit(view_of(MOVE))
    table.say(Welcome("bo"))
    assert (table.client.name, table.client.question) == ("ada", MOVE)
    table.show(view_of(BET, me="bo"), RoundEnded(record_of(1)), Renamed("ada", "bo"))
    assert (table.client.name, table.client.moment.records) == ("bo", [record_of(1, "bo")])
    assert sum(isinstance(command, Join) for command in table.sent) == 1


def test_a_link_that_drops_during_a_change_of_name_comes_back_to_play():
    table = Scripted().admit(view_of(BET))
    table.cut()
    table.admit(view_of(BET, me="bo"), name="bo")
    assert (table.sent[1].watch, table.client.question) == (False, BET)


def test_a_client_that_insists_takes_no_seat_under_a_numbered_name():
    table = Scripted(Hello("ada", TOKEN, suffix=0), exact_name=True)
    with pytest.raises(TableError) as refusal:
        table.admit(view_of(), name="ada-2")
    assert refusal.value.code == "name_taken" and len(table.sent) == 1


def test_the_journal_gets_our_rounds_under_the_rules_that_they_were_played_by():
    kept = []
    journal = JournalHooks(lambda _, *round: kept.append(round), lambda *told: kept.append(told[2]))
    table = Scripted(journal=journal).admit(view_of(me="bo"), name="bo")
    ours, theirs = (MatchEnded((Standing(1, name, 0),)) for name in ("bo", "cy"))
    rounds = RoundEnded(record_of(1, "cy")), RoundEnded(record_of(2, "bo"))
    table.show(view_of(me="bo", rules=Rules(decks=1)), *rounds, ours, theirs)
    assert kept == [Renamed("ada", "bo"), (record_of(2, "bo"), Rules()), ours]


def test_another_server_at_the_same_address_is_told_nothing():
    table = Scripted().admit(view_of())
    table.cut()
    with pytest.raises(TableError, match="different server"):
        table.client.opened(replace(GREETING, server_id="1" * 32), table.sent.append)
    assert table.sent == []


@pytest.mark.parametrize("choice", [1, 5, "3", True, "fold"])
def test_a_number_outside_a_questions_range_is_refused_at_once(choice):
    table = Scripted().admit(view_of(Question(1, "guess", ("pass",), least=2, most=4)))
    with pytest.raises(Refusal, match="from 2 to 4"):
        table.client.answer(choice)
    table.client.answer(4)


def test_chat_that_a_dying_link_swallowed_is_sent_again_and_no_line_twice():
    table = Scripted().admit(view_of())
    for line in ("gg", "heard", "gg"):
        table.client.say(line)
    table.show(view_of(), Said("ada", "gg"))
    table.cut()
    table.admit(view_of(), chat=(Said("ada", "gg"), Said("ada", "heard")))
    assert table.sent[2:] == [Say("gg")]


@pytest.mark.parametrize("password", [None, "the old one"])
def test_a_password_that_changed_in_a_restart_is_not_called_wrong(password):
    table = Scripted(Hello("ada", TOKEN, password)).admit(view_of())
    table.cut()
    with pytest.raises(TableError, match="has a new password"):
        table.client.opened(replace(GREETING, needs_password=True), table.sent.append)
        table.say(Refused("bad_password", "Wrong password."))
