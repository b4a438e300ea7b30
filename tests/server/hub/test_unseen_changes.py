"""What a client sends may cross with a change of its place that it has yet to hear of."""

from tests.server.crowd import Crowd
from tests.server.net.rig import eventually
from upcard_protocol.commands import Answer, Join
from upcard_protocol.messages import Refused, State
from upcard_protocol.rules import Rules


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


async def test_a_spectator_whose_copy_closed_in_a_restart_stays_with_its_party(blackjack):
    server = blackjack(["classic", Rules(seats=1)])
    async with Crowd(server) as crowd:
        await crowd.add("ada", table="classic")
        await crowd.add("bob", table="house")
        cy = await crowd.add("cy", table="house", watch=True)
        await cy.reply_to(Join(), State)
        await cy.reply_to(Join(watch=True), State)
        assert cy.view.name == "house-2"
        server.restart()
        await eventually(lambda: cy.view.name != "house-2")
        assert cy.view.name == "house"
