"""Line mode when a question changes under an answer, with the test as the server."""

import asyncio
import contextlib
import io
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from tests.client.session.scripted import BET, MOVE, Scripted, view_of
from upcard_client.session.player_session import PlayerSession
from upcard_client.storage.preferences import Preferences
from upcard_client.study.review.table_coach import TableCoach
from upcard_client.terminal.keyboard import strays
from upcard_client.terminal.lines import dialogue
from upcard_client.terminal.lines.console import Console
from upcard_protocol.commands import Answer, SitOut
from upcard_protocol.events import Answered
from upcard_protocol.view import SeatView


class Typed(Console):
    can_edit = False

    def __init__(self, on_a_terminal):
        super().__init__(io.StringIO())
        self.interactive = self.can_edit = on_a_terminal
        self.lines = asyncio.Queue()

    def next_line(self):
        return asyncio.ensure_future(self.lines.get())


class Table(Scripted):
    """It is the dialogue's driver too, so it leaves the updates for that to take."""

    def __init__(self, on_a_terminal):
        super().__init__()
        self.console = Typed(on_a_terminal)

    def hand_out(self):
        pass

    async def has_more(self):
        while not self.client.unread:
            await asyncio.sleep(0)
        return True

    async def settles(self):
        for _ in range(50):  # turns of the loop, which is far more than any step takes
            await asyncio.sleep(0)

    async def types(self, line):
        await self.settles()
        self.console.lines.put_nowait(line)
        await self.settles()


@pytest.fixture
async def seated(monkeypatch):
    monkeypatch.setattr(dialogue, "editing", contextlib.nullcontext)
    running = []

    def sit(view, on_a_terminal=False):
        table = Table(on_a_terminal).admit(view)
        table.sent.clear()
        session = PlayerSession(table.client, Preferences(lessons=False), TableCoach())
        running.append(asyncio.create_task(dialogue.Dialogue(session, table.console).run(table)))
        return table

    yield sit
    assert running[0].cancel()


async def test_a_second_enter_and_a_late_line_stake_nothing(seated, monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(strays, "time", clock)
    table = seated(view_of(BET), on_a_terminal=True)
    await table.types("500")
    table.show(view_of(seats=(SeatView(1, "ada", status="sitting_out", sat_out_by="clock"),)))
    await table.types("")
    assert "You are sitting out. Your time ran out. Press Enter" in table.console.out.getvalue()
    table.show(view_of(replace(BET, id=2)))
    await table.types("")
    clock.now += 1
    table.show(view_of(replace(BET, id=3)))
    await table.types("25")
    clock.now += 1
    await table.types("")
    assert table.sent == [Answer(1, 500), SitOut(False), Answer(3, 500)]


@pytest.mark.parametrize("typed_at", ["the stop", "the outage", "the shuffle"])
async def test_a_piped_answer_outlasts_a_restart(seated, typed_at):
    table = seated(view_of(BET))
    steps = {"the stop": table.cut, "the outage": lambda: table.admit(view_of())}
    for moment, step in (*steps.items(), ("the shuffle", lambda: None)):
        await (table.types("25") if moment == typed_at else table.settles())
        step()
    table.show(view_of(replace(BET, id=1001)))
    await table.settles()
    assert table.sent[-1] == Answer(1001, 25)


@pytest.mark.parametrize(
    ("events", "cards"), [((), "TS 6H 2C"), ((Answered(1, "ada", "move", "hit"),), "TS 6H")]
)
async def test_a_piped_answer_that_was_taken_is_not_given_again(seated, events, cards):
    table = seated(view_of(MOVE))
    await table.types("h")
    table.cut()
    table.admit(view_of(replace(MOVE, id=1001), cards), events=events)
    await table.settles()
    assert not any(isinstance(sent, Answer) for sent in table.sent)
