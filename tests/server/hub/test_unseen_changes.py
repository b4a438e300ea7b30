"""What a client sends may cross with a change of its place that it has yet to hear of."""

from tests.server.crowd import Crowd
from upcard_protocol.commands import Answer, Join
from upcard_protocol.messages import Refused, State


async def test_a_reconnect_as_a_spectator_keeps_a_seat_that_was_given_meanwhile(blackjack):
    async with Crowd(blackjack()) as crowd:
        ada = await crowd.add("ada")
        await ada.reply_to(Join("casino", watch=True, since=0), State)
        assert ada.view.has_place("ada")


async def test_an_answer_for_one_table_fits_no_question_at_the_next(blackjack):
    async with Crowd(blackjack(tables=2)) as crowd:
        ada = await crowd.add("ada")
        question = ada.table.question
        await ada.table.sit("casino-2")
        assert (await ada.reply_to(Answer(question.id, 500), Refused)).code == "stale"
