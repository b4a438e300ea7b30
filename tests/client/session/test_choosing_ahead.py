"""A choice made before our turn, as the client and the session keep it."""

import pytest
from msgspec.structs import replace

from tests.client.session.scripted import BET, MOVE, Scripted, ahead_of, view_of
from upcard_client.session.player_session import PlayerSession
from upcard_client.session.slash import run_slash
from upcard_client.storage.preferences import Preferences
from upcard_client.study.review.table_coach import TableCoach
from upcard_protocol.commands import Answer, TakeBackChoice
from upcard_protocol.events import Answered
from upcard_protocol.refusals import Refusal


def waiting(view, chooses_ahead=True, training=False):
    table, settings = Scripted(), Preferences(lessons=False, training=training)
    session = PlayerSession(table.client, settings, TableCoach(), chooses_ahead=chooses_ahead)
    table.on_update = session.absorb
    table.admit(view).sent.clear()
    return table, session


def test_a_choice_is_checked_and_can_be_changed_and_withdrawn():
    table, session = waiting(ahead_of(MOVE))
    assert not session.answer("split") and session.answer("hit") and session.answer("stand")
    table.show(ahead_of(MOVE, decided=True))
    assert table.client.chosen == "stand"
    run_slash(session, "/takeback")
    assert table.sent == [Answer(2, "hit"), Answer(2, "stand"), TakeBackChoice(2)]
    table.show(view_of(MOVE))
    assert (table.client.question, table.client.chosen) == (MOVE, None)


def test_a_choice_that_crosses_with_the_turn_is_that_turns_answer():
    table, session = waiting(ahead_of(MOVE))
    session.answer("hit")
    table.show(view_of(MOVE))
    assert session.question is None and not session.answer("hit")


def test_a_choice_is_sent_again_after_a_lost_link_and_comes_back_after_a_new_start():
    table, session = waiting(ahead_of(MOVE))
    session.answer("double")
    table.cut()
    assert table.admit(ahead_of(MOVE)).sent[-1] == Answer(2, "double")
    assert Scripted().admit(ahead_of(MOVE, decided=True), chosen="double").client.chosen == "double"


def test_nothing_is_chosen_ahead_in_line_mode_or_in_a_pause():
    table, session = waiting(ahead_of(BET), chooses_ahead=False)
    assert session.question is None and session.take_cue() is None and not session.answer(10)
    table.show(ahead_of(BET, paused=True))
    with pytest.raises(Refusal):
        table.client.choose_ahead(10)
    assert table.sent == []


def test_the_bell_waits_for_the_turn_and_a_hint_lasts_into_it():
    table, session = waiting(view := ahead_of(MOVE))
    assert not session.take_cue().ring
    session.coach.hint()
    job = session.coach.jobs.popleft()
    job.done(job.work())
    bo, ada = view.seats
    seats = (replace(bo, question=None), replace(ada, question=MOVE, ahead=None))
    table.show(replace(view, seats=seats))
    assert session.take_cue().ring and "surrender" in session.advice[0].text


def test_training_judges_only_the_choice_that_is_played():
    table, session = waiting(ahead_of(MOVE), training=True)
    session.answer("hit")
    session.answer("stand")
    assert not session.coach.jobs
    table.show(view_of(), Answered(2, "ada", "move", "stand"))
    assert [job.work.args[-1] for job in session.coach.jobs] == ["stand"]
