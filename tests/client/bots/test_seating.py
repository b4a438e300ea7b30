"""A bot that bets nothing, beside a player who takes their time."""

import asyncio
import contextlib

import pytest

from upcard_client.bots import seating
from upcard_client.bots.bot import Bot, cautious_answer
from upcard_client.testing import serve


@contextlib.asynccontextmanager
async def beside_a_bot(server, bet):
    async with (
        server.connect("ada") as person,
        server.connect("bot") as seat,
    ):
        bot = Bot(lambda _: "stand", bet=lambda _: bet(seat.view.round))
        playing = asyncio.create_task(seating.play_by(bot, seat, pytest.fail))
        yield person, seat.name
        assert not playing.done()
        playing.cancel()


async def test_a_bet_of_0_misses_just_that_round_and_keeps_the_seat(blackjack):
    asked, played = set(), []

    def bet(number):
        asked.add(number)
        return 0 if number % 3 else 10

    async with beside_a_bot(blackjack(seed=1), bet) as (person, bot):
        async for state in person:
            played += [(record.round, bool(record.seat_of(bot))) for record in person.records]
            if len(played) == 9:
                break
            question = person.question
            # With no pauses, a whole round could otherwise pass before the bot sat in again.
            if question and (question.kind != "bet" or state.view.round in asked):
                await person.answer(cautious_answer(question.kind, person.me))
        assert person.view.seat_of(bot).number == 2
    assert [number for number, took_part in played if took_part] == [3, 6, 9]


async def test_it_looks_in_again_while_somebody_is_slow_to_bet(blackjack, monkeypatch):
    monkeypatch.setattr(seating, "MAX_SECONDS_OUT", 0)
    asked = asyncio.Queue()
    async with beside_a_bot(blackjack(seed=1), lambda number: asked.put_nowait(number) or 0):
        assert [await asked.get() for _ in range(3)] == [1, 1, 1]


async def test_it_bets_rather_than_sit_out_faster_than_a_server_allows(monkeypatch):
    monkeypatch.setattr(seating, "MAX_MISSES", 2)
    monkeypatch.setattr(seating, "_SECONDS_FOR_MISSES", 3600)
    told = []
    with serve("casino", seed=1) as server:
        async with server.connect("ada") as ada, server.connect("bo", rounds=1) as bo:
            other = asyncio.create_task(seating.play_by(Bot(lambda _: "stand"), ada, pytest.fail))
            await seating.play_by(Bot(lambda _: "stand", bet=lambda _: 0), bo, told.append)
            other.cancel()
    assert told == ["bo: after 2 rounds out in 3600 seconds, a bet of 0 becomes the minimum."]
